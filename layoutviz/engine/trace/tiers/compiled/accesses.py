"""Writes the IR that logs an access, and that reads, writes and marks modelled memory."""

from __future__ import annotations

from layoutviz.engine.trace.plan.plan import Op, Register
from layoutviz.engine.trace.state.objects import KNOWN, stale_bytes
from layoutviz.engine.trace.state.run_state import Known
from layoutviz.engine.trace.tiers.compiled.builder import SUPPORTED_SIZES, Builder
from layoutviz.engine.trace.tiers.compiled.layouts import LOG_COLUMN_WORDS, Context, Place, Window
from layoutviz.engine.trace.tiers.compiled.parts import Part

_MOST_QUICK_WAYS = 100  # in one part; each saves a call, but takes time to compile


class AccessWriter(Builder):
    """Translates the operations on memory. `cursor` names the log's, or is "" if it must be loaded anew."""

    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self.cursor = ""
        uses = sum(op.kind in ("read", "write") for node in part.nodes for op in node.ops)
        self._has_quick_ways = uses <= _MOST_QUICK_WAYS

    def log(self, op: Op) -> None:
        """Counts an access and writes it at the cursor, which moves on unless the survey knows of that reach."""
        address, size, active = self.word(op.args[0]), self.word(op.args[1]), self.get(op.args[2])
        site, known = op.detail, op.detail * len(Known)
        cursor = self.cursor or self.load("%context", Context.CURSOR, "ptr")
        for column, value in enumerate((address, size, str(site))):
            self.store(cursor, column * LOG_COLUMN_WORDS, value)
        self.increase("%known", known + Known.COUNT, self.resized(active, 1, 64))
        is_kept = active
        if fixed_size := self.routine.constants.get(op.args[1]):
            self.code.widest[site] = max(self.code.widest.get(site, 0), fixed_size)
            offset = self.new(f"sub i64 {address}, {self.load('%known', known + Known.LOW)}")
            is_new = self.new(f"icmp uge i64 {offset}, {self.load('%known', known + Known.FITS)}")
            is_kept = self.new(f"and i1 {active}, {is_new}")
        self.cursor = self.at(cursor, self.resized(is_kept, 1, 64))
        self.store("%context", Context.CURSOR, self.cursor, "ptr")

    def mark(self, op: Op) -> None:
        after, address = self._begin_if_active(op.args[2]), self.word(op.args[0])
        if (size := self.routine.constants.get(op.args[1])) in SUPPORTED_SIZES:
            self.support(f"layoutviz_mark{size}", self.place(op), address, *stale_bytes(op.detail))
        else:
            self.support("layoutviz_mark", self.place(op), address, self.word(op.args[1]), *stale_bytes(op.detail))
        self.end_if(after)

    def read(self, op: Op, size: int) -> None:
        after, place, address = self._begin_if_active(op.args[1]), self.place(op), self.word(op.args[0])
        (out,), type_ = op.outs, f"i{8 * size}"
        if self._has_quick_ways:
            slow, data, state = self._covered_bytes(place, address, size)
            self.set(
                out, self.resized(self.new(f"load {type_}, ptr {data}, align 1"), 8 * size, self.routine.widths[out])
            )
            states = self.new(f"load {type_}, ptr {state}, align 1")
            self.leave_if(self.new(f"icmp ne {type_} {states}, {_all_known(size)}"), slow)
            self.add(f"br label %{after}", f"{slow}:")
        self.set(out, self.resized(self.support(f"layoutviz_read{size}", place, address), 64, self.routine.widths[out]))
        self.end_if(after)

    def write(self, op: Op, size: int) -> None:
        after, place = self._begin_if_active(op.args[2]), self.place(op)
        address, value, type_ = self.word(op.args[0]), self.word(op.args[1]), f"i{8 * size}"
        if self._has_quick_ways:
            slow, data, state = self._covered_bytes(place, address, size)
            self.add(f"store {type_} {self.resized(value, 64, 8 * size)}, ptr {data}, align 1")
            self.add(f"store {type_} {_all_known(size)}, ptr {state}, align 1", f"br label %{after}", f"{slow}:")
        self.support(f"layoutviz_write{size}", place, address, value)
        self.end_if(after)

    def _begin_if_active(self, active: Register) -> str:
        return self.new_label() if self.routine.constants.get(active) else self.begin_if(self.get(active))

    def _covered_bytes(self, place: int, address: str, size: int) -> tuple[str, str, str]:
        """Goes to a new label unless the place's last window covers the bytes. Returns it, their data and state."""
        slow, window = self.new_label(), self.load("%words", place + Place.WINDOW, "ptr")
        offset = self.new(f"sub i64 {address}, {self.load(window, Window.LOW)}")
        fits = self.load(window, Window.FITS_1 + SUPPORTED_SIZES.index(size))
        self.leave_if(self.new(f"icmp uge i64 {offset}, {fits}"), slow)
        data, state = (
            self.new(f"getelementptr i8, ptr {self.load(window, column, 'ptr')}, i64 {offset}")
            for column in (Window.DATA, Window.STATE)
        )
        return slow, data, state


def _all_known(size: int) -> int:
    return int.from_bytes(bytes([KNOWN]) * size)
