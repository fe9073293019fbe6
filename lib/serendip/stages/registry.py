"""Every stage, in an order in which they can run. This list feeds the commands, jobs, DAG and bundle."""

from typing import NamedTuple


class Stage(NamedTuple):
    """The result depends on `settings`, and on what is in the `files` that other settings name.

    `run` leaves out an `optional` stage that the data cannot serve, and one `on_request` unless asked.
    It also `follows` the stages whose tables it uses if they are there. Its `module` has its `run`.
    """

    name: str
    summary: str
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    settings: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    optional: bool = False
    on_request: bool = False
    follows: tuple[str, ...] = ()
    module: str | None = None

    @property
    def ingests(self) -> bool:
        return "checkins" in self.writes

    @property
    def after(self) -> list[str]:
        """The stages that write what this one reads."""
        return list(dict.fromkeys(writer_of(table).name for table in self.reads))


# Ends the id of a run on the demo's synthetic city.
DEMO_MARK = "-demo"

_SCORING = ("model", "models", "engine", "alpha", "fallback", "privacy", "top_n")

STAGES = {
    stage.name: stage
    for stage in (
        Stage(
            "ingest",
            "Read check-ins from files or a table.",
            reads=(),
            writes=("checkins", "pois", "rejects"),
            settings=("input", "columns", "filter", "as_of"),
        ),
        Stage(
            "incidence",
            "Count each user's check-ins at each POI.",
            reads=("checkins",),
            writes=("incidence",),
            settings=("as_of",),
        ),
        Stage(
            "covisits",
            "Find the POIs that are visited together, with their NPMI.",
            reads=("incidence", "pois"),
            writes=("covisits",),
            settings=("privacy",),
        ),
        Stage(
            "neighbourhoods",
            "Find the users who share at least alpha POIs.",
            reads=("incidence",),
            writes=("neighbourhoods",),
            settings=("alpha",),
        ),
        Stage(
            "similarity",
            "Work out how alike the categories are.",
            reads=("pois",),
            writes=("category_similarity",),
            settings=("similarity",),
            files=("similarity.table",),
        ),
        Stage(
            "tune",
            "Try values of alpha and other settings inside the training part.",
            reads=("checkins", "pois", "category_similarity"),
            writes=("tuning",),
            settings=(*_SCORING, "evaluate", "tune", "as_of"),
            optional=True,
            on_request=True,
        ),
        Stage(
            "recommend",
            "Make every user's list, from all check-ins.",
            reads=("incidence", "checkins", "pois", "category_similarity"),
            writes=("rankers", "recommendations"),
            settings=(*_SCORING, "tuned", "retrain"),
        ),
        Stage(
            "evaluate",
            "Score the models on the latest check-ins, and test their differences.",
            reads=("checkins", "pois", "category_similarity"),
            writes=(
                "split",
                "evaluation_rankers",
                "evaluation_lists",
                "tallies",
                "user_metrics",
                "regions",
                "intervals",
                "comparisons",
                "metrics",
            ),
            settings=(*_SCORING, "tuned", "evaluate", "as_of"),
            files=("evaluate.lists",),
            optional=True,
        ),
        Stage(
            "report",
            "Write the findings as one HTML file.",
            reads=("pois",),
            writes=(),
            optional=True,
            follows=("recommend", "evaluate"),
            module="serendip.report.publishing",
        ),
    )
}
NIGHTLY = {name: stage for name, stage in STAGES.items() if not stage.on_request}

_READING = ("input", "content_columns")

CONTENT_STAGES = {
    stage.name: stage._replace(
        on_request=True, module=stage.name.replace("-", "_").replace("sylar ", "serendip.sylar.stages.")
    )
    for stage in (
        Stage(
            "sylar ingest",
            "Read articles from files or a table.",
            reads=(),
            writes=("document_rejects", "documents"),
            settings=_READING,
            files=("content.documents",),
        ),
        Stage(
            "sylar geotag",
            "Find the places, persons and organisations that articles name.",
            reads=("documents",),
            writes=("entities", "toponyms"),
            settings=("geotag",),
            files=("geotag.gazetteer",),
        ),
        Stage(
            "sylar suitability",
            "Decide which article suits which place, and why.",
            reads=("documents", "toponyms", "entities"),
            writes=("place_rejects", "places", "suitability", "suitability_scores"),
            settings=(*_READING, "suitability"),
            files=("content.places", "content.sites", "content.labels", "content.corpus"),
        ),
        Stage(
            "sylar audio-features",
            "Measure 33 features of each track's sound.",
            reads=(),
            writes=("track_rejects", "tracks", "track_features"),
            settings=(*_READING, "audio"),
            files=("content.tracks",),
        ),
        Stage(
            "sylar synthesis",
            "Choose music for each article and each area.",
            reads=("documents", "tracks", "track_features"),
            writes=(
                "pair_rejects",
                "synthesis_model",
                "synthesis_metrics",
                "areas",
                "area_music",
                "document_music",
            ),
            settings=(*_READING, "synthesis"),
            files=("content.pairs",),
        ),
    )
}

EVERY_STAGE = STAGES | CONTENT_STAGES


def writer_of(table: str) -> Stage:
    return next(stage for stage in EVERY_STAGE.values() if table in stage.writes)
