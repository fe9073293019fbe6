"""Tries values of settings on a validation split inside the training part."""

import json
from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from serendip.config import Settings
from serendip.errors import SettingsError
from serendip.evaluation.choosing import Attempt, with_choices
from serendip.evaluation.measuring import POI_DETAILS, Judge
from serendip.evaluation.splits import split
from serendip.evaluation.study import TRAINING, Data, as_table, usable, with_long_enough_lists
from serendip.graph.similarity import CategorySimilarity
from serendip.scoring.contenders import Contender
from serendip.scoring.known import Known
from serendip.scoring.learning import with_rankers
from serendip.scoring.lists import list_rows
from serendip.scoring.recommending import ready
from serendip.scoring.training import training_region
from serendip.shipping.planning import plan_for
from serendip.shipping.regions import Block, map_regions
from serendip.warehouse.pieces import Keep
from serendip.warehouse.tables import TABLES


def tune(
    checkins: DataFrame,
    pois: DataFrame,
    similarity: DataFrame | None = None,
    settings: Settings | None = None,
    keep: Keep | None = None,
) -> DataFrame:
    """The `tuning` table. `keep` stores a frame and returns it re-read."""
    rows = tuning_of(Data.of(checkins, pois, similarity), settings or Settings(), keep)
    return checkins.sparkSession.createDataFrame(rows, TABLES["tuning"].schema)


def tuning_of(data: Data, settings: Settings, keep: Keep | None) -> pa.Table:
    settings = with_long_enough_lists(settings)
    parts, history = split(data.checkins, settings.evaluate, validation=True)
    parts = parts.kept(keep)
    plan = plan_for(parts.select("region").frame, settings.scoring)
    known = Known(parts.select(*TRAINING), data.pois, history, data.similarity, plan)
    attempts = _attempts(known, settings)

    models = [one.model for one in attempts.values()]
    tables = known.tables(models) | {"counts": parts, "pois": data.pois.select(*POI_DETAILS)}
    plan = plan.plus(sum(model.trains for model in models)).at_most(len(attempts))
    work = partial(_block_tallies, list(attempts.values()), data.similarity, settings)
    tallies = map_regions(tables, plan, work, TABLES["tallies"]).collected().to_pandas()
    return as_table(
        with_choices(tallies, list(attempts), settings.tune, max(settings.evaluate.cutoffs)), "tuning"
    )


def _attempts(known: Known, settings: Settings) -> dict[Attempt, Contender]:
    names = list(
        dict.fromkeys([*settings.evaluated_models, settings.model, *(settings.tune.model_extra or {})])
    )
    attempts: dict[Attempt, Contender] = {}
    for name, usual in ready(usable(names, known, settings)[0], known, settings, saved={}).items():
        sweeps = settings.tune.sweeps(name)
        attempts |= {} if sweeps else {Attempt(name): usual}
        for setting, values in sweeps.items():
            for value in values:
                one = usual.with_values({setting: value})
                # The settings that a model sweeps of its own accord leave what it learns as it is.
                if setting not in usual.model.sweeps:
                    one = with_rankers({name: one}, known, settings, saved={})[name]
                attempts[Attempt(name, setting, json.dumps(value))] = one
    if not any(attempt.setting for attempt in attempts):
        raise SettingsError(
            f"None of {', '.join(names)} has a setting to tune. Give values, such as "
            "--set 'tune.als.factors=[16, 64]', or add discovery_v1 to evaluate.models."
        )
    return attempts


def _block_tallies(
    contenders: list[Contender], similarity: CategorySimilarity, settings: Settings, block: Block
) -> Iterator[pa.Table]:
    """A region's blocks share out the attempts, and those of a block share its arrays and ground truth."""
    numbered = training_region(block.tables, similarity, settings)
    judge = Judge(block.tables["counts"], block.tables.get("pois"), settings)
    for number in range(block.number, len(contenders), block.of):
        lists = None
        if numbered:
            users, one = np.arange(len(numbered.user_ids)), {str(number): contenders[number]}
            made = list_rows(numbered, users, one, settings.top_n, settings.fallback)
            lists = pa.concat_tables(made).unify_dictionaries().combine_chunks()
        yield from (tallies for tallies, _ in judge.scores([str(number)], lists))
