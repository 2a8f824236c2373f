"""The reader, which scans all lines at once, against a plain one; and the spool that keeps what it has read."""

import random
from collections import Counter

import pytest

from layoutviz.engine.progress import no_checkpoint
from layoutviz.errors import InputError
from layoutviz.readers import recorded
from layoutviz.readers.recorded import Recording, looks_like_trace
from layoutviz.study.inputs import chunk_spool
from layoutviz.study.inputs.recorded import RecordedTrace
from support.plain_traces import format_of, read_plainly


def random_line(rng, labels):
    def blanks(least=1):
        return "".join(rng.choices(" \t", k=rng.choice([least, least, least, 2, 40])))

    def digits(alphabet, most):
        return "".join(rng.choices(alphabet, k=rng.choice(most)))

    label = rng.choice(labels.split())
    line = blanks(0) + label + blanks() + rng.choice(["", "", "0x"]) + digits("0123456789abcdef", [1, 8, 10, 16])
    if "l" in labels:
        size = rng.choice(["", "0" * 15]) + digits("0012489", [1, 2, 3])
        line += blanks(0) + "," + blanks(0) + size + rng.choice(["", "", blanks(), " # é", "#"])
    else:
        if "r" in labels:
            line += blanks() + rng.choice(["", "0x", "0" * 12]) + digits("00148af", [1, 2, 3])
        line += rng.choice(["", "", blanks(), " a note", "# é"])
    line = rng.choices([line, blanks(0), blanks(0) + "# l 10,4"], [10, 1, 1])[0]
    return rng.choice([line, line.upper()])


def damaged(rng, line):
    at = rng.randint(0, len(line))
    piece = rng.choice(["", "", "0x", "sb", "9" * 9, "f" * 30, *"019fgxilsmr2, \t#=-*_é\0\f\N{KELVIN SIGN}"])
    return line[:at] + piece + line[at + rng.choice([0, 0, 1, 1, 8, 99]) :]


def read(path):
    events = []
    try:
        for block in Recording(path.name, path).blocks():
            kinds = ["store" if is_store else "load" for is_store in block.is_store]
            in_block = list(zip(kinds, block.address.view("u8").tolist(), block.size.tolist(), strict=True))
            for order in reversed(block.orders):
                in_block.insert(order.after + 1, ("invalidate" if order.invalidates else "copy back", order.address))
            events += in_block
    except InputError as error:
        return error.line, error.cause
    return events


LABELS = ["l l s s m i i sb == -- **", "0 1 2 3 4 5", "r w m i c v"]


@pytest.mark.parametrize("labels", LABELS)
def test_a_damaged_line_is_read_or_refused_as_by_the_plain_reader(tmp_path, labels):
    rng, path, outcomes = random.Random(labels), tmp_path / "a.trace", Counter()
    for _ in range(120):
        lines = [random_line(rng, labels) for _ in range(rng.randint(1, 4))]
        at = rng.randrange(len(lines))
        lines[at] = damaged(rng, lines[at])
        path.write_text(text := "\n".join(lines) + "\n", "utf-8")
        expected = read_plainly(text)
        assert read(path) == expected, text
        assert looks_like_trace(lines[at]) == bool(format_of([lines[at]]))
        outcomes[type(expected)] += 1
    assert min(outcomes[list], outcomes[tuple]) > 15


@pytest.mark.parametrize("labels", LABELS)
def test_lines_are_counted_across_blocks(tmp_path, monkeypatch, labels):
    monkeypatch.setattr(recorded, "_BLOCK_BYTES", 5000)
    rng, path = random.Random(labels), tmp_path / "a.trace"
    text = "\n".join(random_line(rng, labels) for _ in range(1000))
    assert len(read_plainly(text)) > 300
    for ending in ("", "\n", "\n?", "\nm 10,268435457", "\nm 10 10000001\n"):
        path.write_text(text + ending, "utf-8")
        assert read(path) == read_plainly(text + ending)


@pytest.mark.parametrize("share_of_disk", [0.25, 0])
def test_a_long_trace_is_kept_in_a_file_or_else_read_again(tmp_path, monkeypatch, share_of_disk):
    def contents(trace):
        columns = ("address", "size", "is_store", "site")
        return [([getattr(chunk, name).tolist() for name in columns], chunk.flushes) for chunk in trace.chunks()]

    monkeypatch.setattr(recorded, "_BLOCK_BYTES", 5000)
    monkeypatch.setattr("layoutviz.engine.streams.chunk.CHUNK_ACCESSES", 100)
    rng, path = random.Random(1), tmp_path / "a.xdin"
    path.write_text("\n".join(random_line(rng, LABELS[2]) for _ in range(2000)), "utf-8")
    in_memory = contents(RecordedTrace(Recording(path.name, path), no_checkpoint))
    assert len(in_memory) > 5

    monkeypatch.setattr(chunk_spool, "_ACCESSES_IN_MEMORY", 200)
    monkeypatch.setattr(chunk_spool, "_SHARE_OF_FREE_SPACE", share_of_disk)
    trace = RecordedTrace(Recording(path.name, path), no_checkpoint)
    if share_of_disk:
        path.unlink()
    assert contents(trace) == contents(trace) == in_memory
