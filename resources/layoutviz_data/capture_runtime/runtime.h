/* The library that `layoutviz capture` loads into the user's program. Its memory comes from mmap, never from malloc,
   so the program's blocks lie where they would without it. */
#define _GNU_SOURCE
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

#define PRIVATE __attribute__((visibility("hidden")))
#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))

/* Returns zeroed memory of which only the pages that are used cost anything, or null. */
static inline void *reserve(size_t bytes) {
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

/* heap.c: the sizes of the live blocks. `capture/frozen.py` reads this layout. */
enum { GRANULE_BITS = 4, LEAF_BITS = 16 };
struct leaf {
    struct leaf *next;
    uint64_t start;                 /* the address that its first entry stands for */
    uint64_t sizes[1 << LEAF_BITS]; /* of the block that starts in each granule, or 0 */
};
PRIVATE extern struct leaf *all_leaves;
PRIVATE uint64_t block_size(uint64_t address);

/* snapshot.c */
PRIVATE extern PER_THREAD int is_recording;
PRIVATE void note_allocation(uint64_t address, uint64_t size);
