import pytest

from serendip.errors import InputError
from serendip.sources.columns import Wanted
from serendip.sources.kinds import CHECKINS, CITIES, POIS, SPLIT
from serendip.sources.layout import detect_layout

WHEN = "Wed May 09 07:15:00 +0000 2012"


def roles(head, kind=CHECKINS, **chosen):
    return dict(detect_layout("in.csv", head, Wanted(kind, chosen)).columns)


@pytest.mark.parametrize(
    ("kind", "line", "expected"),
    [
        (
            CHECKINS,
            f"1\tv\tc\tTea Room\t59.4\t24.7\t180\t{WHEN}",
            "user_id poi_id - category latitude longitude utc_offset_minutes timestamp",
        ),
        (CHECKINS, f"1\tv\t{WHEN}\t-240", "user_id poi_id timestamp utc_offset_minutes"),
        (CHECKINS, "1\t2010-01-02T03:04:05Z\t59.4\t24.7\t9", "user_id timestamp latitude longitude poi_id"),
        (SPLIT, "1\t2\t3", "user_id poi_id count"),
        (SPLIT, "1 2 3", "user_id poi_id count"),
        (POIS, "v\t59.4\t24.7\tTea Room\tEE", "poi_id latitude longitude category country"),
        (POIS, "9\tPlace\t59.4\t24.7", "poi_id name latitude longitude"),
        (POIS, "9;59,4;24,7", "poi_id latitude longitude"),
        (CITIES, "Tartu\t58.4\t26.7\tEE\tEstonia\tOther", "name latitude longitude country"),
    ],
)
def test_published_layouts_need_no_header(kind, line, expected):
    assert roles(f"{line}\n" * 3, kind) == {role: i for i, role in enumerate(expected.split()) if role != "-"}


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize(
    "names",
    [
        "userId/venueId/utcTimestamp/latitude/longitude/venueCategory/venueCategoryId",
        "User ID/fsq_id/Check-in Time/Lat/Lng/Category Name/note",
        '"userID"/"poiID"/"dateTaken"/"poiLat"/"poiLon"/"poiTheme"/"poiFreq"',
    ],
)
def test_columns_are_recognised_however_they_are_written(names, separator):
    found = roles(names.replace("/", separator) + "\n" + separator.join("1234567"))
    assert found == {"user_id": 0, "poi_id": 1, "timestamp": 2, "latitude": 3, "longitude": 4, "category": 5}


def test_titles_above_the_header_are_not_data():
    layout = detect_layout("in.csv", "Visits by user, May\n\nsep=;\nuser;poi\n1;2\n", Wanted(CHECKINS))
    assert (layout.separator, layout.titles) == (";", ("Visits by user, May", "sep=;"))


def test_a_cut_off_first_row_is_not_taken_for_a_title():
    assert detect_layout("in.tsv", f"1\tv\n1\tv\t{WHEN}\t60\n", Wanted(CHECKINS)).titles == ()


def test_only_a_closed_quote_spans_lines():
    def multiline(text):
        return detect_layout("in.csv", f"user,poi,note\n1,2,{text}\n3,4,x\n", Wanted(CHECKINS)).multiline

    assert multiline('"two\nlines"')
    assert not multiline('12" pizza')
    assert not multiline('"never closed')


def test_two_candidates_are_named_with_the_setting():
    with pytest.raises(
        InputError, match=r"'venue_id' and 'poiID' could each be poi_id\. Set columns\.poi_id"
    ):
        roles("user,venue_id,poiID\n1,2,3")
    assert roles("user,venue_id,poiID\n1,2,3", poi_id="POI id") == {"user_id": 0, "poi_id": 2}


def test_date_and_time_are_halves_of_one_timestamp():
    assert roles("user,poi,Time,Date\n1,2,3,4") == {"user_id": 0, "poi_id": 1, "timestamp": 2, "date": 3}


def test_settings_choose_by_name_or_position_or_leave_unread():
    assert roles("who,where,city\n1,2,3", user_id="who", poi_id="where", region="") == {
        "user_id": 0,
        "poi_id": 1,
    }
    assert roles("a,b,c\n", user_id=3, poi_id=1) == {"user_id": 2, "poi_id": 0}


@pytest.mark.parametrize(
    ("head", "chosen", "message"),
    [
        (
            "user,shop,time\n1,2,3",
            {},
            "no column for poi_id; it has 'user', 'shop', 'time'. Set columns.poi_id",
        ),
        ("user,poi\n1,2", {"category": "sort"}, "no column 'sort', which columns.category names"),
        ("1\t2\t3\n", {}, "no known layout"),
        (f"shop\twho\tat\tshift\nv\t1\t{WHEN}\t60\n", {}, "Set columns.user_id and columns.poi_id"),
    ],
)
def test_a_missing_column_is_never_guessed(head, chosen, message):
    with pytest.raises(InputError, match=message):
        roles(head, **chosen)
