"""Runs a layout helper on an input, without a plugin round it."""

from layoutviz.llvm.binding import verify
from layoutviz.pipeline.context import Context
from support.studies import evaluate


def changed(file, edit, **settings):
    """The stages before and after `edit(context)`, and the context."""
    before = evaluate(file, **settings).before
    context = Context(before, "test")
    edit(context)
    after = context._result(is_final=True)
    verify(after.text)
    return before, after, context


def said(remarks, kind):
    return " ".join(remark.message for remark in remarks if remark.kind == kind)


def offsets_in(stage, name):
    """Of the accesses to one object, in order."""
    placed = next(placed for placed in stage.trace.objects if placed.name == name)
    found = (address - placed.address for chunk in stage.trace.chunks() for address in chunk.address.tolist())
    return [offset for offset in found if 0 <= offset < placed.bytes]
