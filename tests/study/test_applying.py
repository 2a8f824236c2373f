"""A patch is written whole or not at all, and never over other work."""

from dataclasses import replace

import pytest

from layoutviz.errors import InputError
from layoutviz.readers.detect import path_of
from layoutviz.study.advice import Suggestion
from layoutviz.study.live import applying
from layoutviz.study.live.document import Document
from layoutviz.study.live.snapshot import Request
from layoutviz.study.patches.patch import Patch, PatchedFile
from layoutviz.study.settings import Settings


def appending(*paths):
    return Patch(tuple(PatchedFile(path.resolve(), path.read_bytes(), path.read_bytes() + b"\n//") for path in paths))


def cure_with(patch):
    return replace(Suggestion.declined("a pass", ""), source_patch=patch)


@pytest.fixture
def files(tmp_path):
    paths = tmp_path / "k.c", tmp_path / "k.h"
    for path in paths:
        path.write_bytes(b"int a;\r\n/* \xe9 */")
    return paths


def test_undo_and_redo_restore_every_byte_of_every_file(files):
    document, patch = Document(Request(Settings(str(files[0])))), appending(*files)
    assert document.apply(cure_with(patch), document.request)
    for steps, side in ((0, "new"), (-1, "old"), (1, "new")):
        document.go(steps)
        assert [path.read_bytes() for path in files] == [getattr(file, side) for file in patch.files]
        assert not document.has_draft and not document.is_unsaved


def test_undo_leaves_later_work_alone(files):
    document, patch = Document(Request(Settings(str(files[0])))), appending(*files)
    document.apply(cure_with(patch), document.request)
    files[1].write_text("later")
    with pytest.raises(InputError, match=r"k\.h: it has changed"):
        document.go(-1)
    assert [path.read_bytes() for path in files] == [patch.files[0].new, b"later"]


def test_a_failed_write_takes_the_earlier_ones_back(files, monkeypatch):
    patch, write = appending(*files), applying.write_atomically

    def failing(path, data):
        if path.suffix == ".h":
            raise InputError("no space left")
        write(path, data)

    monkeypatch.setattr(applying, "write_atomically", failing)
    with pytest.raises(InputError):
        applying.write_patch(patch)
    assert [path.read_bytes() for path in files] == [file.old for file in patch.files]


def test_an_example_and_unsaved_text_change_only_in_the_editor(files):
    example = Document(Request(Settings("example:transpose")))
    patch = appending(path_of(example.file))
    assert not example.apply(cure_with(patch), example.request)
    assert example.text.endswith("//") and patch.files[0].path.read_bytes() == patch.files[0].old

    typed, on_disk = Document(Request(Settings(str(files[0]), text="int b;"))), files[0].read_bytes()
    patch = Patch((PatchedFile(files[0].resolve(), b"int b;", b"int c;"),))
    assert not typed.apply(cure_with(patch), typed.request)
    assert (typed.text, files[0].read_bytes()) == ("int c;", on_disk)
    with pytest.raises(InputError, match="changed meanwhile"):
        typed.apply(cure_with(patch), typed.request)
    with pytest.raises(InputError, match="save its text first"):
        typed.apply(cure_with(appending(*files)), typed.request)
