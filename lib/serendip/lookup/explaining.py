"""A user's lists, with the reasons in plain words. No other user is named."""

from typing import Any, NamedTuple

import pyarrow.compute as pc

from serendip.config import Settings
from serendip.errors import InputError
from serendip.lookup.places import Place, allowed_places, guards_for
from serendip.models.thresholds import NOVEL_FROM, UNEXPECTED_BELOW
from serendip.scoring.contenders import tuned_for
from serendip.stages.carried import tuned_values
from serendip.warehouse.base import Warehouse
from serendip.wording import counted

_WHAT_PASSES = {
    "discovery_v1": "pass the privacy guards and are unexpected",
    "discovery_v2": "pass the privacy guards and are unexpected and novel",
}


class Entry(NamedTuple):
    rank: int
    place: Place
    reason: str


class Explanation(NamedTuple):
    """A user's list in one region. `remarks` say why it is short or filled up."""

    region: str
    model: str
    entries: list[Entry]
    remarks: list[str]


def explain(warehouse: Warehouse, user: str, settings: Settings | None = None) -> list[Explanation]:
    """One explanation for each region in which `user` has checked in."""
    state, settings = warehouse.written("recommendations"), settings or Settings()
    made_with = settings.model_dump() | state.settings
    own = warehouse.fetch("incidence", ["region", "poi_id"], {"user_id": [user]}).to_pylist()
    if not own:
        raise InputError(
            f"User '{user}' has no check-ins in {warehouse.location}. Ids are text, exactly as in the input."
        )
    rows = warehouse.fetch("recommendations", where={"user_id": [user]}).sort_by("rank").to_pylist()
    guards = guards_for(warehouse, "recommendations", settings.privacy)
    places = allowed_places(warehouse, {row["poi_id"] for row in rows}, guards)
    incidence = warehouse.written("incidence").revision.fingerprint
    is_stale = state.stamp and state.stamp.inputs.get("incidence") != incidence
    tuned = tuned_values(warehouse) if made_with["tuned"] else {}

    explanations = []
    for region in sorted({visit["region"] for visit in own}):
        listed = [row for row in rows if row["region"] == region]
        shown = [row for row in listed if (region, row["poi_id"]) in places]
        entries = [Entry(row["rank"], places[region, row["poi_id"]], reason_for(row)) for row in shown]
        model = listed[0]["model"] if listed else made_with["model"]
        if is_stale:
            remarks = ["The check-ins have changed since this list was made. Run `serendip recommend`."]
        else:
            own_pois = [visit["poi_id"] for visit in own if visit["region"] == region]
            values = {**made_with, "model": model, **tuned_for(tuned, region, model)}
            remarks = _why_short(warehouse, region, user, own_pois, listed, values)
        if hidden := len(listed) - len(shown):
            remarks.append(f"The privacy guards hide {counted(hidden, 'place')} of this list.")
        explanations.append(Explanation(region, model, entries, remarks))
    return explanations


def reason_for(row: dict[str, Any]) -> str:
    """The evidence columns of one listed place, as a sentence."""
    went, npmi, novelty = row["neighbour_visitors"], row["mean_npmi"], row["novelty"]
    parts = ["widely visited, added to fill the list"] if row["source"] == "fallback" else []
    if row["reason"]:
        parts.append(row["reason"])
    if went:
        parts.append(f"{counted(went, 'neighbour')} went")
    elif not row["reason"]:
        parts.append("no neighbour went")
    if npmi < UNEXPECTED_BELOW:
        degree = "very" if npmi < -0.6 else "fairly" if npmi < -0.2 else "slightly"
        parts.append(f"{degree} unexpected (NPMI {npmi:.2f})")
    else:
        parts.append(f"often visited with the user's places (NPMI {npmi:.2f})")
    if novelty is not None:
        kind = (
            "a very different" if novelty >= 0.7 else "a different" if novelty >= NOVEL_FROM else "a familiar"
        )
        parts.append(f"{kind} kind of place (novelty {novelty:.2f})")
    sentence = "; ".join(parts)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _why_short(
    warehouse: Warehouse,
    region: str,
    user: str,
    own: list[str],
    listed: list[dict],
    made_with: dict[str, Any],
) -> list[str]:
    top_n, model = made_with["top_n"], made_with["model"]
    found = sum(row["source"] == "model" for row in listed)
    remarks = []
    if found < top_n and model in _WHAT_PASSES:
        cause = _neighbourhood(warehouse, region, user, own, made_with["alpha"], _WHAT_PASSES[model], found)
        remarks.append(f"{model} found {found} of {top_n} places. {cause}")
    elif model == "discovery_plus" and (filled := sum(row["source"] == "fallback" for row in listed)):
        remarks.append(
            f"The last {counted(filled, 'place is', 'places are')} from the fallback: no further "
            "unexpected and novel place was likely enough."
        )
    if len(listed) < top_n:
        exhausted = made_with["fallback"] or model == "popularity"
        remarks.append(
            "The region has no further place that is unvisited and passes the privacy guards."
            if exhausted
            else "The list is not filled with widely visited places, because fallback = false."
        )
    return remarks


def _neighbourhood(
    warehouse: Warehouse, region: str, user: str, own: list[str], alpha: int, test: str, found: int
) -> str:
    """Which step of DISCOVERY left too few places."""
    if len(own) < alpha:
        return (
            f"The user has been to {counted(len(own), 'place')}, and a neighbour must share alpha = {alpha}."
        )
    shared = warehouse.fetch("incidence", ["user_id"], {"region": [region], "poi_id": own})
    counts = shared.group_by("user_id").aggregate([([], "count_all")])
    neighbours = set(counts.filter(pc.field("count_all") >= alpha)["user_id"].to_pylist()) - {user}
    if not neighbours:
        return f"Nobody shares alpha = {alpha} of the user's {len(own):,} places, so there is no neighbour."
    theirs = warehouse.fetch("incidence", ["poi_id"], {"region": [region], "user_id": neighbours})
    relevant = len(set(theirs["poi_id"].unique().to_pylist()) - set(own))
    return (
        f"The user's {counted(len(neighbours), 'neighbour')} went to {counted(relevant, 'other place')}, "
        f"of which {found} {test}."
    )
