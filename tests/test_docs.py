import re
from pathlib import Path

from commands import town, write_checkins

ROOT = Path(__file__).parents[1]


def test_the_python_examples_run(spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_checkins(tmp_path / "checkins.csv", town("Alby"))
    names = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL):
        exec(example, names)
    stored = names["warehouse"].read("recommendations")
    assert sorted(names["lists"].collect()) == sorted(stored.collect())
    assert names["metrics"].count() == names["warehouse"].count("metrics")


def test_links_between_pages_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            if anchor:
                assert f"# {anchor.replace('-', ' ')}\n" in linked.read_text().lower().replace("-", " "), (
                    f"{page.name}: {anchor}"
                )
