"""Files and tables as people have them, turned into `checkins`, `pois` and `rejects`."""

from serendip.sources.audit import Accounting
from serendip.sources.lists import read_lists
from serendip.sources.locations import fingerprint
from serendip.sources.pipeline import Ingested, ingest
from serendip.sources.similarity import read_similarity

__all__ = ["Accounting", "Ingested", "fingerprint", "ingest", "read_lists", "read_similarity"]
