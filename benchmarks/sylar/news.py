"""The two annotated news corpora, each cut into a half to tune on and a half to score."""

import hashlib
import os
from pathlib import Path
from urllib.parse import urlsplit
from xml.etree import ElementTree

import pandas as pd
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from serendip.warehouse.table import Table

CONTENT = Path(os.environ.get("SERENDIP_REFERENCE", Path(__file__).parents[3] / "shared")) / "data/content"
DOCUMENTS = Table(
    "doc_id string, title string, text string, source string, latitude double, longitude double",
    "An article.",
)
SEED = "serendip"


def drawn(*ids: str) -> int:
    """A number that depends on the seed and the ids alone."""
    return int.from_bytes(hashlib.sha256(":".join((SEED, *ids)).encode()).digest()[:8])


def half_of(doc_id: str) -> str:
    return ("tuning", "held-out")[drawn(doc_id) % 2]


def lgl() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Documents and annotated toponyms. A toponym that the annotators could not place has no coordinates."""
    documents, toponyms = [], []
    for article in ElementTree.parse(CONTENT / "lgl/lgl.xml").getroot():
        doc_id = article.attrib["docid"]
        documents.append((doc_id, *map(article.findtext, ("title", "text", "domain"))))
        fields = ("start", "end", "phrase", "gaztag/lat", "gaztag/lon")
        toponyms += [(doc_id, *map(toponym.findtext, fields)) for toponym in article.iter("toponym")]
    return _frames(documents, toponyms, first_offset=0)


def geovirus() -> tuple[pd.DataFrame, pd.DataFrame]:
    documents, toponyms = [], []
    for article in ElementTree.parse(CONTENT / "geovirus/GeoVirus.xml").getroot():
        address = article.findtext("source")
        documents.append((address, None, article.findtext("text"), urlsplit(address).netloc))
        fields = ("start", "end", "name", "lat", "lon")
        toponyms += [(address, *map(location.findtext, fields)) for location in article.iter("location")]
    return _frames(documents, toponyms, first_offset=1)


def newspapers() -> pd.DataFrame:
    """The target places: one for each of LGL's newspapers that has been placed."""
    outlets = pd.read_csv(CONTENT / "lgl/outlet_locations.csv")
    names = {"domain": "place_id", "outlet": "name", "lat": "latitude", "lon": "longitude"}
    return outlets.rename(columns=names)[list(names.values())]


def as_documents(spark: SparkSession, documents: pd.DataFrame) -> DataFrame:
    return spark.createDataFrame(pa.Table.from_pandas(documents, DOCUMENTS.arrow, preserve_index=False))


def print_table(table: pd.DataFrame, decimals: int = 1) -> None:
    """As Markdown."""
    rows = [[table.index.name, *table.columns], ["---", *["--:"] * table.shape[1]]]
    rows += [[name, *(f"{value:,.{decimals}f}" for value in values)] for name, *values in table.itertuples()]
    print("".join(f"| {' | '.join(row)} |\n" for row in rows), flush=True)


def _frames(documents: list, toponyms: list, first_offset: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    texts = pd.DataFrame(documents, columns=["doc_id", "title", "text", "source"]).drop_duplicates("doc_id")
    spans = pd.DataFrame(toponyms, columns=["doc_id", "start", "end", "phrase", "latitude", "longitude"])
    spans = spans.astype({"start": int, "end": int, "latitude": float, "longitude": float})
    spans[["start", "end"]] -= first_offset
    return (
        texts.assign(latitude=None, longitude=None, half=texts.doc_id.map(half_of)),
        spans.assign(part="text", half=spans.doc_id.map(half_of)).drop_duplicates(["doc_id", "start", "end"]),
    )
