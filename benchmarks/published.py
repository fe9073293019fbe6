"""Scores the baselines on the two split data sets of the STACP paper (Rahmani et al., ECIR 2020).

    python benchmarks/published.py [--against tune] [--set rank_geofm.epochs=80] [MODEL ...]

Every POI of a set is a candidate, only training POIs are masked, and no guard or fallback applies.
Against the test files it fails if a model falls more than 10% below its published row.
"""

import argparse
import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from serendip.config import load_settings
from serendip.models import Model
from serendip.models.lists import contained
from serendip.models.region import NO_CATEGORY, Region

SETS = ("Gowalla", "Foursquare")
CUTOFFS = (10, 20)
# Table 1 of the paper: precision at each cutoff, then recall.
PUBLISHED = {
    ("Gowalla", "popularity"): (0.0192, 0.0146, 0.0176, 0.0270),
    ("Gowalla", "rank_geofm"): (0.0352, 0.0297, 0.0379, 0.0602),
    ("Foursquare", "popularity"): (0.0200, 0.0155, 0.0272, 0.0429),
    ("Foursquare", "rank_geofm"): (0.0263, 0.0241, 0.0399, 0.0625),
}


def read_split(reference: Path, name: str, against: str) -> tuple[Region, csr_array]:
    """The training file as a region, and the file `against` in the region's numbers."""

    def read(part: str, *columns: str) -> pd.DataFrame:
        path = reference / f"data/checkins/stacp_{name.lower()}/{name}_{part}.txt"
        return pd.read_csv(path, sep="\t", names=columns)

    positions = read("poi_coos", "poi", "latitude", "longitude").set_index("poi").sort_index().to_numpy()
    parts = [read(part, "user", "poi", "checkins") for part in ("train", against)]
    order = np.argsort(-np.bincount(parts[0]["poi"], parts[0]["checkins"], len(positions)), kind="stable")
    numbers = np.argsort(order).astype(np.int32)
    shape = (max(part["user"].max() for part in parts) + 1, len(positions))
    train, truth = (csr_array((one["checkins"], (one["user"], numbers[one["poi"]])), shape) for one in parts)
    allowed, categories = np.ones(len(order), bool), np.full(len(order), NO_CATEGORY, np.int32)
    return Region(train, allowed, numbers, categories, np.empty((0, 0)), 1, positions[order]), truth


def accuracy(model: Model, region: Region, truth: csr_array) -> list[float]:
    """Means over the users with held-out POIs. Precision is over the cutoff, however short the list."""
    users = np.flatnonzero(np.diff(truth.indptr))
    held_out = truth[users]
    lists = model.rank(region, users, max(CUTOFFS)).pois
    found = contained(lists, held_out.indptr, held_out.indices, truth.shape[1])
    hits = {n: found[:, :n].sum(axis=1) for n in CUTOFFS}
    precisions = [hits[n].mean() / n for n in CUTOFFS]
    return precisions + [(hits[n] / np.diff(held_out.indptr)).mean() for n in CUTOFFS]


def print_row(name: str, label: str, figures: list[float]) -> None:
    print(f"| {name} | {label} |", *(f"{figure:.4f} |" for figure in figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", nargs="*", default=["popularity", "rank_geofm", "lglmf", "als", "item_knn"])
    parser.add_argument("--against", choices=["test", "tune"], default="test")
    parser.add_argument("--set", action="append", default=["popularity.by=checkins"], metavar="KEY=VALUE")
    options = parser.parse_args()
    settings = load_settings(overrides=options.set)
    reference = Path(os.environ.get("SERENDIP_REFERENCE", Path(__file__).parents[2] / "shared"))
    print("| Set | Model | P@10 | P@20 | R@10 | R@20 |\n|---|---|--:|--:|--:|--:|")
    short = []
    for name in SETS:
        region, truth = read_split(reference, name, options.against)
        for model in options.models:
            figures = accuracy(settings.build_model(model), region, truth)
            print_row(name, f"`{model}`", figures)
            if options.against == "test" and (published := PUBLISHED.get((name, model))):
                print_row(name, "… published", published)
                if (np.array(figures) < 0.9 * np.array(published)).any():
                    short.append(f"{model} on {name}")
    if short:
        sys.exit(f"More than 10% below the published figures: {', '.join(short)}.")


if __name__ == "__main__":
    main()
