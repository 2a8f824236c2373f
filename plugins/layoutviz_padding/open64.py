"""The two padding rules of Open64's loop-nest optimiser, with their quirks. Extents are fastest-varying first."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

LARGEST_ARRAY = (1 << 31) - 1  # Open64 computes in 32 bits


def _shortfall(size: int, period: int) -> int:
    """Returns the bytes that take `size` clear of a positive multiple of `period`, if it is within 5% of one."""
    nearest, margin = (size + period // 2) // period * period, period // 20
    return nearest + margin - size if nearest and abs(size - nearest) < margin else 0


def _preferred(extents: list[int], level: int, element: int) -> int:
    """Returns the axis to pad: the last that spans whole KiB, or else the longest that is 30% longer than `level`."""
    aligned = [axis for axis in range(level + 1) if extents[axis] * element % 1024 == 0]
    longer = [axis for axis in range(level) if extents[axis] > 130 * extents[level] // 100]
    return aligned[-1] if aligned else max(longer, key=lambda axis: (extents[axis], axis), default=level)


def pad_extents(element: int, declared: Sequence[int], override: int | None) -> tuple[list[int], list[str]]:
    """Applies the intra-array rule. Returns the new extents, and in words what fired."""
    extents, fired = list(declared), []
    for level in range(len(extents) - 1):
        stride = element * prod(extents[: level + 1])
        period = next((period for period in (2048, 1024) if stride >= period and _shortfall(stride, period)), None)
        if period is None:
            continue
        wanted, before = _shortfall(stride, period) // element, sum(extents)
        for attempt in range(level, -1, -1):
            is_near_power = attempt < level and (extents[attempt] & ~1).bit_count() <= 1
            axis = attempt if is_near_power or not level else _preferred(extents, level, element)
            share = max(wanted // (prod(extents[: level + 1]) // extents[axis]), 1)
            if not level:
                request = wanted
            elif attempt == level:
                request = share + 1
            else:
                request = share if is_near_power else 0
            if 100 * request < 11 * declared[axis]:
                extents[axis] += override or request + 1
        outcome = "" if sum(extents) > before else ", but each pad would pass its limit of 11% more memory"
        fired.append(f"a stride of {stride:,} bytes is within {period // 20} bytes of a multiple of {period}{outcome}")
    return extents, fired


def pad_size(size: int, x86_rule: bool) -> tuple[int, list[str]]:
    """Applies the inter-array rule. Returns the new size in bytes, and in words what fired."""
    large = _shortfall(size, 262_144)
    small = _shortfall(size + large, 16_384)
    total = size + 2 * large + small  # Open64 counts the first gap twice
    fired = [
        f"a size of {size:,} bytes is within {period // 20:,} bytes of a multiple of {period:,}"
        for period, gap in ((262_144, large), (16_384, small))
        if gap
    ]
    if x86_rule and total >= 4096 and total.bit_count() == 1:
        return total + 64, [*fired, f"on x86-64 a size of {total:,} bytes, a power of two, gets 64 bytes more"]
    return total, fired
