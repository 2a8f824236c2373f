/* Replaces malloc, through the linker's --wrap. Each block ends at a page that cannot be touched, and so does a freed
   block, so that an allocation which did not grow with its rows crashes the program. */
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096, HEADER = 16 };

static size_t rounded(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }
static size_t *size_of(void *block) { return (size_t *)((char *)block - HEADER); }

void *__wrap_malloc(size_t bytes) {
    size_t usable = rounded(rounded(bytes, 16) + HEADER, PAGE);
    char *pages = mmap(0, usable + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return 0;
    mprotect(pages + usable, PAGE, PROT_NONE);
    char *block = pages + usable - rounded(bytes, 16);
    *size_of(block) = bytes;
    return memset(block, 0x5a, bytes);
}

void __wrap_free(void *block) {
    if (!block) return;
    size_t bytes = rounded(*size_of(block), 16), usable = rounded(bytes + HEADER, PAGE);
    mprotect((char *)block + bytes - usable, usable, PROT_NONE);
}

void *__wrap_calloc(size_t count, size_t size) { return memset(__wrap_malloc(count * size), 0, count * size); }

void *__wrap_realloc(void *old, size_t bytes) {
    void *block = __wrap_malloc(bytes);
    if (old) memcpy(block, old, *size_of(old) < bytes ? *size_of(old) : bytes);
    __wrap_free(old);
    return block;
}
