"""SyLAR's stages, in an order in which they can run."""

from serendip.stages.stage import Stage


def _stage(
    name: str,
    summary: str,
    *,
    writes: str,
    reads: str = "",
    uses: str = "",
    settings: str = "",
    needs: str = "",
    files: str = "",
) -> Stage:
    """Spaces separate the names. Each of `files` is a setting under `content`, unless it has a dot."""
    inputs = [*needs.split(), *files.split()]
    own = [name for name in inputs if "." not in name]
    columns = [f"content_columns.{'documents' if name == 'corpus' else name}" for name in own]
    return Stage(
        f"sylar {name}",
        summary,
        reads=tuple(reads.split()),
        writes=tuple(writes.split()),
        settings=(*(["input"] if own else []), *columns, *settings.split()),
        files=tuple(f"content.{name}" if name in own else name for name in inputs),
        uses=tuple(uses.split()),
        needs=tuple(needs.split()),
        on_request=True,
        module=f"serendip.sylar.stages.{name.replace('-', '_')}",
    )


CONTENT_STAGES = {
    stage.name: stage
    for stage in (
        _stage(
            "ingest",
            "Read articles from files or a table.",
            needs="documents",
            writes="document_rejects documents",
        ),
        _stage(
            "geotag",
            "Find the places, persons and organisations that articles name.",
            reads="documents",
            settings="geotag",
            files="geotag.gazetteer",
            writes="entities toponyms",
        ),
        _stage(
            "suitability",
            "Decide which article suits which place, and why.",
            reads="documents toponyms entities",
            settings="suitability",
            needs="places",
            files="sites labels corpus",
            writes="place_rejects places suitability suitability_scores",
        ),
        _stage(
            "audio-features",
            "Measure 33 features of each track's sound.",
            settings="audio",
            needs="tracks",
            writes="track_rejects tracks track_features",
        ),
        _stage(
            "synthesis",
            "Choose music for each article and each area.",
            reads="documents tracks track_features",
            uses="toponyms",
            settings="synthesis content.by_tags",
            files="pairs",
            writes="pair_rejects synthesis_model synthesis_metrics areas area_music document_music",
        ),
        _stage(
            "identity",
            "Find what is usually written of each part of the map.",
            reads="documents",
            uses="toponyms",
            settings="identity",
            writes="terms document_terms identities document_identities",
        ),
        _stage(
            "stories",
            "List stories for each place, by distance, hierarchy, events and identity.",
            reads="documents identities document_identities",
            uses="toponyms",
            settings="stories",
            needs="places",
            writes="story_rejects place_stories",
        ),
        _stage(
            "history",
            "Read what users have heard and rated.",
            settings="history",
            needs="history",
            writes="history_rejects history",
        ),
        _stage(
            "ratings",
            "Predict each rating of a story from the others, and score the predictions.",
            reads="history document_terms identities document_identities",
            settings="ratings",
            writes="predicted_ratings rating_scores",
        ),
        _stage(
            "receptiveness",
            "Estimate how open each user is to surprises.",
            reads="history",
            uses="predicted_ratings terms document_terms tracks",
            settings="receptiveness",
            files="interests",
            writes="interest_rejects receptiveness receptiveness_correlations seren_scores",
        ),
        _stage(
            "anomaly",
            "Find the tracks that do not fit, and surprises like them.",
            reads="tracks track_features",
            uses="history receptiveness",
            settings="anomaly",
            files="lists",
            writes="list_rejects anomalies track_surprises track_lists",
        ),
        _stage(
            "profiles",
            "Read users' homes, visited places, employers and schools.",
            settings="geotag",
            needs="profiles",
            files="geotag.gazetteer",
            writes="profile_rejects profiles",
        ),
        _stage(
            "feed",
            "Rank the posts of each user's friends.",
            uses="profiles",
            settings="feed geotag as_of",
            needs="posts friendships",
            files="interactions geotag.gazetteer",
            writes="feed_rejects relevant_locations feed",
        ),
        _stage(
            "playlists",
            "Make a playlist of stories and music for each listener's place or route.",
            reads="documents toponyms entities document_terms identities document_identities "
            "document_music area_music areas",
            uses="profiles history receptiveness track_surprises",
            settings="playlists suitability ratings feed",
            needs="listeners",
            writes="listener_rejects stops playlists",
        )._replace(always=True),
        _stage("report", "Write the findings as one HTML file.", reads="documents", writes="")._replace(
            optional=True,
            follows=("sylar suitability", "sylar stories", "sylar feed", "sylar playlists"),
            module="serendip.report.publishing",
        ),
    )
}
