"""Times each of SyLAR's stages at a usual size and at ten times that, for docs/sylar.md."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from invented import largest_towns
from news import geovirus, lgl
from social import write_network

sys.path.append(str(Path(__file__).parents[1]))

from running import publish, serendip

from serendip.synthetic.content import write_content

ARTICLES, TRACKS, LISTENERS, HEARD = 1000, 100, 1000, 20


def write_inputs(folder: Path, times: int) -> list[str]:
    """Real articles and towns, with synthetic music, judgements, listeners and posts."""
    random, count = np.random.default_rng(0), LISTENERS * times
    tracks = write_content(folder, tracks=TRACKS * times)["tracks"]
    track_ids = pd.read_csv(tracks).track_id
    corpus = pd.concat([lgl()[0], geovirus()[0]])[["title", "text", "source"]]
    articles = corpus.sample(ARTICLES * times, replace=True, random_state=0, ignore_index=True)
    # A playlist would take exact copies for one story.
    articles = articles.assign(doc_id=articles.index, text=articles.text + " " + articles.index.astype(str))
    towns = largest_towns(50_000).to_pandas().query("25 < latitude < 49 and -125 < longitude < -67")
    homes = towns.sample(count, replace=True, random_state=0, ignore_index=True)
    homes["user_id"] = "listener" + homes.index.astype(str)
    starts = homes[["longitude", "latitude"]].to_numpy()
    trips = np.stack([starts, starts + random.normal(0, 1.5, starts.shape)], axis=1)
    routes = [json.dumps({"type": "LineString", "coordinates": trip}) for trip in trips.tolist()]
    heard, judged = count * HEARD, 2 * len(articles)
    tables = {
        "documents": articles,
        "places": towns[: 200 * times],
        "pairs": pd.DataFrame(
            {
                "doc_id": random.choice(articles.doc_id, judged),
                "track_id": random.choice(track_ids, judged),
                "suits": random.random(judged) < 0.5,
            }
        ),
        "listeners": homes[["user_id", "latitude", "longitude"]].assign(route=pd.Series(routes)[::2]),
        "history": pd.DataFrame(
            {
                "user_id": homes.user_id.repeat(HEARD),
                "doc_id": random.choice(articles.doc_id, heard),
                "track_id": random.choice(track_ids, heard),
                **dict(zip(("rating", "surprise"), random.integers(1, 6, (2, heard)), strict=True)),
            }
        ),
    }
    given = {"tracks": tracks, **write_network(folder / "social", count)}
    for name, table in tables.items():
        table.to_parquet(given.setdefault(name, folder / f"{name}.parquet"), index=False)
    return [f"--{name}={path}" for name, path in given.items()]


if __name__ == "__main__":
    runs = []
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as scratch:
            inputs = write_inputs(Path(scratch), times)
            runs.append(serendip(Path(scratch, "warehouse"), "sylar", "run", *inputs, model=None))
    steps = {f"`{name.removeprefix('sylar ')}`": [run.steps[name] for run in runs] for name in runs[0].steps}
    steps["**The whole run**"] = [run.whole for run in runs]
    rows = [
        [name, f"{usual.seconds:.1f}", f"{tenfold.seconds:.1f}", f"{tenfold.memory:.1f}"]
        for name, (usual, tenfold) in steps.items()
    ]
    publish("sylar_stages", [["Stage", "Usual size, s", "Ten times, s", "Ten times, peak GB"], *rows])
