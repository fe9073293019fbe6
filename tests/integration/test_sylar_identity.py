"""`sylar identity` and `sylar stories`, from files to tables."""

import pytest

from commands import attempt, table
from serendip.warehouse.content.identity import TABLES

pytestmark = pytest.mark.integration

DOCUMENTS = """id,text,lat,lon
surf1,Surfing waves on the beach,21.30,-157.80
surf2,Beach waves<br />and surfing lessons,21.31,-157.80
surf3,A surfing festival on the beach,21.32,-157.80
tax,Taxes rise,21.33,-157.80
ski,Skiing on fresh snow,47.26,11.39
nowhere,Snow on the beach,,
"""


def test_files_become_identities_and_stories(spark, tmp_path):
    out, files = tmp_path / "out", {"documents": DOCUMENTS, "places": "id,lat,lon\nhnl,21.3,-157.8\n"}
    for name, text in files.items():
        (tmp_path / f"{name}.csv").write_text(text)

    def sylar(*arguments, code=0):
        result = attempt(
            "sylar", *arguments, "--warehouse", out, "--set", "identity.radius_km=200", model=None
        )
        assert result.code == code, result.output
        return " ".join(result.output.split())

    sylar("ingest", f"--documents={tmp_path}/documents.csv")
    assert "'open day', which" in sylar("identity", "--set", "identity.event_keywords=open day", code=1)
    assert not (out / "terms").exists()
    assert "the 1 document without a position" in sylar("identity")
    assert "GH lists nothing" in sylar("stories", f"--places={tmp_path}/places.csv")

    assert all(table(out, name).column_names == declared.columns for name, declared in TABLES.items())
    assert len(table(out, "document_terms")) == 6
    alps, hawaii = table(out, "identities").sort_by("identity_id").to_pylist()
    assert (alps["documents"], alps["mean_similarity"], hawaii["documents"]) == (1, None, 4)
    assert hawaii["top_terms"].startswith("surfing, ")
    assert "br" not in table(out, "terms")["word"].to_pylist()
    firsts = {row["method"]: row for row in table(out, "place_stories").to_pylist() if row["rank"] == 1}
    expected = {"ND": "surf1", "EA": "surf3", "PI": "tax", "ND+PI": "tax"}
    assert {method: row["doc_id"] for method, row in firsts.items()} == expected
    assert firsts["EA"]["reason"] == "It tells of an event. It is set 2.2 km away."
