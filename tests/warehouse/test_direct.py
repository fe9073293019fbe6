"""What Arrow and delta-rs write, Spark's Delta reads, and the other way round."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from cities import rows_of, table_of
from serendip import open_warehouse
from serendip.warehouse import files
from serendip.warehouse.state import Revision, Stamp
from serendip.warehouse.uri import UriWarehouse

STAMP = Stamp(run_id="one", revision=Revision(base="base"), settings={}, inputs={})
ROWS = [(region, f"u{user}", "p", user) for region in ("Alby", "Bree", "Édo") for user in range(3)]
NEW = [("Bree", "newcomer", "q", 1)]


@pytest.mark.parametrize("upkeep", ["OPTIMIZE {}", "ALTER TABLE {} CLUSTER BY (region)"])
def test_spark_and_serendip_take_turns_at_one_table(spark, tmp_path, upkeep):
    warehouse = open_warehouse(tmp_path / "a [b] é")
    name = warehouse.identifier("incidence")
    warehouse.write("incidence", table_of("incidence", ROWS[:4]), STAMP)
    warehouse.patch("incidence", table_of("incidence", ROWS[4:]), STAMP, (), warehouse.written("incidence"))
    spark.sql(upkeep.format(name))
    state = warehouse.patch(
        "incidence", table_of("incidence", NEW), STAMP, {"Bree"}, warehouse.written("incidence")
    )

    expected = sorted([*ROWS[:3], *NEW, *ROWS[6:]])
    assert state.rows == 1
    assert sorted(rows_of(spark.table(name))) == sorted(rows_of(warehouse.read("incidence"))) == expected
    assert spark.table(name).where("region = 'Édo'").count() == 3
    assert sorted(rows_of(warehouse.pieces("incidence", regions={"Édo", "Bree"}).collected())) == expected[3:]
    assert '"one"' in spark.sql(f"DESCRIBE HISTORY {name}").first().userMetadata


def test_a_file_holds_no_text_of_rows_that_were_taken_out(tmp_path):
    users = pa.table({"user_id": pa.array(["stays", "goes"]).dictionary_encode()})
    (path,) = files.write_files(tmp_path, pa.schema({"user_id": pa.string()}), [users.slice(0, 1)])
    assert pq.read_table(path, read_dictionary=["user_id"])["user_id"].chunk(0).dictionary.to_pylist() == [
        "stays"
    ]


def test_spark_writes_no_users_id_to_the_log(spark, tmp_path):
    warehouse = UriWarehouse(f"file:{tmp_path}", lambda: spark)
    warehouse.write("history", table_of("history", [("zorbo", "a story")]), STAMP)
    log = "".join(path.read_text() for path in tmp_path.glob("history/_delta_log/*.json"))
    assert "numRecords" in log
    assert "zorbo" not in log
