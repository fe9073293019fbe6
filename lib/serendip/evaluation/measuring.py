"""Scores a table of lists against a split, region by region on the executors."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from serendip.config import Settings
from serendip.evaluation.metrics import per_user
from serendip.evaluation.tallies import tally
from serendip.evaluation.trial import Trial
from serendip.geography import unit_vectors
from serendip.graph.similarity import CategorySimilarity
from serendip.models.base import NO_POI
from serendip.models.lists import contained
from serendip.models.neighbours import neighbour_visitors
from serendip.scoring.numbering import Numbered, number_region, numbers_of
from serendip.shipping.planning import Plan
from serendip.shipping.regions import Block, map_regions_to_several, with_region
from serendip.warehouse.dictionaries import repeated, with_dictionaries
from serendip.warehouse.pieces import Keep, Pieces
from serendip.warehouse.tables import TABLES

POI_DETAILS = ("region", "poi_id", "category", "latitude", "longitude")
SCORED = ("region", "model", "user_id", "rank", "poi_id", "neighbour_visitors")

_RESULTS = {name: TABLES[name] for name in ("tallies", "user_metrics", "regions")}
_NO_POIS = with_dictionaries(TABLES["pois"].only(*POI_DETAILS).arrow.empty_table())


def measure(
    models: Sequence[str],
    lists: Pieces,
    split: Pieces,
    pois: Pieces,
    settings: Settings,
    plan: Plan,
    keep: Keep | None,
) -> dict[str, Pieces]:
    """The tables `tallies`, `user_metrics` and `regions`, for the lists of `models`."""
    tables = {"split": split, "lists": lists.select(*SCORED), "pois": pois.select(*POI_DETAILS)}
    work = partial(_block_results, tuple(models), settings)
    return map_regions_to_several(tables, plan.at_most(len(models)), work, _RESULTS, keep)


class Judge:
    """One region's ground truth, against which any number of lists can be scored."""

    def __init__(self, split: pa.Table, pois: pa.Table | None, settings: Settings) -> None:
        pois = _NO_POIS if pois is None else pois
        no_similarity = CategorySimilarity({}, np.empty((0, 0)))
        counts = split.rename_columns({"train_checkins": "checkins"})
        self.numbered: Numbered = number_region(counts, pois, no_similarity, settings)
        self.poi_count = max(len(pois), len(self.numbered.poi_ids))
        self.category_count = len(pois["category"].chunk(0).dictionary)
        self._cutoffs = sorted(set(settings.evaluate.cutoffs))
        self._users, details = np.arange(len(self.numbered.user_ids)), self.numbered.details
        train, test = (split[f"{part}_checkins"].to_numpy() for part in ("train", "test"))
        self._truth = self.numbered.matrix_of((test > 0) & (train == 0))
        popularity = settings.build_model("popularity")
        self._facts = {
            "popular": popularity.rank(self.numbered.region, self._users, self._cutoffs[-1]).pois,
            "truth": np.diff(self._truth.indptr),
            "categories": details["category"].chunk(0).indices.fill_null(-1).to_numpy(),
            "positions": unit_vectors(details["latitude"].to_numpy(), details["longitude"].to_numpy()),
        }

    def scores(self, models: Sequence[str], lists: pa.Table | None) -> Iterator[tuple[pa.Table, pa.Table]]:
        """Each model's rows of `tallies` and of `user_metrics`, less the region."""
        for model, pois, went in zip(models, *self._as_matrices(lists, models), strict=True):
            region = self.numbered.region
            if (went < 0).any():
                went[:] = neighbour_visitors(region.visits, self._users, pois, region.alpha)
            hits = contained(pois, self._truth.indptr, self._truth.indices, len(self.numbered.poi_ids))
            trial, rows = Trial(pois, hits, went > 0, **self._facts), []
            for top in map(trial.top, self._cutoffs):
                values = per_user(top)
                rows += [(model, top.n, *row) for row in tally(top, values, self.poi_count)]
            tallies = pa.table(list(map(np.array, zip(*rows, strict=True))), TABLES["tallies"].columns[1:])
            yield tallies, self._user_rows(model, top, values)

    def _as_matrices(self, lists: pa.Table | None, models: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The listed POIs and their neighbour visitors, -1 where not given, by model, user and rank."""
        pois = np.full((len(models), len(self._users), self._cutoffs[-1]), NO_POI, np.int32)
        went = np.zeros(pois.shape, np.int32)
        if lists is not None and len(lists):
            model, position = numbers_of(lists["model"], pa.array(models)), lists["rank"].to_numpy() - 1
            wanted = (model >= 0) & (position < self._cutoffs[-1])
            users = numbers_of(lists["user_id"], self.numbered.user_ids)
            cells = (model[wanted], users[wanted], position[wanted])
            pois[cells] = numbers_of(lists["poi_id"], self.numbered.poi_ids)[wanted]
            went[cells] = lists["neighbour_visitors"].fill_null(-1).to_numpy()[wanted]
        return pois, went

    def _user_rows(self, model: str, trial: Trial, values: Mapping[str, np.ndarray]) -> pa.Table:
        columns = {
            "model": repeated(model, len(self._users)),
            "user_id": pa.DictionaryArray.from_arrays(self._users.astype(np.int32), self.numbered.user_ids),
            "n": np.full(len(self._users), trial.n),
            "truth": trial.truth,
            "listed": trial.lengths,
        }
        return pa.table(
            columns | {name: pa.array(column, from_pandas=True) for name, column in values.items()}
        )


def _block_results(models: Sequence[str], settings: Settings, block: Block) -> dict[str, pa.Table]:
    """A large region's blocks share out the models."""
    split = block.tables["split"]
    judge = Judge(split, block.tables.get("pois"), settings)
    tallies, users = zip(
        *judge.scores(models[block.number :: block.of], block.tables.get("lists")), strict=True
    )
    size = {
        "users": len(judge.numbered.user_ids),
        "pois": judge.poi_count,
        "categories": judge.category_count,
        "pairs": len(split),
        **{name: pc.sum(split[name]).as_py() for name in ("train_checkins", "test_checkins")},
    }
    results = {
        "tallies": pa.concat_tables(tallies),
        "user_metrics": pa.concat_tables(users).unify_dictionaries().combine_chunks(),
        "regions": pa.Table.from_pylist([size]).slice(0, int(block.number == 0)),
    }
    return {name: with_region(table, block.region) for name, table in results.items()}
