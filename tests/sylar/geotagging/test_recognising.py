import pytest
import spacy

from serendip.errors import SetupError
from serendip.sylar.geotagging.mentions import entities_among, toponyms_among
from serendip.sylar.geotagging.recognising import Found, load_recogniser, recognise


def sorted_out(gazetteer, text, labels, demonyms=False):
    found = [
        Found("text", text.index(name), text.index(name) + len(name), name, label)
        for name, label in labels.items()
    ]
    toponyms = toponyms_among(found, {"title": None, "text": text}, gazetteer, demonyms)
    assert all(text[span.start : span.end] == span.phrase for span in toponyms)
    return [span.phrase for span in toponyms], [
        (one.kind, one.entity) for one in entities_among(found, toponyms)
    ]


def test_offsets_hold_across_the_pieces_of_a_long_text():
    language = spacy.blank("en")
    language.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "New York"}])
    text = "🙂 It rains in New York. " * 2000
    found, nothing = recognise([{"title": "New York", "text": text}, {"title": None, "text": ""}], language)
    assert found[0] == Found("title", 0, 8, "New York", "GPE")
    assert [one.start for one in found[1:]] == list(range(14, len(text), 24))
    assert nothing == []


def test_a_doubtful_name_is_a_place_if_it_is_near_a_sure_one(gazetteer):
    text = "The Cottonport Fire Station, near Marksville, thanked Wasilla."
    labels = {"The Cottonport Fire Station": "ORG", "Marksville": "GPE", "Wasilla": "PERSON"}
    assert sorted_out(gazetteer, text, labels) == (
        ["Cottonport", "Marksville"],
        [("organisation", "Cottonport Fire Station"), ("person", "Wasilla")],
    )


def test_a_surname_is_its_person_and_no_place(gazetteer):
    text = "Houston sang, for Whitney Houston's fans."
    places, entities = sorted_out(gazetteer, text, {"Houston": "GPE", "Whitney Houston's": "PERSON"})
    assert (places, entities) == ([], [("person", "Whitney Houston")] * 2)


def test_datelines_counties_and_repeats_need_no_recogniser(gazetteer):
    text = "BEIRUT: Tbilisi and Kanawha County wait. So Tbilisi says, and no Tbilisian."
    assert sorted_out(gazetteer, text, {"Tbilisi": "GPE"})[0] == [
        "BEIRUT",
        "Tbilisi",
        "Kanawha County",
        "Tbilisi",
    ]


def test_demonyms_are_places_on_request(gazetteer):
    assert sorted_out(gazetteer, "Russian tea", {"Russian": "NORP"})[0] == []
    assert sorted_out(gazetteer, "Russian tea", {"Russian": "NORP"}, demonyms=True)[0] == ["Russian"]


def test_a_missing_model_gives_the_command():
    with pytest.raises(SetupError, match="run `python -m spacy download xx_absent_sm`"):
        load_recogniser("xx_absent_sm")


def test_a_model_without_a_recogniser_is_refused(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(SetupError, match="finds no named entities"):
        load_recogniser(str(tmp_path))
