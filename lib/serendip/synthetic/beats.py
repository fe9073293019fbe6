"""The subjects of the synthetic articles: where each is at home, its words, and the sound that suits it."""

from typing import NamedTuple


class Beat(NamedTuple):
    """`sound` is a pitch in Hz, notes in a second, and the share of noise. Commas separate the words."""

    name: str
    towns: dict[str, tuple[float, float]]
    people: str
    things: str
    events: str
    genre: str
    sound: tuple[float, float, float]


BEATS = (
    Beat(
        "sea",
        {"Monterey": (36.60, -121.89), "Santa Cruz": (36.97, -122.03), "Watsonville": (36.91, -121.76)},
        "fishermen,surfers,sailors,divers,lifeguards",
        "boats,whales,otters,waves,kelp,nets,piers,tides",
        "regatta,catch,storm",
        "shanty",
        (196, 1.5, 0.25),
    ),
    Beat(
        "technology",
        {"San Francisco": (37.77, -122.42), "Oakland": (37.80, -122.27), "Palo Alto": (37.44, -122.14)},
        "engineers,founders,investors,programmers,designers",
        "robots,startups,chips,software,laptops,servers,patents,batteries",
        "launch,merger,hackathon",
        "electronic",
        (880, 8, 0.02),
    ),
    Beat(
        "wine",
        {"Napa": (38.30, -122.29), "Santa Rosa": (38.44, -122.71), "Calistoga": (38.58, -122.58)},
        "vintners,sommeliers,coopers,chefs,pickers",
        "grapes,barrels,vineyards,cellars,bottles,corks,vines,wines",
        "tasting,vintage,auction",
        "jazz",
        (330, 3, 0.0),
    ),
    Beat(
        "politics",
        {"Sacramento": (38.58, -121.49), "Elk Grove": (38.41, -121.37), "Roseville": (38.75, -121.29)},
        "senators,voters,lobbyists,judges,candidates",
        "bills,budgets,taxes,ballots,laws,vetoes,petitions,committees",
        "election,hearing,debate",
        "march",
        (110, 2, 0.1),
    ),
    Beat(
        "snow",
        {"Truckee": (39.33, -120.18), "South Lake Tahoe": (38.93, -119.98), "Tahoe City": (39.17, -120.14)},
        "skiers,climbers,rangers,snowboarders,rescuers",
        "slopes,lifts,cabins,sledges,peaks,trails,glaciers,snowdrifts",
        "blizzard,slalom,avalanche",
        "ambient",
        (1320, 0.7, 0.0),
    ),
    Beat(
        "farming",
        {"Fresno": (36.75, -119.77), "Madera": (36.96, -120.06), "Visalia": (36.33, -119.29)},
        "farmers,ranchers,beekeepers,growers,shepherds",
        "almonds,tractors,orchards,cattle,canals,raisins,barns,peaches",
        "harvest,drought,rodeo",
        "country",
        (494, 5, 0.4),
    ),
)
