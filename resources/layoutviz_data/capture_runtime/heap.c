/* Stands in front of the allocator, and keeps the size of every live block. */
#include "runtime.h"
#include <dlfcn.h>

/* An address is looked up in three steps, as in a page table. That needs no lock, and neighbours share cache lines. */
enum { MIDDLE_BITS = 14, TOP_BITS = 14 };
static struct leaf **top[1 << TOP_BITS];
struct leaf *all_leaves;

/* Returns what `slot` points to. With `create` it makes that first if it is missing, and then sets `is_new`. */
static void *table_in(void **slot, size_t bytes, int create, int *is_new) {
    void *table = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (table || !create) return table;
    void *fresh = reserve(bytes);
    *is_new = fresh && __atomic_compare_exchange_n(slot, &table, fresh, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    if (*is_new) return fresh;
    if (fresh) munmap(fresh, bytes); /* another thread was quicker */
    return table;
}

static uint64_t *entry_for(uint64_t address, int create) {
    uint64_t granule = address >> GRANULE_BITS, leaf_number = granule >> LEAF_BITS;
    int is_new = 0;
    void **top_slot = (void **)&top[(leaf_number >> MIDDLE_BITS) % (1 << TOP_BITS)];
    void **middle = table_in(top_slot, sizeof(void *) << MIDDLE_BITS, create, &is_new);
    if (!middle) return NULL;
    is_new = 0;
    struct leaf *leaf = table_in(&middle[leaf_number % (1 << MIDDLE_BITS)], sizeof *leaf, create, &is_new);
    if (is_new) {
        leaf->start = leaf_number << LEAF_BITS << GRANULE_BITS;
        leaf->next = __atomic_load_n(&all_leaves, __ATOMIC_ACQUIRE);
        while (!__atomic_compare_exchange_n(&all_leaves, &leaf->next, leaf, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {}
    }
    return leaf ? &leaf->sizes[granule % (1 << LEAF_BITS)] : NULL;
}

/* Some allocators align small blocks to 8 bytes. Those are not recorded, and count as memory of unknown bounds. */
static int starts_a_granule(uint64_t address) { return address && address % (1 << GRANULE_BITS) == 0; }

uint64_t block_size(uint64_t address) {
    uint64_t *entry = starts_a_granule(address) ? entry_for(address, 0) : NULL;
    return entry ? *entry : 0;
}

static void *remember(void *block, size_t size) {
    uint64_t address = (uint64_t)block, *entry = starts_a_granule(address) ? entry_for(address, 1) : NULL;
    if (entry) *entry = size;
    if (block && size && is_recording) note_allocation(address, size);
    return block;
}

static void forget(void *block) {
    uint64_t address = (uint64_t)block, *entry = starts_a_granule(address) ? entry_for(address, 0) : NULL;
    if (entry) *entry = 0;
}

/* The function that the program would have called. */
#define REAL(name) ({ static __typeof__(name) *found; found ? found : (found = dlsym(RTLD_NEXT, #name)); })

void *malloc(size_t size) { return remember(REAL(malloc)(size), size); }
void *valloc(size_t size) { return remember(REAL(valloc)(size), size); }
void *memalign(size_t alignment, size_t size) { return remember(REAL(memalign)(alignment, size), size); }
void *aligned_alloc(size_t alignment, size_t size) { return remember(REAL(aligned_alloc)(alignment, size), size); }

void *calloc(size_t count, size_t size) {
    static PER_THREAD int is_looking_up; /* an older glibc's dlsym calls calloc, and can do without */
    if (is_looking_up) return NULL;
    is_looking_up = 1;
    __typeof__(calloc) *real = REAL(calloc);
    is_looking_up = 0;
    return remember(real(count, size), count * size);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    int error = REAL(posix_memalign)(block, alignment, size);
    if (!error) remember(*block, size);
    return error;
}

void *realloc(void *old, size_t size) {
    uint64_t old_size = block_size((uint64_t)old);
    forget(old); /* first, since another thread may get that address at once */
    void *block = REAL(realloc)(old, size);
    if (!block && size) remember(old, old_size);
    return remember(block, size);
}

static __typeof__(free) *real_free(void) { return REAL(free); }

/* Later may be too late: after a dlopen has failed, as OpenMP's runtime lets some do, dlsym itself calls free. */
__attribute__((constructor)) static void look_up_free(void) { real_free(); }

void free(void *block) {
    if (!block) return;
    forget(block);
    real_free()(block);
}
