"""Where a common allocator puts blocks that are asked for one after another."""

from __future__ import annotations

from dataclasses import dataclass

from layoutviz.engine.kernel import PAGE_ALIGNMENT, Kernel
from layoutviz.ir.datalayout import align_up

MALLOC_ALIGNMENT = 16
MMAP_THRESHOLD = 128 * 1024
_DEVICE_ALIGNMENT = 256


@dataclass
class Heap:
    """Follows glibc's `malloc`, from a page boundary at offset 0.

    Small blocks lie side by side, with the next one's size field between them. A large block has pages of its own,
    and starts just after its header. On a GPU, whose allocator keeps no headers, blocks start at multiples of 256.
    """

    header: int  # the bytes before the first block
    size_field: int  # the least number of bytes between two blocks
    alignment: int
    end: int = 0  # of the last small block

    @classmethod
    def of(cls, kernel: Kernel) -> Heap:
        if kernel.launch:
            return cls(0, 0, _DEVICE_ALIGNMENT)
        word = kernel.address_bits // 8
        return cls(2 * word, word, MALLOC_ALIGNMENT)

    def is_large(self, size: int) -> bool:
        return align_up(size + self.size_field, self.alignment) >= MMAP_THRESHOLD

    def offset_in_pages(self, align: int) -> int:
        """How far into its own pages a large block starts."""
        return align_up(self.header, max(align, self.alignment))

    def take_small(self, size: int, align: int, below: int = 0) -> int:
        """The offset of the next small block's pointer, which has `below` of the block's bytes before it."""
        start = max(self.end + self.size_field, self.header)
        offset = align_up(start + below, max(align, self.alignment))
        self.end = offset - below + max(size, 3 * self.size_field, 1)
        return offset

    def page_offset_of_next(self, size: int, align: int) -> int:
        """Takes a block of either kind, and returns the low 12 bits of its address."""
        offset = self.offset_in_pages(align) if self.is_large(size) else self.take_small(size, align)
        return offset % PAGE_ALIGNMENT
