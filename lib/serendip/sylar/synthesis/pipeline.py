"""From documents, tracks and perhaps pairs to the music for each document and each area."""

from typing import NamedTuple

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.config.content.music import SynthesisSettings
from serendip.sylar.extra import require
from serendip.sylar.synthesis import areas, frames
from serendip.sylar.synthesis.choosing import BySound, ByTags
from serendip.sylar.synthesis.learning import learn_from_pairs, learn_tags
from serendip.sylar.synthesis.matching import music_for
from serendip.sylar.synthesis.model import Synthesis
from serendip.warehouse.content.music import AREA_MUSIC, DOCUMENT_MUSIC
from serendip.warehouse.pieces import Keep
from serendip.wording import counted


class Music(NamedTuple):
    """Each frame has the rows of the table of its name. The last two are None unless pairs were given."""

    document_music: DataFrame
    area_music: DataFrame
    areas: DataFrame
    notes: list[str]
    synthesis_model: DataFrame | None = None
    synthesis_metrics: DataFrame | None = None


def synthesise(
    documents: DataFrame,
    tracks: DataFrame,
    features: DataFrame,
    settings: SynthesisSettings,
    keep: Keep,
    *,
    pairs: DataFrame | None = None,
    saved: DataFrame | None = None,
    toponyms: DataFrame | None = None,
) -> Music:
    """Learns from `pairs`, or else uses the `saved` rows of `synthesis_model`, or else goes by tags.

    `toponyms` place the documents that have no coordinates. `keep` stores a frame and returns it re-read.
    """
    require("sklearn", "scikit-learn")
    texts = frames.texts_of(documents)
    positions = areas.positions_of(documents, toponyms)
    if pairs is None and saved is None:
        words = frames.words_of(tracks)
        notes = [
            "There are no pairs to learn from, so tracks are matched by their own tags and descriptions."
        ]
        return _music(texts, positions, words, learn_tags(texts, words, settings), keep, notes)

    vectors = keep(frames.vectors_of(features))
    names, sounds = frames.feature_names(vectors), vectors.drop("names")
    silent = tracks.join(vectors, "track_id", "anti").count()
    notes = [f"Left out {counted(silent, 'track')} with no features."] if silent else []
    if pairs is None:
        assert saved is not None
        synthesis = Synthesis.from_table(saved.toArrow())
        synthesis.check_features(names)
        return _music(texts, positions, sounds, BySound(synthesis, settings), keep, notes)

    learned = learn_from_pairs(texts, sounds, names, pairs, settings)
    music = _music(
        texts, positions, sounds, BySound(learned.synthesis, settings), keep, notes + learned.notes
    )
    return music._replace(
        synthesis_model=documents.sparkSession.createDataFrame(learned.synthesis.to_table()),
        synthesis_metrics=documents.sparkSession.createDataFrame(learned.metrics),
    )


def _music(
    texts: DataFrame,
    positions: DataFrame,
    tracks: DataFrame,
    chooser: BySound | ByTags,
    keep: Keep,
    notes: list[str],
) -> Music:
    for_documents = keep(music_for(texts, tracks, chooser, DOCUMENT_MUSIC))
    served = for_documents.where((F.col("verdict") == "matched") & (F.col("rank") == 1)).count()
    if unserved := (total := texts.count()) - served:
        notes = [*notes, f"No track is matched for {unserved:,} of {counted(total, 'document')}."]
    centres = areas.centres_of(positions, chooser.settings)
    if not len(centres):
        notes = [
            *notes,
            "No document has a position, so there are no areas. Give coordinates, or geotag place names.",
        ]
    members = keep(areas.with_nearest_area(positions, centres))
    for_areas = music_for(
        areas.area_texts(members, texts, chooser.settings.seed), tracks, chooser, AREA_MUSIC
    )
    return Music(for_documents, for_areas, areas.area_rows(members, centres), notes)
