"""Writes patches for stated edits, applies them with `patch`, and runs the programs before and after."""

import subprocess
from pathlib import Path

import pytest

from layoutviz.study.patches.draft import Draft
from layoutviz.study.patches.layouts.subject import Subject
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.writing import proved_patch
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings


def evaluation_of(*files, function="kernel", **settings):
    return Session().evaluate(Settings(files[0], function=function, more_files=files[1:], **settings))


def diff_for(edits, *files, **settings):
    return proved_patch(evaluation_of(*files, **settings), edits)[0].diff


def apply(diff):
    subprocess.run(["patch", "-p1", "--binary", "-s", "-F0"], input=diff.encode(errors="surrogateescape"), check=True)


def output_of(*files, flags=()):
    compiler = "clang++" if files[0].endswith(".cpp") else "clang"
    strict = ["-Werror=incompatible-pointer-types", "-Werror=implicit-function-declaration", "-Werror=array-bounds"]
    subprocess.run([compiler, *strict, *flags, *files, "-o", "program"], check=True)
    printed = subprocess.run(["./program"], capture_output=True, check=True, env={"MALLOC_PERTURB_": "77"}).stdout
    assert printed
    return printed


def patched_alike(edits, *files, **settings):
    """Applies the patch, sees that the program prints what it did, and returns the first file's new text."""
    before = output_of(*files)
    apply(diff_for(edits, *files, **settings))
    assert output_of(*files) == before
    return Path(files[0]).read_text()


def refusals(write_edits, edits, *files, **settings):
    """Returns why each edit, by itself, has no patch. The source is read once for all of them."""
    subject, reasons = Subject(Draft(evaluation_of(*files, **settings))), {}
    for edit in edits:
        with pytest.raises(NoPatch) as raised:
            write_edits(subject, [edit])
            pytest.fail(f"{edit.object} was patched")
        reasons[edit.object] = str(raised.value)
    return reasons
