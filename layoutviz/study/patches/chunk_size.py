"""Writes a chunk size into the `schedule` of an OpenMP pragma, or into a spec's `prange`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from layoutviz.pipeline.edits import SetChunkSize
from layoutviz.study.patches.draft import Draft
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.source_file import SourceFile, Span

_EXPRESSION = rb"(?:[^(),\n]|\([^()\n]*\))+?"
_IN_PRAGMA = re.compile(
    rb"[ \t]*#[ \t]*pragma[ \t]+omp\b(?:\\\r?\n|[^\n])*?"
    rb"\bschedule\s*\((?:[\w\s,]+:)?\s*(?:static|dynamic|guided)(?P<absent>)\s*(?:,\s*(?P<size>%s)\s*)?\)" % _EXPRESSION
)
_IN_SPEC = re.compile(rb"[^\n#]*?\bprange\([^\n]*?\bchunk\s*=\s*(?P<size>%s)\s*[,)]" % _EXPRESSION)


def write_chunk_sizes(draft: Draft, edits: Sequence[SetChunkSize]) -> None:
    for edit in dict.fromkeys(edits):
        file = draft.file(edit.loop.file)
        start = file.offset_of(edit.loop.line, 1) if draft.is_spec else _start_of_pragma(file, edit.loop.line)
        found = (_IN_SPEC if draft.is_spec else _IN_PRAGMA).match(file.data, start)
        if found is None:
            raise NoPatch(f"the schedule of the loop at {edit.loop} is not written out there")
        if found["size"]:
            file.replace(Span(*found.span("size")), str(edit.iterations))
        else:
            file.insert(found.start("absent"), f", {edit.iterations}")


def _start_of_pragma(file: SourceFile, line: int) -> int:
    """clang gives a loop the line of its pragma, or for some schedules that of its `for`."""
    for earlier in range(line, 0, -1):
        text = file.data[file.offset_of(earlier, 1) :].partition(b"\n")[0]
        if text.lstrip().startswith(b"#") or (earlier < line and re.search(rb"[;{}]", text.partition(b"//")[0])):
            break
    return file.offset_of(earlier, 1)
