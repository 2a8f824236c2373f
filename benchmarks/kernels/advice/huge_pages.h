/* Included before a kernel, this puts its globals and its large allocations on transparent huge pages. */
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#define HUGE_PAGE (2ul << 20)
__asm__(".pushsection .bss\n.zero 2097152\n.popsection"); /* lets a huge page cover the start of the first array */
extern char __bss_start[], _end[];

__attribute__((constructor)) static void advise_globals(void) {
    uintptr_t start = ((uintptr_t)__bss_start + 4095) & -4096ul;
    madvise((void *)start, (uintptr_t)_end - start, MADV_HUGEPAGE);
}

__attribute__((malloc)) static inline void *huge_malloc(size_t bytes) {
    if (bytes < HUGE_PAGE) return malloc(bytes);
    bytes = (bytes + HUGE_PAGE - 1) & -HUGE_PAGE;
    void *block = aligned_alloc(HUGE_PAGE, bytes);
    madvise(block, bytes, MADV_HUGEPAGE);
    return block;
}
#define malloc huge_malloc
