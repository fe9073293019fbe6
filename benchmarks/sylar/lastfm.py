"""last.fm (HetRec 2011) as SyLAR's inputs, with artists for tracks."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

FOLDER = (
    Path(os.environ.get("SERENDIP_REFERENCE", Path(__file__).parents[3] / "shared")) / "data/content/lastfm"
)
# The dissertation's eight acoustic attributes.
FEATURES = [
    "acousticness",
    "danceability",
    "energy",
    "liveness",
    "loudness",
    "speechiness",
    "tempo",
    "valence",
]
TAGS_PER_ARTIST = 10


def _read(name: str, encoding: str = "latin-1") -> pd.DataFrame:
    return pd.read_csv(FOLDER / f"{name}.dat", sep="\t", encoding=encoding, quoting=3, keep_default_na=False)


def artists() -> pa.Table:
    """`track_id`, `name`, the `tags` that most users gave, and a `vector` of `FEATURES`, in random order."""
    named = _read("artists", "utf-8").set_index("id").name.sample(frac=1, random_state=0)
    uses = _read("user_taggedartists").merge(_read("tags")).groupby(["artistID", "tagValue"]).size()
    commonest = uses.sort_values(ascending=False, kind="stable").groupby("artistID").head(TAGS_PER_ARTIST)
    tags = commonest.reset_index().groupby("artistID").tagValue.agg(", ".join).reindex(named.index)
    sounds = pd.read_csv(FOLDER / "artist_audio_features.csv")
    sounds = sounds.groupby(sounds.artists.str.casefold())[FEATURES].mean().reindex(named.str.casefold())
    return pa.table(
        {
            "track_id": pa.array(named.index.astype(str)),
            "name": pa.array(named),
            "tags": pa.array(tags),
            "vector": [None if np.isnan(row).any() else row for row in sounds.to_numpy()],
        }
    )


def plays(catalogue: pa.Table) -> pd.DataFrame:
    """`user` from 0, `item` as a row of the `catalogue`, and `plays`, in the order of users."""
    heard = _read("user_artists")
    items = pd.Index(catalogue["track_id"].to_pylist()).get_indexer(heard.artistID.astype(str))
    return pd.DataFrame({"user": pd.factorize(heard.userID)[0], "item": items, "plays": heard.weight})
