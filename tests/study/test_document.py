"""What the window's document takes over from the worker's answers. None of it needs Qt."""

from dataclasses import replace

from layoutviz.study.live.document import Document
from layoutviz.study.live.snapshot import Request
from layoutviz.study.projects.pass_rows import PassRow
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings

SMALL = Settings("example:transpose", args={"N": 64})


def answered(request):
    document = Document(request)
    snapshot = request.run(Session())
    document.take_over(snapshot)
    return document, snapshot


def test_the_worker_leaves_the_request_alone_and_the_document_takes_the_target_and_the_rows():
    rows = (PassRow("padding", True, {"pad.gone": "1", "pad.A": "2"}),)
    request = Request(SMALL, rows, previous_settings=Settings("other.c", target="apple-m1"))
    document, snapshot = answered(request)
    assert snapshot.request is request
    assert (document.request.settings.target, document.request.previous_settings) == ("apple-m1", None)
    assert document.request.rows[0] == PassRow("padding", True, {"pad.A": "2"})
    assert PassRow("lsr") in document.request.rows
    assert (document.request.level, document.to_undo, document.is_unsaved) == (None, None, False)


def test_a_state_that_names_few_passes_still_lists_them_all():
    document, snapshot = answered(Request(SMALL, (PassRow("padding", True), PassRow("padding", True, {"pad": "1"}))))
    rows = (PassRow("lsr", True), PassRow("padding"), PassRow("padding", True))
    document.record(replace(document.request, rows=rows), "the lesson's step")
    assert document.rows[:3] == rows
    assert sorted(row.name for row in document.rows) == sorted(form.row.name for form in snapshot.forms)
    assert not any(row.enabled for row in document.rows[3:])
    assert [document.form_at(position) for position in (1, 2)] == snapshot.forms[:2]


def test_a_second_edit_before_the_answer_keeps_the_first():
    form = answered(Request(SMALL, (PassRow("padding", True),)))[0].form_at(0)
    options, row = {option.name: option for option in form.options}, form.row
    for name, pad in (("pad.B", 5), ("pad.A", 3)):
        row = row.edited(options[name], pad, form.all_values)
    assert row.settings == {"strategy": "manual", "pad.B": "5", "pad.A": "3"}
