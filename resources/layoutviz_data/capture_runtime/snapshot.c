/* Freezes a copy of the program as the chosen call begins, and another as it ends. In between it records what library
   functions give to the program. layoutviz reads all that from the frozen copies, while the program runs on. */
#include "runtime.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

/* `capture/frozen.py` reads these layouts. */
enum { MOST_POINTERS = 8, PAGE = 4096 };
enum effect { ALLOCATES, FILLS_BLOCKS, READS_TEXT, MAPS }; /* as in `capture/hooks.py` */
struct log { char *start; uint64_t used; };
struct call { uint64_t callee, result[2], pointers[MOST_POINTERS]; };
struct write { uint64_t call, address, size; }; /* its bytes follow, filled up to whole words */
struct allocation { uint64_t call, address, size; };
static struct {
    uint64_t process, copy, has_ended, arguments, addresses, frame, is_on_worker, leaves, has_overflowed;
    struct log calls, writes, allocations;
} greeting;

static const uint64_t LOG_BYTES = 1 << 30, MOST_FOLLOWED_BYTES = 4096;
static uint64_t calls_to_go;
static struct sockaddr_un listener = {AF_UNIX};
static PER_THREAD int library_depth;
PER_THREAD int is_recording;
int layoutviz_recording; /* in some thread; the wrappers of library functions test it first */

__attribute__((constructor)) static void read_orders(void) {
    const char *path = getenv("LAYOUTVIZ_CAPTURE_SOCKET"), *call = getenv("LAYOUTVIZ_CAPTURE_CALL");
    if (!path || !call) return;
    strncpy(listener.sun_path, path, sizeof listener.sun_path - 1);
    calls_to_go = strtoull(call, NULL, 10);
}

/* Frozen copies */

static void send_memory(int channel, const char *start, uint64_t size) {
    static const char zeros[PAGE];
    while (size) {
        ssize_t sent = send(channel, start, size, MSG_NOSIGNAL);
        if (sent < 0 && errno == EFAULT) { /* some page cannot be read; if it is this one, zeros stand for it */
            uint64_t rest_of_page = PAGE - (uint64_t)start % PAGE, part = size < rest_of_page ? size : rest_of_page;
            sent = send(channel, start, part, MSG_NOSIGNAL);
            if (sent < 0 && errno == EFAULT) sent = send(channel, zeros, part, MSG_NOSIGNAL);
        }
        if (sent < 0) _exit(0);
        start += sent;
        size -= sent;
    }
}

/* Answers requests for memory until layoutviz hangs up. */
static void serve(int channel) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    /* Whoever reads a pipe of the program's would otherwise wait for this copy too. */
    dup2(channel, 0);
    if (syscall(436 /* close_range */, 1, ~0u, 0))
        for (int file = 1; file < 4096; file++) close(file);
    greeting.copy = syscall(SYS_getpid);
    send_memory(0, (char *)&greeting, sizeof greeting);
    uint64_t request[2];
    while (recv(0, request, sizeof request, MSG_WAITALL) == sizeof request) send_memory(0, (char *)request[0], request[1]);
    _exit(0);
}

/* Returns whether layoutviz is still listening. */
static int freeze_a_copy(void) {
    int saved_errno = errno, channel = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int is_connected = !connect(channel, (struct sockaddr *)&listener, sizeof listener);
    greeting.process = getpid();
    greeting.leaves = (uint64_t)all_leaves;
    /* Unlike fork, this runs none of the program's handlers, and its `wait` does not see the child. */
    if (is_connected && syscall(SYS_clone, 0, 0, 0, 0, 0) == 0) serve(channel);
    close(channel);
    errno = saved_errno;
    return is_connected;
}

/* The chosen function calls these. `addresses` gives a table of the addresses of all functions and variables. */

int layoutviz_enter(void *arguments, void *(*addresses)(void), void *frame) {
    if (!__atomic_load_n(&calls_to_go, __ATOMIC_RELAXED) || __atomic_sub_fetch(&calls_to_go, 1, __ATOMIC_RELAXED))
        return 0;
    greeting.arguments = (uint64_t)arguments;
    greeting.addresses = (uint64_t)addresses();
    greeting.frame = (uint64_t)frame;
    greeting.is_on_worker = syscall(SYS_gettid) != getpid();
    if (!freeze_a_copy()) return 0;
    greeting.calls.start = reserve(LOG_BYTES);
    greeting.writes.start = reserve(LOG_BYTES);
    greeting.allocations.start = reserve(LOG_BYTES);
    return layoutviz_recording = is_recording = 1;
}

void layoutviz_leave(int is_the_chosen_call) {
    if (!is_the_chosen_call || !is_recording) return;
    layoutviz_recording = is_recording = 0;
    greeting.has_ended = 1;
    if (greeting.process == (uint64_t)getpid()) freeze_a_copy();
}

/* The call may end the program, or one of its threads may. */
__attribute__((destructor)) static void leave_at_exit(void) {
    is_recording = layoutviz_recording;
    layoutviz_leave(1);
}

/* The logs */

static void *append(struct log *log, uint64_t bytes) {
    if (!log->start || bytes > LOG_BYTES - log->used) {
        greeting.has_overflowed = 1;
        return NULL;
    }
    log->used += bytes;
    return log->start + log->used - bytes;
}

static uint64_t running_call(void) { return greeting.calls.used / sizeof(struct call); }

void note_allocation(uint64_t address, uint64_t size) {
    struct allocation *entry = append(&greeting.allocations, sizeof *entry);
    if (entry) *entry = (struct allocation){running_call(), address, size};
}

static void note_write(uint64_t address, uint64_t size) {
    struct write *entry = size ? append(&greeting.writes, sizeof *entry + (size + 7) / 8 * 8) : NULL;
    if (!entry) return;
    *entry = (struct write){running_call(), address, size};
    memcpy(entry + 1, (void *)address, size);
}

/* Returns how many of these bytes can be read. The kernel reports a bad address, where a load would crash. */
static uint64_t readable_bytes(uint64_t address, uint64_t size) {
    uint64_t page = address - address % PAGE;
    for (; page < address + size; page += PAGE) {
        long ignored_how = -1;
        if (!page || (syscall(SYS_rt_sigprocmask, ignored_how, page, NULL, 8) < 0 && errno == EFAULT)) break;
    }
    return page <= address ? 0 : page - address < size ? page - address : size;
}

/* An object such as a std::string begins with a pointer to its buffer, and then its length. Of a long buffer, this notes
   all the text if that has just been read, and else the end, where a string grows. */
static void note_buffer(const uint64_t object[2], enum effect effect) {
    uint64_t buffer = object[0], length = object[1], size = block_size(buffer);
    if (size <= MOST_FOLLOWED_BYTES) {
        note_write(buffer, size);
    } else if (effect == READS_TEXT) {
        uint64_t text = strnlen((char *)buffer, size - 1);
        note_write(buffer, (length < size && length > text ? length : text) + 1);
    } else if (length < size) {
        uint64_t skipped = length > MOST_FOLLOWED_BYTES ? length - MOST_FOLLOWED_BYTES : 0;
        note_write(buffer + skipped, length + 1 - skipped);
    }
}

/* A mapping is a block like those from `calloc`. A file's contents count as written to it. */
static void note_mapping(uint64_t address, uint64_t size, uint64_t flags) {
    if ((void *)address == MAP_FAILED) return;
    note_allocation(address, size);
    if (!(flags & MAP_ANONYMOUS)) note_write(address, readable_bytes(address, size));
}

/* Each library function's wrapper calls these two. The first returns -1 unless this call is to be recorded. */

int64_t layoutviz_before_call(void) {
    if (!is_recording || library_depth) return -1;
    library_depth++;
    return greeting.allocations.used;
}

/* `sizes` says how many bytes the callee may have written through each pointer; for `mmap` it has the length and the
   flags. What the callee allocated counts as written, as for `strdup`, unless it only `ALLOCATES`. */
void layoutviz_after_call(int64_t first_allocation, struct call *call, const uint64_t *sizes, enum effect effect) {
    if (first_allocation < 0) return;
    int saved_errno = errno;
    int fills_blocks = effect == FILLS_BLOCKS || effect == READS_TEXT;
    if (effect == MAPS) note_mapping(call->result[0], sizes[0], sizes[1]);
    for (int number = 0; effect != MAPS && number < MOST_POINTERS; number++) {
        uint64_t address = call->pointers[number], size = sizes[number] ? readable_bytes(address, sizes[number]) : 0;
        note_write(address, size);
        uint64_t object[2] = {0, 0};
        memcpy(object, (void *)address, size < sizeof object ? size : sizeof object);
        note_buffer(object, effect);
    }
    for (uint64_t at = first_allocation; fills_blocks && at < greeting.allocations.used; at += sizeof(struct allocation)) {
        struct allocation *block = (struct allocation *)(greeting.allocations.start + at);
        note_write(block->address, block_size(block->address));
    }
    struct call *entry = append(&greeting.calls, sizeof *entry);
    if (entry) *entry = *call;
    library_depth--;
    errno = saved_errno;
}
