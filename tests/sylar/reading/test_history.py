from datetime import UTC, datetime

import pytest

from serendip.config.content.listening import HistorySettings
from serendip.config.input import InputSettings
from serendip.errors import InputError
from serendip.sylar.reading.history import read_history
from serendip.sylar.reading.reader import Reader


@pytest.fixture
def read(spark, tmp_path):
    def history(text, **settings):
        (tmp_path / "history.csv").write_text(text)
        reader = Reader(spark, InputSettings(max_reject_share=0.7))
        return read_history(reader, str(tmp_path / "history.csv"), HistorySettings(**settings))

    return history


def test_ratings_run_from_zero_to_one_and_dates_show_their_order(read):
    found = read(
        "Listener;Story;Song;Like;Surprising;Played at\n"
        "ann;d1;;7;yes;03/04/2024 10:00\nann;;t1;4;;25/04/2024 10:00\nbob;d1;;NA;;\n"
        "bob;;;1;;\nbob;d2;;8;;\nbob;d3;;1;;soon\n",
        scale=(1, 7),
    )
    rows = found.rows.select("user_id", "doc_id", "track_id", "plays", "rating", "surprise", "timestamp")
    assert [tuple(row.values()) for row in rows.toArrow().to_pylist()] == [
        ("ann", "d1", None, 1, 1, 1, datetime(2024, 4, 3, 10, tzinfo=UTC)),
        ("ann", None, "t1", 1, 0.5, None, datetime(2024, 4, 25, 10, tzinfo=UTC)),
        ("bob", "d1", None, 1, None, None, None),
    ]
    assert [row.reason for row in found.rejects.collect()] == [
        "no doc_id or track_id",
        "rating is not from 1 to 7, which history.scale sets",
        "unreadable time",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("user_id,thing\nann,x\n", "no column for doc_id or for track_id"),
        ("user_id,track_id,liked\nann,t1,1\nann,t2,\n", "1 may be the best or the worst"),
    ],
)
def test_an_unclear_history_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
