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
from serendip.shipping.packing import looked_up

_SOURCES = pa.array(["fallback", "model"])
_ROWS_AT_A_TIME = 1_000_000


def list_rows(
    numbered: Numbered, users: np.ndarray, models: Mapping[str, Model], top_n: int, fallback: bool
) -> Iterator[pa.Table]:
    """The rows of `recommendations` for some of a region's users, less the region."""
    step = max(_ROWS_AT_A_TIME // (top_n * len(models)), 1)
    for start in range(0, len(users), step):
        some = users[start : start + step]
        made = [make_lists(numbered.region, some, *model, top_n, fallback) for model in models.items()]
        columns = {key: np.hstack([lists[key] for lists in made]) for key in made[0]}
        columns |= evidence(numbered.region, some, columns["poi"])
        yield _as_rows(numbered, some, pa.array(list(models)), columns)


def make_lists(
    region: Region, users: np.ndarray, name: str, model: Model, top_n: int, fallback: bool
) -> dict[str, np.ndarray]:
    pois, scores, *_ = model.rank(region, users, top_n)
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
    numbered: Numbered, users: np.ndarray, models: pa.Array, columns: Mapping[str, np.ndarray]
) -> pa.Table:
    width = columns["poi"].shape[1]
    cells = np.flatnonzero(columns["poi"] != NO_POI).astype(np.int32)
    row, column = np.divmod(cells, width)
    model, position = np.divmod(column, width // len(models))
    values = {key: pa.array(matrix.ravel()[cells], from_pandas=True) for key, matrix in columns.items()}
    values |= {
        "model": pa.DictionaryArray.from_arrays(model, models),
        "user_id": pa.DictionaryArray.from_arrays(row, numbered.user_ids.take(users)),
        "rank": position + 1,
        "poi_id": looked_up(numbered.poi_ids, values.pop("poi")),
        "source": pa.DictionaryArray.from_arrays(values.pop("from_model").cast(pa.int8()), _SOURCES),
    }
    return pa.table(values)
