import json
import sys
from html.parser import HTMLParser

import pytest

from support import PACKAGE


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def test_a_report_stays_inside_its_frame(regression):
    report = regression[2]
    tags = Tags(report._repr_html_()).found
    assert [tag for tag, _ in tags] == ["style", "iframe", "p"]
    assert tags[1][1]["srcdoc"] == report.html
    assert tags[1][1]["sandbox"] == "allow-scripts"


def test_the_example_runs(tmp_path, monkeypatch):
    nbclient, nbformat = (pytest.importorskip(name) for name in ("nbclient", "nbformat"))
    for name in ("ipykernel", "sklearn"):
        pytest.importorskip(name)
    # A kernel of this interpreter, whatever kernels the user has.
    kernel = tmp_path / "kernels/own"
    kernel.mkdir(parents=True)
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (kernel / "kernel.json").write_text(json.dumps({"argv": argv, "display_name": "", "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))

    notebook = nbformat.read(PACKAGE / "examples/churn.ipynb", 4)
    resources = {"metadata": {"path": PACKAGE / "examples"}}
    nbclient.NotebookClient(notebook, kernel_name="own", resources=resources).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    pages = [output.data for output in outputs if "<iframe" in output.get("data", {}).get("text/html", "")]
    assert len(pages) == 2
    assert "shifted" in pages[0]["text/plain"]
    assert "Warning" not in "".join(output.get("text", "") for output in outputs)
