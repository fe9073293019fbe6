"""Sums that add up across regions, and the metrics that follow from them."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from serendip.evaluation.metrics import ACCURACY, BEYOND_ACCURACY, f_measure
from serendip.evaluation.trial import Trial
from serendip.models.base import NO_POI
from serendip.warehouse.tables import TABLES

_KEYS = ["region", "model", "n", "population"]


def tally(
    trial: Trial, values: Mapping[str, np.ndarray], poi_count: int
) -> Iterator[tuple[str, str, float | np.number, int | np.integer]]:
    """The population, metric, total and count of each row of `tallies`, from the `values` of each user."""
    for name, column in values.items():
        known = ~np.isnan(column)
        populations = {"all": known} | ({"served": known & (trial.lengths > 0)} if name in ACCURACY else {})
        for population, members in populations.items():
            yield population, name, column[members].sum(), np.count_nonzero(members)
    exposures = np.bincount(trial.pois[trial.pois != NO_POI], minlength=poi_count)
    yield "all", "coverage", np.count_nonzero(exposures), poi_count
    pois_listed = np.bincount(exposures)
    for times in np.flatnonzero(pois_listed):
        yield "all", "exposure", times, pois_listed[times]


def metrics_from(tallies: pd.DataFrame) -> pd.DataFrame:
    """The rows of `metrics`: for each region, and for all together under a null region."""
    tallies = tallies.sort_values("region", kind="stable")
    tallies = pd.concat([tallies.assign(region=None), tallies], ignore_index=True)
    is_exposure = tallies["metric"] == "exposure"
    sums = tallies[~is_exposure].groupby([*_KEYS, "metric"], dropna=False)[["total", "count"]].sum()
    values = (
        (sums["total"] / sums["count"])
        .unstack("metric")
        .reindex(columns=[*ACCURACY, *BEYOND_ACCURACY, "coverage"])
    )
    values["f_measure"] = f_measure(values["precision"].to_numpy(), values["recall"].to_numpy())
    means = values.melt(var_name="metric", ignore_index=False).reset_index()
    rows = pd.concat([means, _gini(tallies[is_exposure])]).dropna(subset="value")
    return rows.sort_values([*_KEYS, "metric"], na_position="first")[TABLES["metrics"].columns]


def _gini(exposures: pd.DataFrame) -> pd.DataFrame:
    """Σ (2i - P - 1) x(i) / (P Σ x), where x(i) is the i-th lowest exposure among all P POIs."""
    exposures = exposures.sort_values("total", kind="stable")
    pois = exposures.groupby(_KEYS, dropna=False)["count"]
    listings = exposures["total"] * exposures["count"]
    terms = exposures.assign(
        above=listings * (2 * pois.cumsum() - exposures["count"] - pois.transform("sum")),
        below=listings * pois.transform("sum"),
    )
    sums = terms.groupby(_KEYS, dropna=False)[["above", "below"]].sum()
    return (sums["above"] / sums["below"]).rename("value").reset_index().assign(metric="gini")
