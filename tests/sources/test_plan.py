import re

import pytest

from serendip.config.input import InputSettings
from serendip.sources.columns import Wanted
from serendip.sources.kinds import CHECKINS
from serendip.sources.reader import read_source
from serendip.sources.rows import checkin_rows

LONGEST_METHOD_THAT_JAVA_OPTIMISES = 8_000
WHEN = "Wed May 09 07:15:00 +0000 2012"


@pytest.mark.parametrize(
    "text",
    [
        f"1\tv\t{WHEN}\t60",
        f"1\tv\tc\tTea Room\t59.4\t24.7\t180\t{WHEN}",
        "1\t2010-01-02T03:04:05Z\t59.4\t24.7\t9",
        "user,poi,time,utc_offset,poi_name,category,lat,lon,city",
    ],
)
def test_the_parser_stays_short_enough_to_be_compiled(spark, write, capsys, text):
    source = read_source(spark, write("in.txt", text), Wanted(CHECKINS), InputSettings())
    checkin_rows(source.rows, None, InputSettings()).explain("codegen")
    sizes = re.findall(r"maxMethodCodeSize:(\d+)", capsys.readouterr().out)
    assert max(map(int, sizes)) < LONGEST_METHOD_THAT_JAVA_OPTIMISES, sizes
