"""LGL's news, and Interstate 71 from Cincinnati to Cleveland."""

import json
from xml.etree import ElementTree

import numpy as np

from serendip.geography import km_of, unit_vectors

ROUTE = [(39.10, -84.51), (39.62, -83.60), (39.96, -83.00), (40.76, -82.43), (41.50, -81.69)]


def articles(reference):
    return {
        one.attrib["docid"]: one
        for one in ElementTree.parse(reference / "data/content/lgl/lgl.xml").getroot()
    }


def write_inputs(reference, folder):
    """The options of `sylar run`."""
    rows = [
        {
            "doc_id": name,
            "title": one.findtext("title"),
            "text": one.findtext("text"),
            "source": one.findtext("domain"),
        }
        for name, one in articles(reference).items()
    ]
    (folder / "news.jsonl").write_text("\n".join(map(json.dumps, rows)))
    line = {"type": "LineString", "coordinates": [point[::-1] for point in ROUTE]}
    (folder / "i71.geojson").write_text(json.dumps(line))
    music = reference / "data/content/audio"
    return [f"--documents={folder}/news.jsonl", f"--tracks={music}", f"--listeners={folder}/i71.geojson"]


def km_off_route(article):
    """From the route to the nearest place that the corpus's annotators found in the article."""
    named = np.array([(tag.findtext("lat"), tag.findtext("lon")) for tag in article.iter("gaztag")], float)
    road = np.linspace(ROUTE[:-1], ROUTE[1:], 30).reshape(-1, 2)
    return km_of(np.linalg.norm(unit_vectors(*named.T)[:, None] - unit_vectors(*road.T), axis=2)).min()
