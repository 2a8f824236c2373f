"""The structs that compiled code shares with Python. Every field is a word of 64 bits."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum, auto
from itertools import accumulate


class _Fields(IntEnum):
    """Numbers a struct's fields from 0."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return count


class Context(_Fields):
    """What one run shares among all its code. `memory.c` knows all but the last three."""

    ASK = auto()
    EXCHANGE = auto()
    WINDOWS = auto()
    STARTS = auto()
    WINDOW_COUNT = auto()
    RECENT = auto()
    EFFORT = auto()  # in the interpreter's unit
    PAUSE_AT = auto()  # the effort at which the log may be full
    HAND_OVER_AT = auto()  # the effort at which to hand the log over, even if it is not
    LOG = auto()  # its columns, `LOG_COLUMN_WORDS` apart, hold addresses, sizes and sites
    CURSOR = auto()  # where the next address goes
    DEPTH = auto()  # of the compiled calls
    CALLS = auto()  # a `Call` for each
    STACK_LIMIT = auto()  # the lowest address that the machine's own stack may reach
    FOLLOWS_COPIES = auto()
    LOOK_EVERY = auto()  # the effort between two looks of a loop's watchdog
    MUST_LEAVE = auto()  # a compiled loop is to give way to the interpreter, at its header
    KNOWN_REACH = auto()  # the run's


class Window(_Fields):
    """`struct window` in `memory.c`."""

    START = auto()
    END = auto()
    OBJECT_ADDRESS = auto()
    IS_OPEN = auto()
    IGNORES_MARKS = auto()
    LOW = auto()
    SPAN = auto()
    DATA = auto()
    STATE = auto()
    NOTES = auto()
    ORIGINS = auto()
    ZEROS = auto()
    IS_ZEROED = auto()
    FITS_1 = auto()
    FITS_2 = auto()
    FITS_4 = auto()
    FITS_8 = auto()
    POOL = auto()


class Place(_Fields):
    """`struct place` in `memory.c`."""

    QUESTION = auto()
    WINDOW = auto()
    INVENTED_LOW = auto()
    INVENTED_SPAN = auto()
    INVENTED_STRIDE = auto()
    INVENTED = auto()
    LIMIT = auto()
    SEED = auto()
    OBJECT_ADDRESS = auto()
    POOL = auto()
    DRAWS = auto()


class Call(_Fields):
    """One running call."""

    QUESTION = auto()  # of the call's node
    CALLEE = auto()  # the address of the callee's words
    START = auto()  # the effort at its entry


class Callee(_Fields):
    """A function that a call has reached before. A call through a pointer remembers `CALLEES` of them."""

    TARGET = auto()  # its address in the model
    CODE = auto()  # 0 if there is none
    WORDS = auto()


class Range(_Fields):
    """The extremes that a check has seen, each with the value that had it; for a pointer, the extremes are offsets."""

    LOWEST = auto()
    AT_LOWEST = auto()
    HIGHEST = auto()
    AT_HIGHEST = auto()


RECENT_WINDOWS = 1 << 15  # as in `memory.c`
CALLEES = 8  # as in `run.c`
CALL_QUESTIONS = 3  # which come before a call's callees
LOG_ACCESSES = 1 << 17
ACCESSES_BETWEEN_PAUSES = 1000  # at most
LOG_COLUMN_WORDS = LOG_ACCESSES + ACCESSES_BETWEEN_PAUSES + 1
CACHED_DEPTHS = 64  # of a function's recursion, for which the addresses of its stack slots are kept
EXCHANGE_WORDS = 1 << 17


def word_offsets(widths: Iterable[int]) -> list[int]:
    """Returns where values of these widths in bits lie, end to end in whole words, and then where they end."""
    return list(accumulate((-(-bits // 64) for bits in widths), initial=0))
