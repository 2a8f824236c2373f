/* `take` and `give_back` of `state/pools.py`, for compiled traces. Each returns 0 if Python must do it instead.
   This file is compiled after `memory.c`, whose structs it uses. */
enum { UNIT = 16, PACKED_BELOW = 1024, IN_USE = 1u << 31 };

struct pool { /* sizes and offsets are in units */
    word address, used, room, blocks, size_fields, is_spread;
    unsigned *tags;
    word first_freed[PACKED_BELOW / UNIT + 1]; /* by size */
};

word layoutviz_allocate(struct context *context, struct place *place, word size, word is_zeroed) {
    struct pool *pool = place->pool;
    if (!pool || size >= PACKED_BELOW) return 0;
    word units = size ? (size + UNIT - 1) / UNIT : 1, freed = pool->first_freed[units];
    word first = freed ? freed : pool->used, address = pool->address + first * UNIT;
    word size_field = (size < 24 ? 2 : (size + 8 + UNIT - 1) / UNIT) - units;
    struct window *window = window_at(context, place, address);
    if (first + units + 1 > pool->room || window->pool != pool || !covers(window, address, size)) return 0;
    if (freed) {
        pool->first_freed[units] = pool->tags[first];
    } else {
        pool->used += pool->is_spread ? units + size_field : units;
        pool->size_fields += size_field;
        pool->blocks++;
    }
    pool->tags[first] = IN_USE | units;
    __builtin_memset(window->data + (address - window->low), 0, size);
    __builtin_memset(window->state + (address - window->low), is_zeroed ? KNOWN : UNTOUCHED, size);
    return address;
}

word layoutviz_free(struct context *context, struct place *place, word address) {
    struct window *window = window_at(context, place, address);
    struct pool *pool = window->pool;
    if (!pool || !covers(window, address, 1)) return 0;
    word first = (address - pool->address) / UNIT;
    if (address == pool->address + first * UNIT && first < pool->used && pool->tags[first] & IN_USE) {
        word *head = &pool->first_freed[pool->tags[first] - IN_USE];
        pool->tags[first] = *head;
        *head = first;
    }
    return 1;
}
