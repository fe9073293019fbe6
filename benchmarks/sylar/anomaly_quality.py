"""Section 6.4.2 on last.fm: item-based CF with and without each anomaly method, beside controls.

    python benchmarks/sylar/anomaly_quality.py [predictions] [lists]

The data is in $SERENDIP_REFERENCE (default ../shared). Without a name, both run.
"""

import sys
from itertools import product

import lastfm
import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

from serendip.config.content.anomaly import AnomalySettings
from serendip.sylar.anomaly.finding import APPROACHES, findings_in
from serendip.sylar.anomaly.rules import ORDINARY, many_small_fits
from serendip.sylar.anomaly.stock import Shelf, Stock
from serendip.sylar.anomaly.taste import Taste

FOLDS, PREFERRED, LIST_LENGTH = 10, 0.3, 10
METHODS = ("kmeans", "gmm", "combined")
SETTINGS = AnomalySettings()


def split(plays: pd.DataFrame, fold: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A tenth of each user's artists is held out. A `rating` is plays over the user's most in training."""
    random = np.random.default_rng(0)
    starts = random.integers(FOLDS, size=plays.user.max() + 1)[plays.user]
    places = plays.sample(frac=1, random_state=random).groupby("user").cumcount().sort_index()
    held = (starts + places) % FOLDS == fold
    rated = plays.assign(rating=plays.plays / plays.user.map(plays[~held].groupby("user").plays.max()))
    return rated[~held], rated[held].dropna().reset_index(drop=True)


def item_cf(train: pd.DataFrame, shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """Users × items: the sums of cosine × rating, and of cosine, over the user's items."""
    ratings = csr_matrix((train.rating, (train.user, train.item)), shape, np.float32)
    units = normalize(ratings, axis=0)
    cosines = (units.T @ units).tocsr()
    return (ratings @ cosines).toarray(), (ratings.sign() @ cosines).toarray()


def promoted(shelf: Shelf, train: pd.DataFrame, test: pd.DataFrame) -> np.ndarray:
    """Approaches 1 and 2 × held-out rows. Only who heard what is read, and no play count."""
    found = np.zeros((2, len(test)), bool)
    known, asked = (rows[np.isin(rows.item, shelf.rows)] for rows in (train, test))
    own, new = (shelf.rows.searchsorted(rows.item) for rows in (known, asked))
    collections = known.groupby("user").indices
    for user, rows in asked.groupby("user").indices.items():
        if taste := Taste.of(shelf.sense, shelf.points[np.sort(own[collections.get(user, [])])], SETTINGS):
            points = shelf.points[new[rows]]
            found[0, asked.index[rows]] = taste.resembles_anomaly(points)
            found[1, asked.index[rows]] = taste.norm.judge(points).rule != ORDINARY
    return found


def measures(chosen: pd.Series, preferred: pd.Series) -> dict[str, float]:
    """`chosen` may be a probability."""
    hits = (chosen * preferred).sum()
    return {
        "precision": hits / chosen.sum(),
        "recall": hits / preferred.sum(),
        "f1": 2 * hits / (chosen.sum() + preferred.sum()),
    }


def fold_scores(test: pd.DataFrame, flags: dict[str, np.ndarray]) -> list[dict]:
    preferred, base = test.rating > PREFERRED, test.predicted > PREFERRED
    rest = test.predicted.where(~base)
    turn, left = rest.groupby(test.user).rank(method="first", ascending=False), ~base
    rows = [
        {"added": 0, "by": "CF alone", **measures(base, preferred)},
        {"added": left.sum(), "by": "everything", **measures(base | left, preferred)},
    ]
    for method, approach in product(METHODS, ("1 or 2", "1", "2")):
        added = left & {"1": flags[method][0], "2": flags[method][1]}.get(approach, flags[method].any(axis=0))
        allowed = added.groupby(test.user).transform("sum")
        forms = {
            "anomaly": added,
            "CF's next for the user": turn <= allowed,
            "CF's next of all users": rest.rank(method="first", ascending=False) <= added.sum(),
            "chance": (left * allowed / left.groupby(test.user).transform("sum")).fillna(0),
        }
        key = {"approach": approach, "method": method, "added": added.sum()}
        rows += [{**key, "by": by, **measures(base + 1.0 * more, preferred)} for by, more in forms.items()]
    return [row | {"gain": row["f1"] / rows[0]["f1"] - 1} for row in rows]


def predictions(catalogue: pa.Table, plays: pd.DataFrame) -> pd.DataFrame:
    """Means over the folds. `gain` is in F1 over CF alone, and `error` is its standard error."""
    shelves, scores = Stock.of(catalogue, lastfm.FEATURES, SETTINGS).shelves(), []
    for fold in range(FOLDS):
        train, test = split(plays, fold)
        sums, weights = (
            m[test.user, test.item] for m in item_cf(train, (plays.user.max() + 1, len(catalogue)))
        )
        usual = test.user.map(train.groupby("user").rating.mean())
        test["predicted"] = (pd.Series(sums) / weights).fillna(usual)
        with many_small_fits():
            flags = {shelf.sense.method: promoted(shelf, train, test) for shelf in shelves}
        scores += fold_scores(test, flags | {"combined": flags["kmeans"] | flags["gmm"]})
    folds = pd.DataFrame(scores).fillna("").groupby(["approach", "method", "by"], sort=False)
    return folds.mean().assign(error=folds.gain.sem())


def lists(catalogue: pa.Table, plays: pd.DataFrame) -> pd.DataFrame:
    """One fold: CF's best ten, and the most surprises that a list takes. A held-out artist is a hit."""
    train, test = split(plays, 0)
    sums = item_cf(train, (plays.user.max() + 1, len(catalogue)))[0]
    sums[train.user, train.item] = -1
    best = np.array([(-row).argsort(kind="stable")[: LIST_LENGTH + SETTINGS.max_added] for row in sums])
    ranked = pd.DataFrame(best).stack().rename_axis(["user", "place"]).reset_index(name="item")
    base, further = ranked[ranked.place < LIST_LENGTH], ranked[ranked.place >= LIST_LENGTH]
    heard = catalogue.take(train.item.to_numpy()).append_column("owner", pa.array(train.user.astype(str)))
    listeners = pd.Series(np.bincount(train.item, minlength=len(catalogue)))

    def scored(added: pd.DataFrame) -> dict[str, float]:
        hits, more = (len(rows.merge(test)) for rows in (base, added[["user", "item"]]))
        f1 = 2 * (hits + more) / (len(base) + len(added) + len(test))
        return {"added": len(added), "hits": more, "f1": f1, "listeners": added.item.map(listeners).median()}

    rows = {"CF alone": scored(base[:0])}
    for method in METHODS:
        settings = AnomalySettings(method=method)
        found = findings_in(heard, Stock.of(catalogue, lastfm.FEATURES, settings), settings, True).to_pandas()
        found["user"], found["turn"] = found.owner.astype(int), found.approach.map(APPROACHES.index, "ignore")
        found["item"] = pd.Index(catalogue["track_id"].to_pylist()).get_indexer(found.track_id)
        offers = found.dropna(subset="approach").merge(base, "left").query("place.isna()")
        added = offers.sort_values(["rank", "turn"]).groupby("user").head(SETTINGS.max_added)
        allowed = further.user.map(added.user.value_counts())
        rows[method] = scored(added)
        rows[f"{method}: CF's next"] = scored(further[further.place - LIST_LENGTH < allowed])
    return pd.DataFrame(rows).T


if __name__ == "__main__":
    artists = lastfm.artists()
    for name in sys.argv[1:] or ["predictions", "lists"]:
        measure = {"predictions": predictions, "lists": lists}[name]
        print(measure(artists, lastfm.plays(artists)).round(4).to_string(), end="\n\n", flush=True)
