"""Makes one block's lists: the model's own places, then the fallback, a check, and the evidence."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np
import pyarrow as pa

from serendip.errors import CheckError
from serendip.models import Model
from serendip.models.base import NO_POI, Lists
from serendip.models.lists import count_faults, fill
from serendip.models.neighbours import neighbour_visitors
from serendip.models.novelty import novelties_in, novelty
from serendip.models.region import Region
from serendip.models.unexpectedness import mean_npmi
from serendip.scoring.contenders import Contender
from serendip.scoring.numbering import Numbered
from serendip.warehouse.dictionaries import looked_up

_SOURCES = pa.array(["fallback", "model", "taste"])
_NO_REASON = -1
_ROWS_AT_A_TIME = 1_000_000


def list_rows(
    numbered: Numbered, users: np.ndarray, contenders: Mapping[str, Contender], top_n: int, fallback: bool
) -> Iterator[pa.Table]:
    """The rows of `recommendations` for some of a region's users, less the region."""
    step = max(_ROWS_AT_A_TIME // (top_n * len(contenders)), 1)
    for start in range(0, len(users), step):
        some, reasons = users[start : start + step], list[str]()
        made = [
            make_lists(one.view_of(numbered.region), some, name, one.model, top_n, fallback, reasons)
            for name, one in contenders.items()
        ]
        columns = {key: np.hstack([lists[key] for lists in made]) for key in made[0]}
        columns |= evidence(numbered.region, some, columns["poi"], [one.alpha for one in contenders.values()])
        yield _as_rows(numbered, some, list(contenders), columns, reasons)


def make_lists(
    region: Region, users: np.ndarray, name: str, model: Model, top_n: int, fallback: bool, reasons: list[str]
) -> dict[str, np.ndarray]:
    """A `reason` is a position in `reasons`, to which the model's are added."""
    lists = model.rank(region, users, top_n)
    pois = lists.pois.astype(np.int32, order="C")
    is_own = pois != NO_POI
    is_sound = pois.shape == (len(users), top_n) and ((pois >= NO_POI) & (pois < len(region.allowed))).all()
    if faults := count_faults(pois, region.visits, users, region.allowed) if is_sound else pois.size:
        raise CheckError(
            f"Model {name} gave {faults:,} places that are unknown, visited, guarded, repeated or after a "
            "gap in a list, so nothing was published. Correct the model or choose another."
        )
    if fallback:
        fill(pois, region.visits, users, region.ranked_by(region.visitors))
    return {
        "poi": pois,
        "score": np.where(is_own, lists.scores, np.nan).astype(np.float64),
        "source": is_own.astype(np.int8) + (is_own & (False if lists.by_taste is None else lists.by_taste)),
        "reason": np.where(is_own, _reason_codes(lists, reasons), np.int32(_NO_REASON)),
    }


def evidence(
    region: Region, users: np.ndarray, pois: np.ndarray, alphas: Sequence[int]
) -> dict[str, np.ndarray]:
    """How relevant, unexpected and novel each listed POI is to its user, whichever model chose it.

    `pois` has the lists of a model for each of `alphas`, side by side.
    """
    runs = groupby(zip(alphas, np.hsplit(pois, len(alphas)), strict=True), key=lambda pair: pair[0])
    visitors = [
        neighbour_visitors(region.visits, users, np.hstack([lists for _, lists in run]), alpha)
        for alpha, run in runs
    ]
    return {
        "neighbour_visitors": np.hstack(visitors),
        "mean_npmi": mean_npmi(region.visits, users, pois),
        "novelty": novelty(novelties_in(region), region.visits, users, pois),
    }


def _reason_codes(lists: Lists, reasons: list[str]) -> np.ndarray | np.int32:
    if lists.reasons is None:
        return np.int32(_NO_REASON)
    codes = np.append(np.arange(len(lists.reasons.dictionary)) + len(reasons), _NO_REASON).astype(np.int32)
    reasons += lists.reasons.dictionary.to_pylist()
    return codes[lists.reasons.indices.fill_null(_NO_REASON).to_numpy()].reshape(lists.pois.shape)


def _as_rows(
    numbered: Numbered,
    users: np.ndarray,
    models: list[str],
    columns: Mapping[str, np.ndarray],
    reasons: list[str],
) -> pa.Table:
    width = columns["poi"].shape[1]
    cells = np.flatnonzero(columns["poi"] != NO_POI).astype(np.int32)
    row, column = np.divmod(cells, width)
    model, position = np.divmod(column, width // len(models))
    values = {key: pa.array(matrix.ravel()[cells], from_pandas=True) for key, matrix in columns.items()}
    reason, texts = values["reason"].to_numpy(), pa.array(reasons, pa.string()).dictionary_encode()
    values |= {
        "model": pa.DictionaryArray.from_arrays(model, models),
        "user_id": pa.DictionaryArray.from_arrays(row, numbered.user_ids.take(users)),
        "rank": position + 1,
        "poi_id": looked_up(numbered.poi_ids, values.pop("poi")),
        "source": pa.DictionaryArray.from_arrays(values["source"], _SOURCES),
        "reason": texts.take(pa.array(reason, mask=reason == _NO_REASON)),
    }
    return pa.table(values)
