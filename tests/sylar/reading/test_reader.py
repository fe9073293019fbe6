import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from serendip.config.content.inputs import ContentColumns
from serendip.config.input import InputSettings
from serendip.errors import InputError
from serendip.sylar.reading.reader import Reader
from serendip.warehouse.content import locality as tables

STORY = 'She said, "No."\n\nThen; she left.'
DOCUMENTS = [("007", "Vote", STORY, "Post", 58.38, 26.72), ("8", "", "Café", None, None, None)]


@pytest.fixture
def read(spark, tmp_path):
    """Writes an input, and reads it with the `Reader` method named `kind`."""

    def read(kind, content, name="input.csv", share=1.0, **columns):
        path = tmp_path / name
        if isinstance(content, pa.Table):
            pq.write_table(content, path)
        elif content is not None:
            path.write_bytes(content.encode())
        settings, chosen = InputSettings(max_reject_share=share), ContentColumns(**{kind: columns})
        return getattr(Reader(spark, settings, chosen, lambda frame: frame.localCheckpoint()), kind)(
            str(path)
        )

    return read


def rows(read):
    return sorted(map(tuple, read.rows.collect()))


def reasons(read):
    return sorted(row.reason for row in read.rejects.collect())


@pytest.mark.parametrize("name", ["spreadsheet.csv", "lines.jsonl", "table.parquet"])
def test_documents_are_the_same_in_every_form(read, name):
    records = [dict(zip(tables.DOCUMENTS.columns, row, strict=True)) for row in DOCUMENTS]
    content = {
        "spreadsheet.csv": "\ufeffExport\r\nID;Headline;Body;Source;Lat;Lng\r\n"
        '007;Vote;"She said, ""No.""\r\n\r\nThen; she left.";Post;58,38;26,72\r\n;;;;;\r\n'
        "8;;Cafe\u0301;;;\r\n",
        "lines.jsonl": "\n".join(map(json.dumps, records)),
        "table.parquet": pa.Table.from_pylist(records),
    }[name]
    found = read("documents", content, name)
    assert rows(found) == DOCUMENTS
    assert found.rows.columns == tables.DOCUMENTS.columns


def test_a_line_break_far_into_a_file_ends_no_document(read):
    filler = "".join(f"{number},{'word ' * 2000}\n" for number in range(25))
    found = read("documents", f'doc_id,text\n{filler}last,"One.\nTwo, three."\n')
    assert found.accounting.kept == 26
    assert rows(found)[-1][:3] == ("last", "", "One.\nTwo, three.")


def test_every_document_is_accounted_for(read):
    found = read(
        "documents", "doc_id,text,lat,lon\n1,a,,\n1,a,,\n2,b,,\n2,c,,\n,d,,\n3, ,,\n4,e,91,0\n5,f,g,1,2\n"
    )
    assert rows(found) == [("1", "", "a", None, None, None), ("4", "", "e", None, None, None)]
    assert str(found.accounting) == "8 rows read = 2 kept + 1 duplicate + 5 rejected."
    assert reasons(found) == [
        *["a different row has the same doc_id"] * 2,
        "more than 4 fields",
        "no doc_id",
        "no text",
    ]
    assert found.notes[-1] == "Left out the unusable coordinates of 1 document."


def test_places_and_sites_need_a_position(read):
    places = read("places", "id\tname\tlat\tlon\np\tTartu\t58.38 N\t26.72 E\nq\t\t1\t2\nr\tNowhere\t\t3\n")
    assert rows(places) == [("p", "Tartu", 58.38, 26.72), ("q", "q", 1, 2)]
    assert reasons(places) == ["no usable coordinates"]
    sites = read("sites", 'Organization,latitude,longitude\n"A, Inc",1,2\n"A, Inc",3,4\n"A, Inc",3,4\n')
    assert rows(sites) == [("A, Inc", 1, 2), ("A, Inc", 3, 4)]


def test_a_label_has_one_answer_but_a_pair_may_have_many(read):
    judgements = "a,x,TRUE\na,x,no\nb,x,1.0\nc,x,0\n7.0,x,4\n"
    labels = read("labels", f"doc_id,place_id,suits\n{judgements}")
    assert rows(labels) == [("b", "x", True), ("c", "x", False)]
    pairs = read("pairs", f"doc_id,track_id,suits\n{judgements}")
    assert rows(pairs) == [("a", "x", False), ("a", "x", True), ("b", "x", True), ("c", "x", False)]
    assert "look like formatted numbers" in pairs.notes[-1]
    assert reasons(pairs) == ["suits is none of true, false, yes, no, 1 and 0"]


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("documents", "doc_id,words\n1,a\n", r"no column for text.*content_columns.documents.text"),
        ("documents", "doc_id,text,lat,x\n1,a,2,3\n", "no column for longitude"),
        ("pairs", "doc_id,track_id,suits\n1,a,5\n1,b,1\n", r"1 of 2 rows cannot be used"),
        ("documents", 'doc_id,text\n1,"a \\"b\\" c"\n', "a quote is written"),
        ("places", "place_id,lat,lon\n", "no rows"),
        ("tracks", "track_id,Energy,energy\na,1,2\n", "more than one column 'energy'"),
    ],
)
def test_an_unusable_input_names_the_cause(read, kind, content, message):
    with pytest.raises(InputError, match=message):
        read(kind, content, share=0.05)


def test_numeric_columns_are_ready_features(read):
    found = read(
        "tracks",
        ";id;name;genre;album;year;Mean Energy;mfcc\n"
        "0;a;One;['jazz', 'cool'];X;1959;0,5;[1, 2]\n"
        "1;b;Two;jazz|bop;Y;1960;1e-3;[3, 4]\n2;c;;;Z;;NaN;[5, 6]\n3;d;Four;;;;;\n4;e;Five;;;;1;[7, 8]\n",
    )
    assert rows(found) == [
        ("a", None, "One", None, "jazz, cool", None, {"mean_energy": 0.5, "mfcc[1]": 1, "mfcc[2]": 2}),
        ("b", None, "Two", None, "jazz, bop", None, {"mean_energy": 0.001, "mfcc[1]": 3, "mfcc[2]": 4}),
        ("d", None, "Four", None, None, None, None),
        ("e", None, "Five", None, None, None, {"mean_energy": 1, "mfcc[1]": 7, "mfcc[2]": 8}),
    ]
    assert reasons(found) == ["no number for the feature mean_energy"]


def test_paths_start_at_the_table_and_come_before_columns_that_are_not_chosen(read, tmp_path):
    (tmp_path / "é +%").mkdir()
    content = "track_id,file,bpm\na,jazz\\one.wav,90\nb,/music/two.wav,120\n"
    found = read("tracks", content, "é +%/tracks.csv")
    assert [(row[1], row[-1]) for row in rows(found)] == [
        (f"{tmp_path}/é +%/jazz/one.wav", None),
        ("/music/two.wav", None),
    ]
    assert "such as bpm" in found.notes[0]
    assert [row[-1] for row in rows(read("tracks", content, features="BPM"))] == [{"bpm": 90}, {"bpm": 120}]


def test_audio_files_are_named_by_their_path_below_the_folder(read, tmp_path):
    for name in ("music/jazz/one.MP3", "music/two.wav", "music/two.flac", "music/cover.jpg", "music/two.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()

    def ids(name):
        return [row[0] for row in rows(read("tracks", None, name))]

    assert ids("music") == ["jazz/one", "two.flac", "two.wav"]
    assert ids("music/**/*.MP3") == ["jazz/one"]
    assert ids("music/two.wav") == ["two"]
    assert "Skipped 1 file" in read("tracks", None, "music").notes[0]


def test_a_json_list_of_tags_is_read_whole(spark, tmp_path):
    (tmp_path / "tracks.jsonl").write_text('{"track_id": 12.0, "tags": ["ambient", "piano"]}\n')
    (track,) = Reader(spark).tracks(str(tmp_path / "tracks.jsonl")).rows.collect()
    assert track.tags == "ambient, piano"
