"""Invented names for synthetic venues, cities and countries."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from serendip.synthetic.themes import CATEGORIES, THEMES

_QUALITIES = (
    "Amber Ancient Azure Blue Bold Brass Bright Calm Cedar Copper Coral Crimson Crooked Dancing Drowsy "
    "Early Emerald Gentle Golden Green Hidden Honest Indigo Iron Ivory Jolly Little Lucky Marble Merry "
    "Misty Nimble Northern Old Painted Quiet Red Roaming Rusty Scarlet Silver Southern Sunny Twin Velvet "
    "Wild Winter"
)
_EMBLEMS = (
    "Acorn Anchor Arrow Badger Beacon Bell Birch Candle Clover Comet Compass Crown Falcon Feather Fern "
    "Fiddle Finch Fox Hare Harp Hazel Heron Juniper Kettle Kite Lantern Lark Linden Lynx Magpie Maple "
    "Moon Oak Orchid Otter Owl Pebble Pine Poppy Quill Raven Robin Sail Sparrow Star Swan Thistle Tulip "
    "Willow Wren"
)
_OPENINGS = (
    "Bral Cren Dov Esk Fal Gren Hov Isk Jor Kel Lum Mir Nov Orv Pel Quen Rud Sev Tor Ulm Vash Wen Yal Zor"
)
_MIDDLES = "a e i o an el im or"
_ENDINGS = "bek dara fen gard lith mere nova quay rith stad thorn via"


def venue_names(rng: np.random.Generator, categories: np.ndarray) -> pa.Array:
    """Such as `Copper Heron Bakery`. No emblem comes twice until all have been used."""
    emblems = pa.array([f"{quality} {thing}" for quality in _QUALITIES.split() for thing in _EMBLEMS.split()])
    trades = pa.array([category.split(" / ")[0] for category in CATEGORIES])
    chosen = np.resize(rng.permutation(len(emblems)), len(categories))
    names = pc.binary_join_element_wise(emblems.take(chosen), trades.take(categories), " ")
    is_home = categories == CATEGORIES.index(THEMES["home"].common[0])
    return pc.if_else(is_home, "A private home", names)


def place_names(rng: np.random.Generator, count: int) -> np.ndarray:
    """Distinct names such as `Kelorstad`."""
    names = [a + b + c for a in _OPENINGS.split() for b in _MIDDLES.split() for c in _ENDINGS.split()]
    return rng.choice(names, count, replace=False)


def venue_ids(rng: np.random.Generator, count: int) -> pa.Array:
    """24 hexadecimal digits each, like Foursquare's."""
    return pa.array(np.frombuffer(rng.bytes(12 * count).hex().encode(), "S24")).cast(pa.string())
