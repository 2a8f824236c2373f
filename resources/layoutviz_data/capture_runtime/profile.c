/* Shows which functions each thread is in, through a shared file that layoutviz samples. */
#include "runtime.h"
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* `capture/hottest.py` reads this layout. */
enum { MOST_THREADS = 256, DEEPEST = 254 };
struct stack { uint32_t thread, depth, functions[DEEPEST]; };
static struct board {
    uint64_t threads;
    struct stack stacks[MOST_THREADS];
    uint64_t calls[]; /* of each function */
} *board;
static PER_THREAD volatile struct stack *stack;

__attribute__((constructor)) static void open_board(void) {
    const char *path = getenv("LAYOUTVIZ_PROFILE");
    int file = path ? open(path, O_RDWR) : -1;
    if (file < 0) return;
    void *start = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    board = start == MAP_FAILED ? NULL : start;
    close(file);
}

/* Returns the depth for `layoutviz_pop` to go back to, so that an exception or a longjmp cannot upset the count. */
uint32_t layoutviz_push(uint32_t function) {
    if (!board) return 0;
    if (!stack) {
        stack = &board->stacks[__atomic_fetch_add(&board->threads, 1, __ATOMIC_RELAXED) % MOST_THREADS];
        stack->thread = syscall(SYS_gettid);
    }
    uint32_t depth = stack->depth;
    if (depth < DEEPEST) stack->functions[depth] = function;
    stack->depth = depth + 1;
    board->calls[function]++;
    return depth;
}

void layoutviz_pop(uint32_t depth) {
    if (stack) stack->depth = depth;
}
