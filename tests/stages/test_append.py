import pytest

from commands import contents, files_in, refusal, serendip, table, town, write_checkins
from serendip import open_warehouse
from serendip.errors import WarehouseError
from serendip.stages.job import Job

LATER = [
    *town("O'Hare", days=[21]),
    *town("O'Hare", days=[2], seed=5),
    *town("O'Hare")[:5],
    *town("Newtown", days=[21, 22], users=8),
    "O'Hare,u1,p0,Zoo,41.0,9.0,2024-03-25T10:00:00Z",
    "O'Hare,u1,p1,Late Name,41.0,9.0,2024-02-01T10:00:00Z",
    "O'Hare,u2,fresh,MUSEUM,41.0,9.0,2024-03-25T10:00:00Z",
    "O'Hare,u2,,Bar,41.0,9.0,2024-03-25T10:00:00Z",
]


def test_appending_gives_the_tables_of_a_full_run_and_redoes_only_changed_regions(finished, out, tmp_path):
    (tmp_path / "all").mkdir()
    (tmp_path / "all/checkins.csv").write_bytes((finished / "checkins.csv").read_bytes())
    later = write_checkins(tmp_path / "all/later.csv", LATER)
    serendip("run", "--checkins", tmp_path / "all", "--warehouse", tmp_path / "full")

    assert "2 regions changed" in serendip("run", "--append", "--checkins", later, "--warehouse", out)
    appended, full = contents(out), contents(tmp_path / "full")
    assert sorted(row[1:] for row in appended.pop("rejects")) == sorted(
        row[1:] for row in full.pop("rejects")
    )
    assert appended == full
    runs = [row for row in table(out, "runs").to_pylist() if row["run_id"] != "first"]
    (written,) = (dict(row["row_counts"])["recommendations"] for row in runs if row["stage"] == "recommend")
    assert written == sum(row[0] != "Alby" for row in full["recommendations"])

    before = files_in(out)
    serendip("run", "--append", "--checkins", later, "--warehouse", out)
    assert files_in(out) == before


def test_an_append_that_was_cut_short_is_finished_by_the_next(out, tmp_path, monkeypatch):
    later = write_checkins(tmp_path / "later.csv", ["Alby,u1,fresh,Bar,41.0,9.0,2024-03-25T10:00:00Z"])
    add = Job.add

    def add_all_but_checkins(job, name, frame):
        if name == "checkins":
            raise OSError("the disk is full")
        add(job, name, frame)

    with monkeypatch.context() as patch:
        patch.setattr(Job, "add", add_all_but_checkins)
        output = refusal(
            "ingest", "--append", "--checkins", later, "--warehouse", out, "--log-format", "json"
        )
    assert '"kind": "failed"' in output
    assert "the last ingest did not finish" in refusal("incidence", "--warehouse", out)
    serendip("ingest", "--append", "--checkins", later, "--warehouse", out)
    serendip("incidence", "--warehouse", out)
    assert ("Alby", "u1", "fresh", 1) in contents(out, ["incidence"])["incidence"]


def test_a_stored_poi_keeps_its_region_and_takes_corrections_from_the_poi_file(out, tmp_path):
    later = write_checkins(tmp_path / "later.csv", [",u1,zorbos-den,,,,2024-03-25T10:00:00Z"])
    serendip("ingest", "--append", "--checkins", later, "--warehouse", out)
    assert {row[0] for row in contents(out, ["checkins"])["checkins"]} == {"Alby", "O'Hare"}

    (tmp_path / "pois.csv").write_text(
        "region,poi_id,category\nAlby,p1,Café\nO'Hare,p0,home (PRIVATE)\n", "utf-8"
    )
    write_checkins(later, ["Alby,u1,p1,,,,2024-03-26T10:00:00Z"])
    serendip("ingest", "--append", "--checkins", later, "--pois", tmp_path / "pois.csv", "--warehouse", out)
    assert ("O'Hare", "p0", None, "Home (private)", 40.0, 9.0) in contents(out, ["pois"])["pois"]


def test_a_patch_is_refused_once_another_run_has_changed_the_table(out):
    warehouse = open_warehouse(out)
    seen, rows = warehouse.written("rejects"), warehouse.read("rejects").limit(1)
    warehouse.patch("rejects", rows, seen.stamped_by("one"), (), seen)
    with pytest.raises(WarehouseError, match="Another run changed"):
        warehouse.patch("rejects", rows, seen.stamped_by("other"), (), seen)
    assert warehouse.count("rejects") == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("region,user,venue\nAlby,u1,p1\n", "these have none"),
        ("user,venue,time\nu1,p1,2024-04-01T10:00:00Z\n", "same --cities or region column"),
    ],
)
def test_what_cannot_be_merged_is_refused(out, tmp_path, text, message):
    (tmp_path / "later.csv").write_text(text)
    before = files_in(out)
    assert message in refusal("ingest", "--append", "--checkins", tmp_path / "later.csv", "--warehouse", out)
    assert files_in(out) == before


def test_a_poi_file_without_regions_corrects_stored_pois_wherever_they_are(out, tmp_path):
    (tmp_path / "pois.csv").write_text("poi_id,category\np1,Café\np0,Home (private)\n", "utf-8")
    later = write_checkins(tmp_path / "later.csv", ["Alby,u1,p1,,,,2024-03-26T10:00:00Z"])
    serendip("ingest", "--append", "--checkins", later, "--pois", tmp_path / "pois.csv", "--warehouse", out)
    assert [row[3] for row in contents(out, ["pois"])["pois"] if row[1] == "p0"] == ["Home (private)"] * 2


def test_a_poi_that_the_poi_file_moves_is_not_stored_twice(spark, tmp_path):
    checkins, pois, out = tmp_path / "checkins.csv", tmp_path / "pois.csv", tmp_path / "out"
    checkins.write_text("user,venue,time\nu1,p1,2024-04-01T10:00:00Z\n")
    for city, append in (("Alby", ()), ("Bree", ("--append",))):
        pois.write_text(f"poi_id,city\np1,{city}\n")
        serendip("ingest", *append, "--checkins", checkins, "--pois", pois, "--warehouse", out)
    assert [row[:3] for row in contents(out, ["checkins"])["checkins"]] == [("Alby", "u1", "p1")]
    assert "already split" in refusal(
        "ingest", "--append", "--train", checkins, "--test", checkins, "--warehouse", out
    )
