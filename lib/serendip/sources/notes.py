"""What the user should know about an ingest that succeeded."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from serendip.categories import category_key
from serendip.config import Inputs, Settings
from serendip.sources.cities import ELSEWHERE
from serendip.sources.places import UNKNOWN_REGION
from serendip.sources.tally import Tally
from serendip.wording import counted


def on_rejects(path: str, reasons: Counter[str]) -> Iterator[str]:
    if reasons:
        causes = "; ".join(f"{reason} ({count:,})" for reason, count in sorted(reasons.items()))
        yield f"The rejects table has {counted(reasons.total(), 'row')} of {path}: {causes}."


def on_missing_parts(tally: Tally, inputs: Inputs) -> Iterator[str]:
    if inputs.checkins and not tally.kept(lambda group: group.timed):
        yield "No time column was found, so no row is a duplicate. If there is one, set columns.timestamp."
    if not tally.kept(lambda group: group.categorised):
        yield "No POI has a category. If a column holds one, set columns.category."
    elif lacking := tally.kept(lambda group: not group.categorised):
        yield f"Kept {counted(lacking, 'check-in')} at POIs with no category."
    if not tally.kept(lambda group: group.located):
        yield "No POI has coordinates. If two columns hold them, set columns.latitude and columns.longitude."
    elif lacking := tally.kept(lambda group: not group.located):
        yield f"Kept {counted(lacking, 'check-in')} at POIs with no usable coordinates."
    if formatted := tally.kept(lambda group: group.formatted_id):
        yield (
            f"An id looks like a formatted number in {counted(formatted, 'check-in')}. Ids are text: "
            "1200.0 and 1,200 are not 1200."
        )


def on_poi_file(path: str, tally: Tally) -> Iterator[str]:
    if missing := tally.kept(lambda group: not group.listings):
        yield (
            f"Kept {counted(missing, 'check-in')} ({missing / tally.kept():.0%}) at POIs that {path} lacks, "
            "with what their own rows say."
        )
    if repeated := tally.kept(lambda group: group.listings > 1):
        yield f"Kept {counted(repeated, 'check-in')} at POIs that {path} lists more than once."
    if tally.unvisited_pois:
        yield f"Left out {counted(tally.unvisited_pois, 'POI')} of {path} with no check-in."


def on_regions(tally: Tally, regions: list[str], inputs: Inputs, settings: Settings) -> Iterator[str]:
    if inputs.cities and (outside := tally.kept(lambda group: group.elsewhere)):
        yield (
            f"Kept {counted(outside, 'check-in')} not within {settings.input.city_radius_km:g} km of a city, "
            f"in a region for each country, such as 'US{ELSEWHERE}'."
        )
    if unknown := tally.kept(lambda group: group.regionless):
        yield f"Kept {counted(unknown, 'check-in')} with no region, in the region '{UNKNOWN_REGION}'."
    namesakes = defaultdict(list)
    for region in regions:
        namesakes[category_key(region)].append(region)
    if alike := [names for names in namesakes.values() if len(names) > 1]:
        yield (
            f"Regions that differ only in letter case or spacing stay apart: {counted(len(alike), 'group')}, "
            f"such as {' and '.join(map(repr, alike[0]))}."
        )


def on_spellings(respelt: dict[str, str]) -> Iterator[str]:
    if respelt:
        old = min(respelt)
        yield f"Replaced {counted(len(respelt), 'category spelling')}, such as {old!r} by {respelt[old]!r}."
