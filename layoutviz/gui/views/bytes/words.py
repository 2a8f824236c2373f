"""What the Bytes view says of an element and of a byte."""

from __future__ import annotations

from layoutviz.gui.drawing.pair_figure import Spot
from layoutviz.ir.records import Piece, piece_at
from layoutviz.study.views.bytes.byte_map import ByteSide, Part
from layoutviz.study.views.bytes.byte_rows import LineRow
from layoutviz.study.views.bytes.byte_usage import Usage
from layoutviz.units import listed


def percent(share: float) -> str:
    """Only all is 100%, and only nothing 0%."""
    return f"{100 * min(max(share, 0.001), 0.999) if 0 < share < 1 else 100 * share:.1f}".removesuffix(".0") + "%"


def about_element(part: Part) -> str:
    record = part.element
    holes = f", {record.hole_bytes:,} B of it holes" if record.hole_bytes else ""
    return f"{record.name}: {record.size:,} B{holes}"


def accesses_of(side: ByteSide, word: int) -> list[str]:
    return list(dict.fromkeys(label for bit, label in side.labels.items() if bit & word))


def _with_use(side: ByteSide, text: str, usage: Usage, low: int, high: int) -> Spot:
    reads, writes = usage.between(low, high)
    users = listed(accesses_of(side, reads | writes), 3) if reads | writes else ""
    verbs = " and ".join(["read"] * bool(reads) + ["written"] * bool(writes))
    return Spot(f"{text}; " + (f"{verbs} by {users}" if verbs else "not used"), side.bits.selection(reads | writes))


def _about_piece(subject: str, piece: Piece) -> str:
    place = f"{piece.end - piece.start:,} B at offset {piece.start:,}"
    if piece.kind == "field":
        return f"{subject}{piece.path}: {piece.type}, {place}"
    return f"{'a hole' if piece.kind == 'hole' else piece.kind} in {subject}{piece.path}: {place}"


def element_spot(side: ByteSide, part: Part, piece: Piece) -> Spot:
    return _with_use(side, _about_piece(part.name, piece), part.usage, piece.start, piece.end)


def line_spot(side: ByteSide, row: LineRow, byte: int, size: int, unit: str) -> Spot:
    text, low, high = f"byte {byte} of the {unit} at {row.address % (1 << 64):#x}", byte, byte + 1
    if tenant := next((own for own in row.tenants if own.low <= byte < own.high), None):
        if tenant.element is None:
            text += f": in {tenant.name}"
        else:
            index, within = divmod(byte - tenant.base, tenant.element.size)
            (name, is_padding), piece = tenant.subscripted(index), piece_at(tenant.element, within)
            low, high = byte - within + piece.start, byte - within + piece.end
            text += ": " + (_about_piece(name, piece) if tenant.element.members else name) + " (padding)" * is_padding
    if row.usage is None:
        return Spot(f"{text}; the {unit} is not fetched")
    found = _with_use(side, text, row.usage, low, high)
    return found._replace(text=f"{found.text}. This fetch uses {row.used:,} of {size:,} B")
