import pandas as pd
import pytest

from deployment import ALPHA, BIN, call, new_york_inputs, new_york_settings
from new_york import assert_reference_lists

pytestmark = pytest.mark.integration


def test_new_york_into_a_schema_that_the_next_command_finds(reference, tmp_path):
    schema = ["--schema", "spark_catalog.places"]
    options = [*new_york_inputs(reference), *new_york_settings(reference), *schema]
    call(
        BIN / "serendip",
        "run",
        *options,
        "--skip",
        "incidence,covisits,neighbourhoods,recommend",
        cwd=tmp_path,
    )
    export = ["export", "--table", "evaluation_lists", "--output", "lists.parquet"]
    call(BIN / "serendip", *export, *schema, cwd=tmp_path)
    assert_reference_lists(pd.read_parquet(tmp_path / "lists.parquet"), reference, ALPHA)
