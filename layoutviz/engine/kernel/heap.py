"""Where a common allocator puts blocks that are asked for one after another."""

from __future__ import annotations

from dataclasses import dataclass

from layoutviz.engine.kernel.kernel import PAGE_ALIGNMENT, Kernel
from layoutviz.ir.datalayout import align_up

MALLOC_ALIGNMENT = 16
PACKED_BELOW = 1024
MMAP_THRESHOLD = 128 * 1024
_DEVICE_ALIGNMENT = 256
_FIRST_BLOCK = 0x2C0  # allocators keep their own tables before it


@dataclass
class Heap:
    """Hands out offsets from a page boundary.

    Blocks under 1 KiB are packed, as by allocators with size classes such as jemalloc. From there on it follows glibc:
    blocks lie side by side with a size field between them, and a large block has pages of its own and starts just
    after its header. A GPU's allocator keeps no headers, and starts each block at a multiple of 256.
    """

    header: int  # the bytes before a large block
    size_field: int  # before each other block that is not packed
    alignment: int
    packed_below: int = PACKED_BELOW
    end: int = _FIRST_BLOCK  # of the last small block

    @classmethod
    def of(cls, kernel: Kernel) -> Heap:
        if kernel.launch:
            return cls(0, 0, _DEVICE_ALIGNMENT, end=0)
        word = kernel.address_bits // 8
        return cls(2 * word, word, MALLOC_ALIGNMENT)

    def is_large(self, size: int) -> bool:
        return align_up(size + self.size_field, self.alignment) >= MMAP_THRESHOLD

    def offset_in_pages(self, align: int) -> int:
        """How far into its own pages a large block starts."""
        return align_up(self.header, max(align, self.alignment))

    def take_small(self, size: int, align: int, below: int = 0) -> int:
        """The offset of the next small block's pointer, which has `below` of the block's bytes before it."""
        size_field = 0 if size < self.packed_below else self.size_field
        offset = align_up(self.end + size_field + below, max(align, self.alignment))
        self.end = offset - below + max(size, 3 * size_field, 1)
        return offset

    def page_offset_of_next(self, size: int, align: int) -> int:
        """Takes a block of either kind, and returns the low 12 bits of its address."""
        offset = self.offset_in_pages(align) if self.is_large(size) else self.take_small(size, align)
        return offset % PAGE_ALIGNMENT
