/* Modelled memory for compiled traces: the common cases of `state/memory.py`. For all else it asks Python.

   An address is only ever used as an index into an object's modelled bytes, after a check of its bounds. So whatever
   the user's code does, it cannot reach the memory of this process. */
typedef unsigned char byte;
typedef unsigned long long word;

/* The states of a byte, as in `state/objects.py`. */
enum { UNTOUCHED, KNOWN, COPIED_UNKNOWN, NEW_FROM_CAPTURE, NEW_FROM_LIBRARY, FIRST_STALE };
/* Which unknown bytes read as zeros, as in `state/memory.py`. */
enum { NO_ZEROS, PADDING_IS_ZERO, UNTOUCHED_IS_ZERO, UNKNOWN_IS_ZERO };

/* The layouts of these structs are repeated in `tiers/compiled/layouts.py`. */
struct window {           /* onto one range of the address map */
    word start, end;      /* of that range */
    word object_address;
    word is_open;         /* the object's contents are modelled, and the fields below describe them */
    word ignores_marks;   /* they are not modelled, and it is known that they have been stored to */
    word low, span;       /* the addresses that `data` covers; all other bytes are untouched */
    byte *data, *state;
    byte *notes;          /* while a capture is made: which new bytes have been read */
    word *origins;        /* if there are any: where each copy of an unknown byte first lay, or else 0 */
    word zeros, is_zeroed;
    word fits[4];         /* at how many addresses from `low` an access of 1, 2, 4 or 8 bytes is covered */
    struct pool *pool;    /* if the object is one */
};

struct context {
    word (*ask)(word question);
    word *exchange; /* for the operands and the results of a question */
    struct window *windows;
    word *starts, window_count;
    unsigned *recent; /* the window that was last found for an address, by its hash */
    word effort, pause_at, hand_over_at; /* these and the rest are for `run.c` */
    word *log, *cursor;
    word depth;
    struct call *calls;
    word stack_limit;
    word follows_copies; /* a copy must remember where its unknown bytes come from */
};

struct place { /* one operation in the code */
    word question;
    struct window *window;           /* the one that it used last; the code tries it before it calls here */
    word invented_low, invented_span, invented_stride; /* the addresses whose values it can make up */
    word *invented;                  /* their values in turn; with a `limit`, those to draw from, or null for numbers */
    word limit, seed, object_address; /* as in `Draw` of `state/synthetic.py` */
    struct pool *pool; /* from which an allocation takes its blocks */
    word *draws;       /* how many random numbers the run has drawn */
};

enum { RECENT_BITS = 15, LARGEST_FOLLOWED_COPY = 256 };

#define INLINE static inline __attribute__((always_inline))
#define ALL_BYTES(value, size) (0x0101010101010101ull * (value) >> (64 - 8 * (size)))

static __attribute__((noinline)) struct window *search(struct context *context, struct place *place, word address) {
    unsigned *recent = &context->recent[(address >> 4) * 0x9E3779B97F4A7C15ull >> (64 - RECENT_BITS)];
    word first = *recent;
    if (address - context->windows[first].start >= context->windows[first].end - context->windows[first].start) {
        first = 0;
        for (word count = context->window_count; count > 1; count -= count / 2)
            first = context->starts[first + count / 2] <= address ? first + count / 2 : first;
    }
    *recent = first;
    return place->window = &context->windows[first];
}

/* Returns the window that has the address, or a neighbour if none has. There is always at least one. */
INLINE struct window *window_at(struct context *context, struct place *place, word address) {
    struct window *window = place->window;
    return address - window->start < window->end - window->start ? window : search(context, place, address);
}

INLINE int covers(const struct window *window, word address, word size) {
    return address - window->low < window->span && size <= window->span - (address - window->low);
}

INLINE int has_invented(const struct place *place, word address) {
    word offset = address - place->invented_low;
    return offset < place->invented_span && (place->limit || offset % place->invented_stride == 0);
}

INLINE word scramble(word number, word seed) { /* as in `state/synthetic.py` */
    number = number * 0x9E3779B97F4A7C15ull + seed;
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9ull;
    number = (number ^ number >> 27) * 0x94D049BB133111EBull;
    return number ^ number >> 31;
}

INLINE word invented(const struct place *place, word address, word size) {
    if (!place->limit) return place->invented[(address - place->invented_low) / place->invented_stride];
    word index = (long long)(address - place->object_address) >> __builtin_ctzll(size);
    word drawn = scramble(index, place->seed) % place->limit;
    return place->invented ? place->invented[drawn] : drawn;
}

/* Returns the next result of `rand` or its kin, as `state/externals.py` does. The place must have its `draws`. */
word layoutviz_draw(struct context *context, struct place *place) {
    word noise = scramble(++*place->draws, 0);
    return place->invented ? place->invented[noise % place->limit] : noise >> 33;
}

static __attribute__((noinline)) word ask(struct context *context, struct place *place, word a, word b, word c) {
    context->exchange[0] = a, context->exchange[1] = b, context->exchange[2] = c;
    context->ask(place->question);
    return context->exchange[0];
}

/* Notes the new bytes among these as read. Returns a bit for each state that is left; all stale ones share one. */
static word states_read(struct window *window, word at, word size) {
    word seen = 0;
    for (byte *state = window->state + at; size; size--, state++) {
        if (*state == NEW_FROM_CAPTURE || *state == NEW_FROM_LIBRARY) {
            byte *note = &window->notes[state - window->state];
            if (*note != NEW_FROM_CAPTURE) *note = *state;
            *state = KNOWN;
        }
        seen |= 1u << (*state < FIRST_STALE ? *state : FIRST_STALE);
    }
    return seen;
}

static __attribute__((noinline)) word read_rarely(struct context *context, struct place *place, word address, word size) {
    struct window *window = place->window;
    word value = 0, seen = 1u << UNTOUCHED, at = address - window->low;
    if (covers(window, address, size)) {
        seen = states_read(window, at, size);
        for (word index = 0; index < size; index++) value |= (word)window->data[at + index] << 8 * index;
    } else {
        int is_in_object = window->is_open && address - window->start < window->end - window->start;
        int is_partly_covered = at < window->span || at + size - 1 < window->span;
        if (!is_in_object || is_partly_covered) return ask(context, place, address, 1, 0);
    }
    word tolerated = 1u << KNOWN;
    if (window->zeros >= UNTOUCHED_IS_ZERO || (window->zeros == PADDING_IS_ZERO && seen & 1u << KNOWN))
        tolerated |= 1u << UNTOUCHED;
    int is_padded = window->zeros == PADDING_IS_ZERO && seen & 1u << COPIED_UNKNOWN && window->state[at] == KNOWN;
    if (window->zeros == UNKNOWN_IS_ZERO || is_padded) tolerated |= 1u << COPIED_UNKNOWN;
    if (!(seen & ~tolerated)) return value;
    if (seen & 1u << COPIED_UNKNOWN && !(seen >> FIRST_STALE) && window->state[at] == COPIED_UNKNOWN && window->origins) {
        word origin = window->origins[at];
        if (origin && has_invented(place, origin)) return invented(place, origin, size);
    }
    if (seen == 1u << UNTOUCHED && has_invented(place, address)) return invented(place, address, size);
    return ask(context, place, address, 1, 0);
}

INLINE word read(struct context *context, struct place *place, word address, word size) {
    struct window *window = window_at(context, place, address);
    if (covers(window, address, size)) {
        word value = 0, state = 0;
        __builtin_memcpy(&value, window->data + (address - window->low), size);
        __builtin_memcpy(&state, window->state + (address - window->low), size);
        if (state == ALL_BYTES(KNOWN, size)) return value;
        if (state == ALL_BYTES(UNTOUCHED, size)) {
            if (window->zeros >= UNTOUCHED_IS_ZERO) return value;
            if (has_invented(place, address)) return invented(place, address, size);
        }
    }
    return read_rarely(context, place, address, size);
}

INLINE void write(struct context *context, struct place *place, word address, word value, word size) {
    struct window *window = window_at(context, place, address);
    if (covers(window, address, size)) {
        word state = ALL_BYTES(KNOWN, size);
        __builtin_memcpy(window->data + (address - window->low), &value, size);
        __builtin_memcpy(window->state + (address - window->low), &state, size);
    } else {
        ask(context, place, address, value, 1);
    }
}

/* `state` and `data` are the two bytes by which a stale byte names its store. */
INLINE void mark(struct context *context, struct place *place, word address, word size, word state, word data) {
    struct window *window = window_at(context, place, address);
    if (covers(window, address, size)) {
        __builtin_memset(window->data + (address - window->low), data, size);
        __builtin_memset(window->state + (address - window->low), state, size);
    } else if (!window->ignores_marks || address - window->start >= window->end - window->start) {
        ask(context, place, address, size, 1);
    }
}

#define FOR_SIZE(size)                                                                                                 \
    word layoutviz_read##size(struct context *context, struct place *place, word address) {                            \
        return read(context, place, address, size);                                                                    \
    }                                                                                                                  \
    void layoutviz_write##size(struct context *context, struct place *place, word address, word value) {               \
        write(context, place, address, value, size);                                                                   \
    }                                                                                                                  \
    void layoutviz_mark##size(struct context *context, struct place *place, word address, word state, word data) {     \
        mark(context, place, address, size, state, data);                                                              \
    }
FOR_SIZE(1) FOR_SIZE(2) FOR_SIZE(4) FOR_SIZE(8)

void layoutviz_mark(struct context *context, struct place *place, word address, word size, word state, word data) {
    mark(context, place, address, size, state, data);
}

void layoutviz_fill(struct context *context, struct place *place, word address, word value, word size) {
    struct window *window = window_at(context, place, address);
    if (covers(window, address, size)) {
        __builtin_memset(window->data + (address - window->low), value, size);
        __builtin_memset(window->state + (address - window->low), KNOWN, size);
    } else if (size) {
        ask(context, place, address, value, size);
    }
}

/* Returns a word with a 1 in each byte in which `bytes` has a 0. */
INLINE word zero_bytes(word bytes) {
    return ~(((bytes & ALL_BYTES(0x7F, 8)) + ALL_BYTES(0x7F, 8)) | bytes) >> 7 & ALL_BYTES(1, 8);
}

/* Copies 8 or 4 bytes. Those that are untouched get the state `untouched`. */
INLINE void copy_word(struct window *target, word to, struct window *source, word from, word size, word untouched) {
    word data = 0, state = 0;
    __builtin_memcpy(&data, source->data + from, size);
    __builtin_memcpy(&state, source->state + from, size);
    state |= zero_bytes(state) * untouched;
    __builtin_memcpy(target->data + to, &data, size);
    __builtin_memcpy(target->state + to, &state, size);
}

/* Notes where the unknown bytes of a copy come from. Returns 0 if Python must do the copy. */
static __attribute__((noinline)) int copy_origins(struct window *target, word to_at, struct window *source, word from, word size) {
    if (!target->origins || size > LARGEST_FOLLOWED_COPY) return 0;
    word origins[LARGEST_FOLLOWED_COPY], from_at = from - source->low;
    for (word index = 0; index < size; index++) {
        byte state = source->state[from_at + index];
        if (state == UNTOUCHED) origins[index] = source->is_zeroed ? 0 : from + index;
        else origins[index] = state == COPIED_UNKNOWN && source->origins ? source->origins[from_at + index] : 0;
    }
    __builtin_memcpy(target->origins + to_at, origins, size * sizeof(word));
    return 1;
}

/* A copy has two places in a row: one for its target, and one for its source. */
void layoutviz_copy(struct context *context, struct place *place, word to, word from, word size) {
    struct window *target = window_at(context, place, to), *source = window_at(context, place + 1, from);
    int can_copy = covers(target, to, size) && covers(source, from, size);
    word to_at = to - target->low, from_at = from - source->low;
    if (can_copy && (context->follows_copies || source->notes)) {
        word seen = states_read(source, from_at, size);
        int has_unknown = seen >> COPIED_UNKNOWN & 1 || (seen >> UNTOUCHED & 1 && !source->is_zeroed);
        can_copy = !(context->follows_copies && has_unknown) || copy_origins(target, to_at, source, from, size);
    }
    if (!can_copy) {
        if (size) ask(context, place, to, from, size);
        return;
    }
    word untouched = source->is_zeroed ? KNOWN : COPIED_UNKNOWN;
    if (size <= 64 && size % 4 == 0 && to - from >= size) { /* most copies are of small structs */
        word done = 0;
        for (; done + 8 <= size; done += 8) copy_word(target, to_at + done, source, from_at + done, 8, untouched);
        if (done < size) copy_word(target, to_at + done, source, from_at + done, 4, untouched);
        return;
    }
    __builtin_memmove(target->data + to_at, source->data + from_at, size);
    __builtin_memmove(target->state + to_at, source->state + from_at, size);
    word end = to_at + size;
    for (; to_at + 8 <= end; to_at += 8) copy_word(target, to_at, target, to_at, 8, untouched);
    for (; to_at < end; to_at++)
        if (target->state[to_at] == UNTOUCHED) target->state[to_at] = untouched;
}

/* Returns how far into its object an address lies, or the address itself if it lies in none. */
word layoutviz_offset(struct context *context, struct place *place, word address) {
    struct window *window = window_at(context, place, address);
    return address - window->start < window->end - window->start ? address - window->object_address : address;
}
