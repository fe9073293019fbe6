"""Every stage, in an order in which they can run. This list feeds the commands, jobs, DAG and bundle."""

from typing import NamedTuple


class Stage(NamedTuple):
    """The result depends on `settings`.

    `run` leaves out an `optional` stage that the data cannot serve, and one `on_request` unless asked.
    It also `follows` the stages whose tables it uses if they are there. Its `module` has its `run`.
    """

    name: str
    summary: str
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    settings: tuple[str, ...] = ()
    optional: bool = False
    on_request: bool = False
    follows: tuple[str, ...] = ()
    module: str | None = None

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


def writer_of(table: str) -> Stage:
    return next(stage for stage in STAGES.values() if table in stage.writes)
