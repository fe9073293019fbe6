import re

import pytest

from serendip.sylar.geotagging.resolving import Span, Surroundings, resolve

NOTHING = Surroundings()


def read(gazetteer, text, surroundings=NOTHING):
    """Each [name]'s country and state, with ~ before a guess."""
    plain = re.sub(r"[\[\]]", "", text)
    names = [match[1] for match in re.finditer(r"\[(.*?)\]", text)]
    starts = [match.start() - 2 * number for number, match in enumerate(re.finditer(r"\[", text))]
    spans = [Span("text", start, start + len(name), name) for start, name in zip(starts, names, strict=True)]
    assert all(plain[span.start : span.end] == span.phrase for span in spans)
    return [
        reading
        and "~" * reading.guessed + "/".join(gazetteer.place(reading.row)["hierarchy"].split("/")[1:3])
        for reading in resolve(spans, gazetteer, surroundings)
    ]


def row(gazetteer, name):
    return int(gazetteer.namesakes(name).rows[0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Paris]", "FR/11"),
        ("[Paris] is the seat of [Lamar County]", "US/TX"),
        ("[Paris] waits for [Washington] and [New York] and [Chicago] in the [U.S.]", "FR/11"),
        ("[Cambridge] faces [Boston] across the river", "US/MA"),
        ("[Cambridge] is an hour from [London]", "GB/ENG"),
        ("[Georgia] borders on [Russia]", "GE/"),
        ("[Georgia] borders on [Alabama]", "US/GA"),
        ("[China], [Mexico] and others", "CN/"),
        ("[Mexico], [Mo.]", "US/MO"),
    ],
)
def test_a_name_is_read_by_its_company(gazetteer, text, expected):
    assert read(gazetteer, text)[0] == expected


def test_a_qualified_name_has_a_sense_of_its_own(gazetteer):
    text = "[Paris], [Tenn.] is no [Paris], [France], they say in [Paris]"
    assert read(gazetteer, text) == ["US/TN", "US/TN", "FR/11", "FR/", "US/TN"]


def test_a_city_comes_before_the_division_named_after_it(gazetteer):
    (reading,) = resolve([Span("text", 0, 6, "Berlin")], gazetteer, NOTHING)
    assert gazetteer.place(reading.row)["geonames_id"] == 2950159


def test_the_source_and_the_coordinates_count(gazetteer):
    nearby = row(gazetteer, "Lamar County")
    assert read(gazetteer, "[Paris]", Surroundings(usual=[(nearby, 0.5)])) == ["US/TX"]
    assert read(gazetteer, "[Paris]", Surroundings(home=nearby)) == ["US/TX"]


def test_an_unknown_name_is_guessed_only_from_something(gazetteer):
    assert read(gazetteer, "[Zorbo Street]") == [None]
    assert read(gazetteer, "[Zorbo Street] is shut, [Germany] hears, and [Munich] waits")[0] == "~DE/02"
    assert read(gazetteer, "[Munich] hears of [Zorbo], [Kenya]")[1] == "~KE/"
    assert read(gazetteer, "") == []


def test_a_document_of_thousands_of_names_is_read_in_runs(gazetteer):
    names = gazetteer.places["name"][5000:7000].to_pylist()
    spans = [Span("text", 100 * number, 100 * number + 9, name) for number, name in enumerate(names)]
    assert all(resolve(spans, gazetteer, NOTHING))
