"""The kinds of place in a synthetic city: how often people go, at what hour, and under which categories."""

from itertools import product
from typing import NamedTuple

import numpy as np


class Theme(NamedTuple):
    """Categories that appeal to the same people at the same time of day, the most frequent first."""

    share: float
    hour: float
    hour_spread: float
    weekend_share: float
    common: list[str]
    rare: list[str]


def _listed(names: str) -> list[str]:
    return names.split(", ")


def _combined(kinds: str, places: str) -> list[str]:
    return [f"{kind} {place}" for place, kind in product(_listed(places), kinds.split())]


THEMES = {
    "coffee": Theme(
        11, 9.5, 1.7, 0.28,
        _listed("Coffee Shop, Café, Bakery, Breakfast Spot, Bagel Shop, Tea Room, Juice Bar"),
        _combined("Pancake Waffle Pastry Muffin Smoothie Espresso Pretzel", "House, Stand"),
    ),
    "lunch": Theme(
        9, 12.8, 1.0, 0.2,
        _listed("Sandwich Place, Pizza Place, Burger Joint, Deli / Bodega, Food Truck, Taco Place, Diner"),
        _combined("Salad Soup Falafel Kebab Burrito Chicken Sausage Pie Curry Pasta", "Place, Stand"),
    ),
    "western dining": Theme(
        8, 19.7, 1.2, 0.38,
        _listed("Italian Restaurant, French Restaurant, Steakhouse, Seafood Restaurant, Tapas Restaurant"),
        _combined(
            "American Mexican Greek Spanish German Brazilian Cuban Peruvian Portuguese Polish Swiss Belgian "
            "Irish Russian Swedish Hungarian Chilean Caribbean",
            "Restaurant, Grill",
        ),
    ),
    "eastern dining": Theme(
        7, 19.3, 1.3, 0.35,
        _listed("Sushi Restaurant, Noodle House, Thai Restaurant, Indian Restaurant, Korean Restaurant"),
        _combined(
            "Chinese Japanese Vietnamese Turkish Lebanese Persian Malaysian Indonesian Filipino Pakistani "
            "Tibetan Mongolian Afghan Moroccan Ethiopian Egyptian",
            "Restaurant, Kitchen",
        ),
    ),
    "nightlife": Theme(
        10, 22.5, 1.5, 0.5,
        _listed("Bar, Pub, Cocktail Bar, Nightclub, Wine Bar, Beer Garden, Brewery, Karaoke Bar"),
        _combined("Whisky Sake Champagne Rooftop Piano Cigar Hookah Cider Sports", "Bar, Lounge"),
    ),
    "shows": Theme(
        6, 20.0, 1.0, 0.45,
        _listed("Movie Theater, Music Venue, Theater, Concert Hall, Jazz Club, Comedy Club, Opera House"),
        _combined("Rock Blues Folk Salsa Dance Poetry Cabaret Magic", "Club, Festival, Hall"),
    ),
    "culture": Theme(
        6, 14.0, 2.0, 0.5,
        _listed("Art Gallery, Library, Art Museum, Historic Site, Bookstore, Science Museum, Aquarium"),
        _combined(
            "History Maritime Railway Design Photography Aviation Fashion Textile Sculpture Archaeology",
            "Museum, Exhibit, Archive",
        ),
    ),
    "outdoors": Theme(
        8, 14.0, 2.7, 0.5,
        _listed("Park, Plaza, Playground, Garden, Scenic Lookout, Beach, Trail, Harbor / Marina, Zoo"),
        _combined("Forest River Lake Mountain Canyon Island Meadow Waterfall", "Trail, Campground, Park"),
    ),
    "sport": Theme(
        7, 17.8, 1.9, 0.3,
        _listed("Gym / Fitness Center, Yoga Studio, Pool, Stadium, Tennis Court, Bowling Alley, Ice Rink"),
        _combined(
            "Soccer Baseball Basketball Cricket Hockey Rugby Golf Boxing Rowing Climbing Archery Volleyball "
            "Badminton Cycling Fencing",
            "Club, Arena",
        ),
    ),
    "shopping": Theme(
        8, 15.0, 2.1, 0.45,
        _listed("Clothing Store, Mall, Electronics Store, Shoe Store, Gift Shop, Flea Market, Record Shop"),
        _combined(
            "Toy Camera Furniture Jewelry Antique Bike Hobby Comic Craft Cosmetics Perfume Luggage Watch "
            "Fabric Carpet Lighting Computer Phone Music Pet Baby Hat Leather Stationery",
            "Store, Outlet",
        ),
    ),
    "errands": Theme(
        8, 15.5, 2.5, 0.28,
        _listed("Grocery Store, Pharmacy, Bank, Hair Salon, Farmers Market, Post Office, Car Wash"),
        _combined("Cheese Fish Fruit Flower Candy Spice Liquor Meat Nut Vegetable", "Shop, Market")
        + _combined(
            "Laundry Repair Printing Courier Insurance Legal Veterinary Dental Travel Tax", "Service"
        ),
    ),
    "transport": Theme(
        7, 13.0, 4.0, 0.2,
        _listed("Subway, Train Station, Bus Station, Hotel, Ferry, Light Rail"),
        _combined("Airport Tram Taxi Coach Cruise Shuttle Monorail", "Terminal, Stop"),
    ),
    "work": Theme(
        2, 9.0, 0.9, 0.03,
        _listed("Office, Coworking Space, University, Hospital, School, Government Building, Factory"),
        _combined(
            "Law Medical Engineering Business Language Film Nursing Architecture Chemistry Trade",
            "School, Institute",
        ),
    ),
    "home": Theme(0, 20.5, 2.0, 0.3, ["Home (private)"], []),
}  # fmt: skip

WORK, HOME = (list(THEMES).index(name) for name in ("work", "home"))
CATEGORIES = [name for theme in THEMES.values() for name in theme.common + theme.rare]


def draw_themes(rng: np.random.Generator, shape: int | tuple[int, int]) -> np.ndarray:
    shares = np.array([theme.share for theme in THEMES.values()])
    return rng.choice(len(THEMES), shape, p=shares / shares.sum())


def draw_categories(rng: np.random.Generator, themes: np.ndarray, *, rare: bool) -> np.ndarray:
    """A category of each of `themes`, as an index into `CATEGORIES`."""
    categories = np.empty(len(themes), np.int16)
    for number, theme in enumerate(THEMES.values()):
        weights = 1 / np.arange(2, 2 + len(theme.common) + rare * len(theme.rare))
        wanted = themes == number
        within_theme = rng.choice(len(weights), wanted.sum(), p=weights / weights.sum())
        categories[wanted] = CATEGORIES.index(theme.common[0]) + within_theme
    return categories
