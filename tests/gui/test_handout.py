"""A lesson's handout: what the command writes, and what a reader can do with it in Chromium."""

import html
import json
import os
import re

import pytest

from layoutviz.cli.main import main
from layoutviz.study.teaching.lessons import bundled_lessons, read_lesson
from support.browser import CHROMIUM, browser
from support.depth import THOROUGH

HOSTILE = """</script></style></title><img src=x onerror="document.title='run'"><script>document.title='run'</script>{{ 7*7 }}"""
LESSON = """
title = TEXT
question = TEXT
answer = TEXT
source = TEXT
caches = ["64:1:16"]
spec = '''
# TEXT
[params]
stride = 1
[arrays]
a = { type = "i32", shape = [64] }
[kernel]
code = "for i in range(0, 64, stride): value = a[i]"
'''
[prediction]
question = TEXT
choices = [TEXT, "Neither"]
truth = TEXT
[[try]]
text = TEXT
button = TEXT
args = { stride = 8 }
points_to = "counts"
[[try]]
text = "Longer lines."
button = "Lines"
caches = ["64:1:64"]
""".replace("TEXT", json.dumps(HOSTILE))
QUICK = ("lesson:conflict", "lesson:strength-reduction")
in_chromium = pytest.mark.skipif(not CHROMIUM or os.name != "posix", reason="needs Chromium")


def handout(lesson, folder, *options):
    path = folder / "handout.html"
    assert main(["render", str(lesson), "-o", str(path), *options]) == 0
    return path


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with browser(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@pytest.mark.parametrize("name", [lesson.name for lesson in bundled_lessons()] if THOROUGH else QUICK)
def test_a_bundled_lesson_has_a_handout_that_can_be_mailed(qapp, tmp_path, name):
    page, lesson = handout(name, tmp_path).read_text(encoding="utf-8"), read_lesson(name)
    buttons = [try_.button.plain for try_ in lesson.tries if try_.button]
    titles = [html.unescape(title) for title in re.findall("<h3>(.*?)</h3>", page)]
    assert [title for title in titles if title in buttons] == buttons
    assert page.count("data:image/png") > len(buttons) and "<summary>The code</summary>" in page
    assert len(page) < 1_500_000


def test_with_options_a_lesson_gives_the_report(qapp, tmp_path, capsys):
    page = handout("lesson:lines", tmp_path, "--arg", "N=8").read_text(encoding="utf-8")
    assert "N = 8" in page and "<script" not in page and "without them, a handout" in capsys.readouterr().err


def test_a_viewpoint_that_cannot_be_drawn_gets_its_line(qapp, write, tmp_path, capsys):
    text = LESSON[: LESSON.index("[prediction]")] + 'view = "arrays"\nviewpoint = { colouring = "mises" }'
    lesson = write("a.lesson.toml", text)
    assert main(["render", str(lesson), "-o", str(tmp_path / "a.html")]) == 1
    assert f"{lesson}:{len(text.splitlines())}: unknown colouring 'mises'" in capsys.readouterr().err


def test_a_handout_does_not_replace_its_lesson(qapp, write, tmp_path, capsys):
    lesson = write("a.lesson.toml", LESSON)
    (tmp_path / "a.html").hardlink_to(lesson)
    assert main(["render", str(lesson), "-o", str(tmp_path / "a.html")]) == 2
    assert "lesson file" in capsys.readouterr().err and lesson.read_text() == LESSON


@in_chromium
def test_by_mouse_with_text_that_looks_like_markup(qapp, tab, write, tmp_path):
    path = handout(write("a.lesson.toml", LESSON), tmp_path)
    tab.open(path, 1366, 768)
    assert tab.visible(".headline, #truth, .tries button, #answer") == []
    pictures = tab.visible("img", "src")  # without figures
    tab.click("Neither")
    assert tab.visible("#outcome p") == ["You predicted: Neither ✗ wrong", f"The truth: {HOSTILE}"]

    # 256 bytes in lines of 16; every other line of those; lines of 64.
    for button, misses in ((HOSTILE, [16, 8]), ("Lines", [16, 4]), ("Start again", [16])):
        tab.click(button)
        assert [int(headline.split()[-1]) for headline in tab.visible(".headline")] == misses
        assert tab.visible("img", "naturalWidth > 0") == [True] * len(misses)
        assert tab.visible('[aria-pressed="true"]') == [button]
        assert tab.visible("summary").count("Counts") == (2 if button == HOSTILE else 0)
        pictures.append(tab.visible("img", "src")[-1])
    assert len(set(pictures)) == 4

    assert tab.visible("#answer p") == []
    tab.click("The answer")
    assert tab.visible("#answer p")[1:] == [HOSTILE, HOSTILE]
    assert tab.value("[document.title, document.scripts.length]") == [HOSTILE, 1] and tab.visible("h1") == [HOSTILE]
    requests = [sent["request"]["url"] for sent in tab.reported("Network.requestWillBeSent")]
    assert [url for url in requests if not url.startswith("data:image/png")] == [path.as_uri()]
    assert not tab.reported("Runtime.exceptionThrown") and not tab.reported("Log.entryAdded")  # such as a refused fetch

    tab.call("Emulation.setEmulatedMedia", media="print")
    assert len(tab.visible("img")) == 5
    tab.call("Emulation.setEmulatedMedia", media="")


@in_chromium
def test_by_keyboard_on_a_narrow_screen(qapp, tab, tmp_path):
    def tab_to(text):
        for _ in range(10):
            tab.press("Tab")
            if tab.value("document.activeElement.id || document.activeElement.innerText") == text:
                return
        pytest.fail(f"Tab does not reach {text}")

    tab.open(handout("lesson:coalescing", tmp_path), 360, 740)
    tab_to("guess")
    tab.press("5", "Enter")
    assert tab.visible("#outcome p") == ["You predicted: 5 ✓ right", "The truth: 5"]
    tab_to("Stride 32")
    tab.press(" ")
    assert [headline.split()[-1] for headline in tab.visible(".headline")] == ["4", "32"]
    assert 0 <= tab.visible("img", "getBoundingClientRect().top")[-1] < 740
    tab_to("The answer")
    tab.press("Enter")
    assert tab.visible("#answer p") and tab.value("document.documentElement.scrollWidth") <= 360
