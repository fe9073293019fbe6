import nbformat
import pytest
from nbclient import NotebookClient

from deployment import PATIENCE, ROOT, environment

pytestmark = pytest.mark.integration

NOTEBOOKS = ROOT / "notebooks"


def outputs_of(name, folder, **variables):
    """Runs the notebook in a kernel of its own, and returns what it printed and the kinds of what it drew."""
    notebook = nbformat.read(NOTEBOOKS / name, as_version=4)
    env = environment(TMPDIR=str(folder), PYTHONPATH=str(ROOT / "lib"), **variables)
    NotebookClient(notebook, timeout=PATIENCE).execute(cwd=NOTEBOOKS, env=env)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    kinds = [kind for output in outputs for kind in output.get("data", {})]
    return "".join(output.get("text", "") for output in outputs), kinds


def test_the_quick_start_explains_a_list_and_writes_a_report(tmp_path):
    printed, _ = outputs_of("quick_start.ipynb", tmp_path)
    assert "10. " in printed
    assert "F-measure at 10" in printed
    [page] = tmp_path.glob("serendip-*/report.html")
    assert "User u1" in page.read_text("utf-8")


def test_the_study_runs_on_a_synthetic_city(tmp_path):
    printed, kinds = outputs_of("study.ipynb", tmp_path)
    assert "the data is synthetic" in printed
    assert "scores highest" in printed
    assert kinds.count("image/svg+xml") > 3


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_notebooks_are_valid_and_stored_without_outputs(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
