"""Works out what a stage's tables would be called if it ran now."""

from collections.abc import Mapping
from functools import reduce
from operator import attrgetter, getitem
from typing import Any

from serendip.config import Inputs, Settings
from serendip.models import model_class
from serendip.models.base import Learner
from serendip.stages.carried import tuned_values
from serendip.stages.registry import CONTENT_STAGES, Stage
from serendip.warehouse.base import Warehouse
from serendip.warehouse.state import Revision, Stamp, TableState, digest
from serendip.warehouse.tables import TABLES


def stamp_for(
    stage: Stage,
    run_id: str,
    warehouse: Warehouse,
    sources: Mapping[str, TableState],
    settings: Settings,
    inputs: Inputs,
) -> Stamp:
    """The same settings and sources give the same revision, region by region."""
    everything: Any = settings.model_dump(mode="json") | {"models": settings.model_extra}
    chosen = {key: reduce(getitem, key.split("."), everything) for key in stage.settings}
    revisions = {table: state.revision for table, state in sources.items()}
    bases = {table: revision.base for table, revision in revisions.items()}
    base = digest(stage.name, chosen, bases, _circumstances(stage, warehouse, settings, inputs))
    patches = {
        region: digest([revision.patches.get(region) for revision in revisions.values()])
        for region in {region for revision in revisions.values() for region in revision.patches}
    }
    if _spans_regions(stage, settings):
        base, patches = digest(base, patches), {}
    fingerprints = {table: revision.fingerprint for table, revision in revisions.items()}
    return Stamp(
        run_id=run_id, revision=Revision(base=base, patches=patches), settings=chosen, inputs=fingerprints
    )


def _spans_regions(stage: Stage, settings: Settings) -> bool:
    """Whether a change in one region can change the result in another."""
    wanted = settings.evaluate
    is_shared = wanted.lists or (wanted.split == "global" and not wanted.cut)
    return stage.name == "tune" or (stage.name == "evaluate" and bool(is_shared))


def _circumstances(stage: Stage, warehouse: Warehouse, settings: Settings, inputs: Inputs) -> object:
    """What else the stage's result depends on, in every region."""
    from serendip.sources import fingerprint

    if stage.ingests:
        return fingerprint(warehouse.spark, inputs), len(warehouse.records("forgotten"))
    given = [attrgetter(key)(settings) for key in stage.files]
    paths = [path for value in given for path in (value if isinstance(value, tuple) else [value])]
    models = {"recommend": [settings.model], "evaluate": settings.evaluated_models}.get(stage.name, ())
    learns = any(issubclass(model_class(name), Learner) for name in models)
    is_personal = stage.name in CONTENT_STAGES and any(
        "user_id" in TABLES[table].columns for table in stage.writes
    )
    return (
        [path and fingerprint(warehouse.spark, Inputs(path)) for path in paths],
        "tuned" in stage.settings and settings.tuned and list(tuned_values(warehouse).items()),
        # What is learned across regions or listeners must be learned again without a forgotten person.
        (learns or is_personal) and len(warehouse.records("forgotten")),
        # The first category ever changes which models can run.
        "category_similarity" in stage.reads and warehouse.count("category_similarity") > 0,
    )
