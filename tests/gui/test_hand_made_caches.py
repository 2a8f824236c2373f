import json
import re

from PySide6.QtWidgets import QFileDialog

from layoutviz.cli.main import main
from layoutviz.gui.results.tables import TargetFigures
from layoutviz.study.settings import Settings
from layoutviz.targets.catalogue import find_target
from support.driving import choose

SMALL = ["example:transpose", "--arg", "N=16", "--cache", "1K:2:32"]


def claims_on_the_chip(text):
    """Returns what names the default chip, or one of the sources of its figures, other than as a lender."""
    zen4 = find_target("zen4")
    names = {zen4.name, zen4.title, *(figure.source for figure in zen4.figures if figure.source)}
    text = text.replace("borrowed from zen4", "")
    return [name for name in names if name in text]


def test_the_window_and_a_saved_target_name_no_chip(window, settling, tmp_path, monkeypatch):
    with settling():
        window.open(Settings("example:transpose", args={"N": 16}))
    assert claims_on_the_chip(window.view.caveat.text())
    with settling():
        window.caches.buttons["Remove the last"].click()
    assert window.choices.target.currentText() == "hand-made"
    assert "a hand-made target" in window.view.caveat.text() and not claims_on_the_chip(window.view.caveat.text())
    table = window.findChild(TargetFigures)
    table.show_target(window.view.results.scene.target)
    sources = [table.topLevelItem(row).text(2) for row in range(table.topLevelItemCount())]
    assert sources[:2] == ["hand-made"] * 2 and not claims_on_the_chip(" ".join(sources))
    with settling():
        choose(window.choices.target, "zen4")
    assert len(window.view.results.scene.target.caches) == 3
    with settling():
        window.controller.go(-1)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "mine.toml"), ""))
    with settling():
        window.caches.buttons["Save as target…"].click()
    assert not claims_on_the_chip((tmp_path / "mine.toml").read_text())
    assert window.view.results.scene.target.tlb == find_target("zen4").tlb


def test_reports_and_exports_name_no_chip(qapp, capsys, tmp_path):
    assert main(["report", *SMALL, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["target"] == "hand-made"
    assert main(["report", *SMALL]) == 0
    texts = [capsys.readouterr().out]
    for name in ("a.svg", "a.html"):
        assert main(["render", *SMALL, "-o", str(tmp_path / name)]) == 0
        texts.append(re.sub(r"base64,[^\"]*", "", (tmp_path / name).read_text(encoding="utf-8")))
    assert all("a hand-made target" in text and not claims_on_the_chip(text) for text in texts)
