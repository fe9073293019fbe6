"""How each metric is named, explained and printed."""

from typing import NamedTuple


class Measure(NamedTuple):
    """`format` means the same to Python and to the charts. `direction` is −1 where less is better."""

    title: str
    meaning: str
    format: str = ".4f"
    direction: int = 1


ACCURACY = {
    "f_measure": Measure("F-measure", "The harmonic mean of precision and recall."),
    "precision": Measure("Precision", "The share of a list that the user went on to visit."),
    "recall": Measure("Recall", "The share of the user's next new places that were listed."),
    "serendipity": Measure("Serendipity", "Hits that the popularity list missed, per slot."),
    "ndcg": Measure("NDCG", "Hits, weighted towards the top of the list."),
    "map": Measure("MAP", "The mean precision at the ranks of the hits."),
    "mrr": Measure("MRR", "One over the rank of the first hit."),
    "hit_rate": Measure("Hit rate", "The share of users with at least one hit.", ".1%"),
}

BEYOND_ACCURACY = {
    "coverage": Measure("Coverage", "The share of all places that are on someone's list.", ".1%"),
    "div_cat": Measure("Categories", "Distinct categories in a list (DivCat).", ".1f"),
    "ild_geo": Measure("Spread, km", "The mean distance between a list's places (ILDGeo).", ".2f", -1),
    "fidelity": Measure("Fidelity", "The share of a list that a neighbour visited.", ".1%"),
    "user_coverage": Measure("Users served", "The share of users who get a list.", ".1%"),
    "gini": Measure("Gini", "How unevenly places are listed. 0 is even.", ".3f", -1),
}

MEASURES = ACCURACY | BEYOND_ACCURACY


def printed(metric: str, value: float) -> str:
    return format(value, MEASURES[metric].format)


def p_phrase(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
