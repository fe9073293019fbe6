"""Makes one block's lists: the model's own places, then the fallback, a check, and the evidence."""

from collections.abc import Iterator, Mapping

import numpy as np
import pyarrow as pa

from serendip.errors import CheckError
from serendip.models import Model
from serendip.models.base import NO_POI
from serendip.models.lists import count_faults, fill
from serendip.models.neighbours import neighbour_visitors
from serendip.models.novelty import novelties_in, novelty
from serendip.models.region import Region
from serendip.models.unexpectedness import mean_npmi
from serendip.scoring.numbering import Numbered
from serendip.warehouse.tables import TABLES

_SOURCES = pa.array(["fallback", "model"])
_ROWS_AT_A_TIME = 2_000_000
_ROWS_PER_BATCH = 100_000


def list_rows(
    name: str, numbered: Numbered, users: np.ndarray, models: Mapping[str, Model], top_n: int, fallback: bool
) -> Iterator[pa.RecordBatch]:
    """The rows of `recommendations` for some users of the region `name`."""
    step = max(_ROWS_AT_A_TIME // (top_n * len(models)), 1)
    for start in range(0, len(users), step):
        some = users[start : start + step]
        made = [make_lists(numbered.region, some, *model, top_n, fallback) for model in models.items()]
        columns = {key: np.hstack([lists[key] for lists in made]) for key in made[0]}
        columns |= evidence(numbered.region, some, columns["poi"])
        yield from _as_rows(name, numbered, some, pa.array(list(models)), columns)


def make_lists(
    region: Region, users: np.ndarray, name: str, model: Model, top_n: int, fallback: bool
) -> dict[str, np.ndarray]:
    pois, scores = model.rank(region, users, top_n)
    from_model = pois != NO_POI
    if faults := count_faults(pois, region.visits, users, region.allowed):
        raise CheckError(
            f"Model {name} gave {faults:,} places that are visited, guarded, repeated or after a gap in a "
            "list, so nothing was published. Correct the model or choose another."
        )
    if fallback:
        fill(pois, region.visits, users, region.ranked_by(region.visitors))
    return {"poi": pois, "score": np.where(from_model, scores, np.nan), "from_model": from_model}


def evidence(region: Region, users: np.ndarray, pois: np.ndarray) -> dict[str, np.ndarray]:
    """How relevant, unexpected and novel each listed POI is to its user, whichever model chose it."""
    return {
        "neighbour_visitors": neighbour_visitors(region.visits, users, pois, region.alpha),
        "mean_npmi": mean_npmi(region.visits, users, pois),
        "novelty": novelty(novelties_in(region), region.visits, users, pois),
    }


def _as_rows(
    name: str, numbered: Numbered, users: np.ndarray, models: pa.Array, columns: Mapping[str, np.ndarray]
) -> Iterator[pa.RecordBatch]:
    width = columns["poi"].shape[1]
    listed = np.flatnonzero(columns["poi"] != NO_POI)
    for start in range(0, len(listed), _ROWS_PER_BATCH):
        cells = listed[start : start + _ROWS_PER_BATCH]
        row, column = np.divmod(cells, width)
        model, position = np.divmod(column, width // len(models))
        values = {key: pa.array(matrix.ravel()[cells], from_pandas=True) for key, matrix in columns.items()}
        values |= {
            "region": pa.repeat(name, len(cells)),
            "model": models.take(model),
            "user_id": numbered.user_ids.take(users[row]),
            "rank": position + 1,
            "poi_id": numbered.poi_ids.take(values["poi"]),
            "source": _SOURCES.take(values["from_model"].cast(pa.int8())),
        }
        yield pa.RecordBatch.from_pydict(values, TABLES["recommendations"].arrow)
