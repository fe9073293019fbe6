"""The `sylar suitability` stage."""

from serendip.stages.job import Job
from serendip.sylar.geotagging.tagging import Geotags, geotag
from serendip.sylar.reading.reader import Reader
from serendip.sylar.stages.inputs import StageInputs, geotag_settings
from serendip.sylar.suitability.deciding import suitability
from serendip.sylar.suitability.scoring import scores
from serendip.warehouse.tables import TABLES


def run(job: Job) -> None:
    inputs, wanted = StageInputs(job, "place_rejects"), job.settings.suitability
    places = inputs.needed("places", Reader.places)
    sites, labels = inputs.optional("sites", Reader.sites), inputs.optional("labels", Reader.labels)
    corpus, tagged_with = inputs.optional("corpus", Reader.documents), geotag_settings(job)
    suitable = suitability(
        Geotags(job.read("toponyms"), job.read("entities")),
        places,
        wanted,
        tagged_with,
        documents=job.read("documents"),
        corpus=None if corpus is None else geotag(corpus, tagged_with, job.keep),
        sites=sites,
        keep=job.keep,
    )
    inputs.write_rejects()
    job.write("places", places)
    job.write("suitability", suitable)
    unscored = TABLES["suitability_scores"].arrow.empty_table()
    job.write(
        "suitability_scores",
        unscored if labels is None else scores(job.read("suitability"), labels, wanted.preset),
    )
