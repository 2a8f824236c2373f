"""The manual's commands and examples work as written."""

import re
import shlex
from pathlib import Path

import pytest

import layoutviz
from layoutviz.cli.main import main
from layoutviz.targets.catalogue import find_target
from support.depth import only_when_thorough

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language, *pages):
    return [
        block
        for page in pages
        for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    ]


@pytest.mark.parametrize("code", blocks("python", *PAGES), ids=lambda code: str(len(code)))
def test_python(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(code, {"__name__": "builtins"})


def command_cases():
    """Those that time code are slow, and the quick tests run others like them."""
    for block in blocks("sh", *PAGES):
        for line in block.splitlines():
            if re.match(r"layoutviz [\w-]+ ", line):
                yield pytest.param(line, marks=[only_when_thorough] if "measure" in line else [])


@pytest.mark.parametrize("line", list(command_cases()))
def test_commands(line, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(line, comments=True)[1:]) == 0


def test_the_spec_and_the_target(write):
    spec, parallel = blocks("toml", ROOT / "docs/inputs.md")
    target, *others = blocks("toml", ROOT / "docs/targets.md")
    assert layoutviz.load(write("parallel.toml", parallel)).report().before.stores > 4096
    assert all(find_target(str(write("other.toml", other))).caches for other in others)
    assert find_target(str(write("board.toml", target))).caches[0].policy == "plru"
    assert (
        layoutviz.load(write("spec.toml", spec), target=write("board.toml", target)).report().before.stores
        == 64 * 65 // 2
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
