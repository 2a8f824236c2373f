"""The bundled lessons are right, and a teacher's mistakes get their line and cause."""

import re
import shutil
from math import prod
from pathlib import Path

import pytest

from layoutviz.cli.main import main
from layoutviz.errors import InputError
from layoutviz.files import TomlFile
from layoutviz.study.projects.format import is_lesson
from layoutviz.study.session import Session
from layoutviz.study.teaching import lessons as loader
from layoutviz.study.teaching.lesson_check import mistakes
from layoutviz.study.teaching.lesson_prose import Prose
from layoutviz.study.teaching.lessons import (
    BrokenLesson,
    Lesson,
    bundled_lessons,
    course_of,
    lessons,
    read_draft,
    read_lesson,
    read_usable_lesson,
)
from layoutviz.study.teaching.prediction import Prediction
from support.depth import only_when_thorough

MANUAL = (Path(__file__).parents[2] / "docs/teaching.md").read_text(encoding="utf-8")
HALVES = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
QUOTED_NUMBER = r"\{\s*[\d,.]+%?\s*\}"  # in braces, with no origin
SPELT_RESULT = r"\b(two|three|four|five|six|seven|eight|nine|ten|twelve|sixteen) (misses|hits|sectors|wavefronts|times)"
SLOW = ("gemm", "power-of-two", "filter", "rotate", "cache-lab", "registers", "one-field")
# What the engine must say of the opening state or the first try, for the lesson to teach the true cause.
CAUSES = {
    "lesson:conflict": "x and y evict each other",
    "lesson:strides": "only 4 of L1's 64 sets",
    "lesson:cache-lab": "`B[j, i]` (line 15) jumps 128 bytes",
    "lesson:two-loops": "a, b, c and d evict each other",
    "lesson:false-dependence": "4K aliasing",
    "lesson:fft-columns": "only 4 of L2's 2,048 sets",
    "lesson:in-the-way": "atomicrmw at line 7 lies between",
    "lesson:wide-loads": "in other iterations",
    "lesson:registers": "will spill",
}


def case_of(lesson):
    is_slow = lesson.name.removeprefix("lesson:") in SLOW
    return pytest.param(lesson, id=lesson.name, marks=[only_when_thorough] if is_slow else [])


def states(lesson):
    return [lesson.start, *(try_.state for try_ in lesson.tries)]


def first_mistake(path):
    try:
        return next(mistakes(read_draft(path)), None)
    except InputError as error:
        return error


def numbers_of_set_up(evaluation):
    """What the lesson's author chose, and the target's geometry."""
    settings, opened, report = evaluation.settings, evaluation.opened, evaluation.report().to_json()
    yield from (*report["arguments"].values(), settings.threads or 0)
    spec = re.sub(r"(?m)#.*|^version\b.*", "", opened.text) if isinstance(opened, TomlFile) else ""
    yield from map(float, re.findall(r"(?<![\w.])\d+(?:\.\d+)?", " ".join([spec, *settings.passes])))
    yield from (int(bits) // 8 for bits in re.findall(r"""["'][iufc](\d+)["']""", spec))
    sizes = []
    for placed in report["before"]["objects"]:
        yield from placed["shape"]
        element = placed["bytes"] // max(prod(placed["shape"]), 1)
        sizes += [placed["bytes"], element, element * prod(placed["shape"][-1:])]
    for level in evaluation.target.caches:
        yield from (level.ways, level.line, level.sets, level.lines)
        sizes.append(level.size)
    yield from (size >> shift for size in sizes for shift in (0, 10, 20) if not size % (1 << shift))
    if gpu := evaluation.target.gpu:
        yield from filter(None, (gpu.lanes, gpu.sector, gpu.banks.count))


@pytest.mark.parametrize("lesson", [case_of(lesson) for lesson in bundled_lessons()])
def test_every_number_in_a_bundled_lesson_is_checked(lesson):
    assert isinstance(lesson, Lesson), lesson.error
    session = Session()
    assert [str(mistake) for mistake in mistakes(lesson, session)] == []
    evaluations = [session.evaluate(state.settings) for state in states(lesson)]
    givens = {0, *(number for evaluation in evaluations for number in numbers_of_set_up(evaluation))}
    bare = {number.stated for text in lesson.prose for number in text.bare_numbers()}
    assert {float(stated.replace(",", "")) for stated in bare} <= givens
    if cause := CAUSES.get(lesson.name):
        reports = [evaluation.report() for evaluation in evaluations[:2]]
        assert any(cause in said.message for report in reports for said in (*report.before.findings, *report.remarks))
    assert lesson.answer.claims and lesson.summary and any(try_.button for try_ in lesson.tries)
    assert not [text for text in lesson.prose if re.search(QUOTED_NUMBER, text.written)]
    assert not [text for text in lesson.prose if re.search(SPELT_RESULT, str(text), re.IGNORECASE)]
    assert not [claim for text in lesson.prose for claim in text.claims if not re.search("before|after", claim.origin)]
    assert f"| `{lesson.name.removeprefix('lesson:')}` |" in MANUAL


def test_the_lessons_cover_the_passes_and_the_published_figures():
    used = {
        text.partition(":")[0]
        for lesson in bundled_lessons()
        for state in states(lesson)
        for text in state.settings.passes
    }
    assert used >= {"padding", "gep-lowering", "load-merging", "lsr"}
    published = {
        "cache-lab": {"1,180", "4,720", "340"},
        "conflict": {"16", "4"},
        "gemm": {"1,352,400", "43,125"},
        "power-of-two": {"277,984", "274,497", "276,864", "26,423"},
        "coalescing": {"4", "5", "32"},
        "banks": {"1", "16", "32"},
    }
    for name, figures in published.items():
        assert figures <= {claim.stated for text in read_lesson(f"lesson:{name}").prose for claim in text.claims}


def test_the_manuals_lesson(write):
    lesson = read_lesson(write("halves.lesson.toml", HALVES))
    assert not list(mistakes(lesson))
    assert lesson.answer.paragraphs == ["None: 8 misses become 8.", "Now 50% of the reads miss."]
    assert (lesson.start.view, lesson.settings.caches, lesson.settings.args) == ("step", ("64:1:16",), {})
    (half,) = lesson.tries
    assert (half.state.settings.args, half.state.settings.text) == ({"stride": 2}, lesson.settings.text)
    wrong = first_mistake(write("halves.lesson.toml", HALVES.replace("None: {8", "None: {9")))
    assert f"halves.lesson.toml:{wrong.line}: {wrong.cause}" in MANUAL


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("{50% =", "{51% =", "says 51%, but half.before.levels.L1.misses / half.before.loads is 50%"),
        ("{50% =", "{50.1% =", "is 50.0%"),
        ("Now {", "With 32 conflict misses {", "32 reads as a result"),
        ("{8 = half.before", "{8 = halv.before", "did you mean 'half'"),
        ("{8 = before.levels.L1.misses", "{8 = before.levels.L1.mises", "did you mean 'misses'"),
        ("{8 = before.levels.L1", "{8 = before.levels[1]", "before.levels has no entry 1"),
        ("{8 = before.levels.L1.misses", "{8 = before.levels", "is not a number"),
        ("{8 = before.levels.L1.misses", "{8 = before.loads / before.stores", "division by zero"),
        ("{8 = before.levels.L1.misses", "{8 = print(1)", "is not arithmetic"),
        ("{8 = before.levels.L1.misses", "{8 = ", "syntax error"),
        ('button = "Stride 2"', 'button = "Save 7 misses"', "7 reads as a result"),
        ('truth = "{0 = before', 'truth = "{4 = before', "the lesson says 4"),
        ('truth = "{0 = before', 'truth = "{9 = before', "must be one of the choices"),
        ('truth = "{0 = before', 'truth = "0" # ', "0 reads as a result"),
        ('choices = ["0", "4", "8"]', 'choices = ["0"]', "prediction.choices"),
        ('choices = ["0", "4", "8"]', 'choices = ["0", "0"]', "two of the choices are the same"),
        ('choices = ["0", "4", "8"]', 'target = "zen4"', "it must stand above [prediction]"),
        ('points_to = "counts"', 'points_to = "count"', "did you mean 'counts'"),
        ('view = "step"', 'view = "steps"', "did you mean 'step'"),
        ('view = "step"', 'veiw = "step"', "did you mean 'view'"),
        ('view = "step"', "viewpoint = { step = -1 }", "viewpoint.step"),
        ('view = "step"', 'viewpoint = { level = "L2" }', "unknown level 'L2'"),
        ('view = "step"', 'passes = ["paddin"]', "did you mean 'padding'"),
        ('view = "step"', 'passes = ["padding:pad=x"]', "pad must be"),
        ('view = "step"', 'target = "zen44"', "did you mean 'zen4'"),
        ('view = "step"', 'compiler_flags = ["-O2"]', "unknown key"),
        ("64:1:16", "64:3:16", "not a whole number of sets"),
        ("version = 1", "version = 2", "format version 2"),
        ('title = "Every other element"', "title = Every", "invalid TOML"),
        ("value = a[i]", "value = b[i]", "'b'"),
        ("value = a[i]", "value = a[i + 1]", "a"),
        ("args = { stride = 2 }", "args = { strid = 2 }", "did you mean 'stride'"),
        ("args = { stride = 2 }", 'args = { stride = "2" }', "args"),
        ("args = { stride = 2 }", 'target = "gone.toml"', "no file 'gone.toml' beside the lesson"),
        ('name = "half"', 'name = "before"', "cannot name a try"),
        ("[[try]]", "[try]", "[[try]]"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(write, old, new, cause):
    path = write("halves.lesson.toml", HALVES.replace(old, new))
    mistake = first_mistake(path)
    assert cause in mistake.cause
    assert (mistake.file, mistake.line) == (str(path), HALVES[: HALVES.index(old)].count("\n") + 1)


def test_all_mistakes_come_at_once_and_none_follows_from_another(write, tmp_path, capsys):
    slips = {
        'view = "step"': 'veiw = "step"',
        "summary =": "sumary =",
        "None: {8": "None: {9",
        "Now {": "With 3 misses {",
        "args = { stride = 2 }": "args = { strid = 2 }",  # so the figures of `half` cannot be checked
    }
    text = HALVES
    for old, new in slips.items():
        text = text.replace(old, new)
    path, lines = write("a.lesson.toml", text), sorted(HALVES[: HALVES.index(old)].count("\n") + 1 for old in slips)
    assert main(["render", str(path), "-o", str(tmp_path / "a.html")]) == 1
    heading, *errors = capsys.readouterr().err.splitlines()
    assert heading == "layoutviz: the lesson has 5 errors:" and not (tmp_path / "a.html").exists()
    assert [error.split(": ")[0] for error in errors] == [f"{path}:{line}" for line in lines]

    assert len(read_usable_lesson(path).errors) == 2
    with pytest.raises(InputError, match="has 2 errors"):
        read_lesson(path)
    misspelt = write("b.lesson.toml", HALVES.replace("caches", "cahces"))  # on the default cache every figure is wrong
    assert [mistake.line for mistake in mistakes(read_draft(misspelt))] == [4]
    with pytest.raises(InputError, match="did you mean 'caches'"):
        read_usable_lesson(misspelt)


@pytest.mark.parametrize(
    ("text", "results"),
    [
        ("Week 3: Wilkes described the cache in 1965. It counts for 10% of the grade.", []),
        ("In 1965 loads were cheap. Thread 0 loads `x[8 * i] hits`, and access 5 misses.", []),
        ("Room 101, 14:30, CS 213, pages 12-19. The loads are 64 bytes apart.", []),
        ("There are 1,180 misses, 12 L2 conflict\nmisses and 4 fewer sectors.", ["1,180", "12", "4"]),
        ("The misses fall from 16 to 4, and the cost is 700.", ["16", "4", "700"]),
        ("So 50% of the reads miss, or {50%} in the book.", ["50"]),
    ],
)
def test_only_a_number_that_reads_as_a_result_needs_an_origin(text, results):
    assert [number.stated for number in Prose(text).bare_numbers() if number.claims_a_result] == results


def test_a_typed_guess_is_judged_only_as_a_number():
    prediction = Prediction(Prose("How many?"), (), Prose("{1,024 = before.loads} loads"))
    guesses = "1024", "1,024 Loads", "1024.0", "102", "all of them"
    assert [prediction.is_right(guess) for guess in guesses] == [True, True, True, False, None]


@pytest.mark.parametrize("lesson", bundled_lessons(), ids=lambda lesson: lesson.name)
def test_a_bundled_lesson_keeps_its_truth_until_the_prediction(lesson):
    prediction = lesson.prediction
    shown = [lesson.title, lesson.summary, lesson.question, prediction.question]
    assert not {claim.origin for text in shown for claim in text.claims} & {
        claim.origin for claim in prediction.truth.claims
    }
    assert not re.search("conflict|sharing|alias|locality", f"{lesson.title} {lesson.summary}", re.IGNORECASE)
    assert not {"load-merging", "lsr", "padding"} & set(lesson.settings.passes)  # its result would be in the picture


def test_a_figure_may_be_quoted_or_found_by_its_access_but_not_guessed(write):
    text = HALVES.replace("Now {", 'In {2.46} ms, {8 = before.levels.L1.by_access["a[i]"].misses}; {')
    assert first_mistake(write("a.lesson.toml", text)) is None
    guessed = 'title = "t"\nquestion = "q"\nanswer = "{1 = before.loads}"\nfile = "example:transpose-c"'
    assert "it would be an estimate" in first_mistake(write("b.lesson.toml", guessed)).cause


def test_a_folder_of_lessons_can_move(write, tmp_path, monkeypatch):
    course = tmp_path / "course"
    course.mkdir()
    (course / "sum.toml").write_text('[arrays]\na = { type = "f64", shape = [64] }')
    for name, order in (("a", 2), ("b", 1)):
        text = f'title = "{name}"\nquestion = "q"\nanswer = "{{64 = before.loads}}"\nfile = "sum.toml"\norder = {order}'
        (course / f"{name}.lesson.toml").write_text(text)
    (course / "broken.lesson.toml").write_text('title = "t"')
    moved = Path(shutil.move(course, tmp_path / "elsewhere"))
    lesson = read_lesson(moved / "a.lesson.toml")
    assert not list(mistakes(lesson))
    assert [str(other.title) for other in course_of(lesson)] == ["b", "a"]

    monkeypatch.setattr(loader, "user_folder", lambda: moved)
    *bundled, first, second, broken = lessons()
    assert (tuple(bundled), str(first.title), second) == (bundled_lessons(), "b", lesson)
    assert isinstance(broken, BrokenLesson) and "missing key 'question'" in broken.error
    assert course_of(lesson) == [*bundled, first, second]


def test_names():
    assert [is_lesson(name) for name in ("lesson:banks", "a/B.Lesson.toml", "lesson.toml", "example:matmul")] == [
        True,
        True,
        False,
        False,
    ]
    with pytest.raises(InputError, match="did you mean 'banks'"):
        read_lesson("lesson:bank")
