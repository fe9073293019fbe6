"""Every stage, in an order in which they can run. This list feeds the commands, jobs, DAG and bundle."""

from collections.abc import Container, Iterable
from functools import cache

from serendip.stages.content import CONTENT_STAGES
from serendip.stages.stage import Stage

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

EVERY_STAGE = STAGES | CONTENT_STAGES


def writer_of(table: str) -> Stage:
    return next(stage for stage in EVERY_STAGE.values() if table in stage.writes)


def writers_of(tables: Iterable[str]) -> list[Stage]:
    return list(dict.fromkeys(map(writer_of, tables)))


def upstream(stage: Stage, among: Container[str]) -> list[str]:
    """The stages of a job that must have ended before `stage` starts."""
    names = [*(writer.name for writer in writers_of((*stage.reads, *stage.uses))), *stage.follows]
    return [name for name in names if name in among]


@cache
def ancestors(stage: Stage, *, needed: bool = False) -> list[Stage]:
    """In order, the stages whose tables `stage` may depend on, or only those that are `needed`."""
    parents = writers_of(stage.reads if needed else (*stage.reads, *stage.uses))
    found = {*parents, *(one for parent in parents for one in ancestors(parent, needed=needed))}
    return [one for one in EVERY_STAGE.values() if one in found]
