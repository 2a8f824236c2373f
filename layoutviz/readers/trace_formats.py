"""How Valgrind's Lackey, and Dinero's traditional and extended formats, write the lines of a trace."""

from __future__ import annotations

import string
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from layoutviz.readers.line_cursors import BLANKS, LineCursors, Mask

# What a record, a line of a trace, does. An update is a load and then a store.
LOAD, STORE, UPDATE, COPY_BACK, INVALIDATE = range(5)
_NO_ACTION = -1
_DINERO_ACTIONS = (LOAD, STORE, LOAD, COPY_BACK, INVALIDATE)  # the third is a "miscellaneous" read
_DINERO_WORD = 4  # bytes
_HEX_DIGITS = string.hexdigits.encode()
_WORD_CHARACTERS = f"{string.ascii_lowercase}{string.digits}_".encode()

Numbers = NDArray[np.uint64]


class Fields(NamedTuple):
    """What follows the labels of some lines."""

    address: Numbers
    size: Numbers
    is_valid: Mask


class ScannedLines(NamedTuple):
    """The lines of a text, sorted out by one format. Lines are numbered from 0."""

    is_known: Mask  # for each line: it is a record, or a line of this format that is skipped
    is_bad: Mask  # for each line: it is neither that, nor empty, nor a comment
    # For each record; they only have a meaning if no line is bad:
    line: NDArray[np.int64]
    action: NDArray[np.int8]
    address: Numbers
    size: NDArray[np.int64]


@dataclass(frozen=True)
class TraceFormat:
    """One format. A record is a label of one character, blanks, and the fields."""

    name: str  # with its article
    actions: dict[str, int]  # by label, in lower case
    read_fields: Callable[[LineCursors], Fields]  # from just after the label
    is_skipped: Callable[[LineCursors], Mask]  # from a line's first character; instruction fetches are, for instance
    alignment: int = 1  # bytes, to which the address of an access is rounded down

    def scan(self, text: str) -> ScannedLines:
        lines = LineCursors.at_line_starts(text)
        lines.skip_all(BLANKS)
        action_of_label = np.full(256, _NO_ACTION, np.int8)
        action_of_label[[ord(label) for label in self.actions]] = list(self.actions.values())
        actions = action_of_label.take(lines.peek())
        is_labelled = (actions != _NO_ACTION) & lines.is_at(BLANKS, ahead=1)
        labelled, others = np.flatnonzero(is_labelled), np.flatnonzero(~is_labelled)

        records = lines.of_lines(labelled)
        records.positions += 1
        fields = self.read_fields(records)
        is_known = np.empty(len(actions), bool)
        is_known[labelled], is_known[others] = fields.is_valid, self.is_skipped(lines.of_lines(others))
        is_bad = ~(is_known | lines.is_at(b"\n#"))
        return ScannedLines(
            is_known, is_bad, labelled, actions.take(labelled), fields.address, fields.size.view(np.int64)
        )


def _read_hex(cursors: LineCursors, most_digits: int) -> tuple[Numbers, Mask]:
    """Reads blanks, and then a hexadecimal number that may begin with `0x`."""
    has_blanks = cursors.skip_all(BLANKS)
    cursors.skip_pair(b"0x")
    values, is_number = cursors.read_number(16, most_digits)
    return values, has_blanks & is_number


def _lackey_fields(cursors: LineCursors) -> Fields:
    """Reads ` 1000,4`, which a `#` comment may follow. The size is decimal."""
    address, has_address = _read_hex(cursors, 16)
    cursors.skip_all(BLANKS)
    has_comma = cursors.skip_one(b",")
    cursors.skip_all(BLANKS)
    size, has_size = cursors.read_number(10, 18)
    cursors.skip_all(BLANKS)
    return Fields(address, size, has_address & has_comma & has_size & cursors.is_at(b"\n#"))


def _is_skipped_by_lackey(cursors: LineCursors) -> Mask:
    """Finds Valgrind's messages, superblocks as in `SB 4000`, and instruction fetches as in `I  4000,3`."""
    is_message = cursors.is_at(b"=-*") & (cursors.peek() == cursors.peek(ahead=1))
    is_superblock = cursors.skip_pair(b"sb")
    is_fetch = ~is_superblock & cursors.is_at(b"i")
    cursors.positions += is_fetch
    has_blanks = cursors.skip_all(BLANKS)
    has_address = cursors.skip_all(_WORD_CHARACTERS)
    cursors.skip_all(BLANKS)
    is_fetch &= has_address & cursors.is_at(b",")
    return np.asarray(is_message | (has_blanks & (is_superblock | is_fetch)))


def _ends_dinero_field(cursors: LineCursors) -> Mask:
    """Dinero leaves the rest of a line, after its last field, to comments."""
    return cursors.is_at(BLANKS + b"\n#")


def _dinero_fields(cursors: LineCursors) -> Fields:
    """Reads ` 1000`. Dinero IV takes that as an aligned word."""
    address, has_address = _read_hex(cursors, 16)
    return Fields(address, np.full_like(address, _DINERO_WORD), has_address & _ends_dinero_field(cursors))


def _is_skipped_by_dinero(cursors: LineCursors) -> Mask:
    """Finds instruction fetches, as in `2 4000`."""
    return cursors.skip_one(b"2") & cursors.is_at(BLANKS)


def _extended_dinero_fields(cursors: LineCursors) -> Fields:
    """Reads ` 1000 4`. The size is hexadecimal too."""
    address, has_address = _read_hex(cursors, 16)
    size, has_size = _read_hex(cursors, 15)
    return Fields(address, size, has_address & has_size & _ends_dinero_field(cursors))


def _is_skipped_by_extended_dinero(cursors: LineCursors) -> Mask:
    """Finds instruction fetches, as in `i 4000 3`."""
    has_label = cursors.skip_one(b"i") & cursors.skip_all(BLANKS)
    cursors.skip_pair(b"0x")
    return has_label & cursors.skip_all(_HEX_DIGITS) & cursors.is_at(BLANKS)


LACKEY = TraceFormat("a Lackey", {"l": LOAD, "s": STORE, "m": UPDATE}, _lackey_fields, _is_skipped_by_lackey)
_DINERO = TraceFormat(
    "a Dinero", dict(zip("01345", _DINERO_ACTIONS, strict=True)), _dinero_fields, _is_skipped_by_dinero, _DINERO_WORD
)
_EXTENDED_DINERO = TraceFormat(
    "an extended Dinero",
    dict(zip("rwmcv", _DINERO_ACTIONS, strict=True)),
    _extended_dinero_fields,
    _is_skipped_by_extended_dinero,
)


def format_of(text: str) -> TraceFormat | None:
    """Returns the format of the first line that has one."""
    by_line = {}
    for format_ in (LACKEY, _DINERO, _EXTENDED_DINERO):  # the last wins a line that suits two, such as `i 4000 ,3`
        is_known = format_.scan(text).is_known
        if is_known.any():
            by_line[int(is_known.argmax())] = format_
    return by_line[min(by_line)] if by_line else None
