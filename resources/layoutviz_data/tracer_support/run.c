/* Calls and pauses of compiled traces. They are here, and not in each part's own code, so that it compiles sooner.
   This file is compiled after `memory.c`, whose context it uses. */
enum { LOG_ACCESSES = 1 << 17, CALLEES = 8, MAX_CALL_DEPTH = 100000 }; /* as in `layouts.py` and `frames.py` */

struct call { word question, *callee, start; }; /* one that is running */
struct callee { word target; word (*code)(struct context *, word *); word *words; };
struct call_place { word find_callee, pause, too_deep; struct callee callees[]; }; /* three questions first */

/* Hands the log over if it is full or overdue. Returns whether the code must stop. */
__attribute__((noinline)) word layoutviz_pause(struct context *context, word *question) {
    word logged = context->cursor - context->log;
    if (logged >= LOG_ACCESSES - LOG_ACCESSES / 64 || context->effort >= context->hand_over_at)
        return context->ask(*question);
    context->pause_at = context->effort + LOG_ACCESSES - logged; /* no access takes less than 1 */
    return 0;
}

/* Asks Python for the callee's code. If there is none, Python has made the call, and left its results. */
static __attribute__((noinline)) int find(struct context *context, struct call_place *place, word target, word number) {
    word *exchange = context->exchange, first = exchange[0], second = exchange[1];
    exchange[0] = target, exchange[1] = number;
    context->ask(place->find_callee);
    if (!place->callees[number].code || place->callees[number].target != target) return 0;
    exchange[0] = first, exchange[1] = second;
    return 1;
}

INLINE word must_stop(struct context *context, struct call_place *place) {
    return __builtin_expect(context->effort >= context->pause_at, 0) && layoutviz_pause(context, &place->pause);
}

INLINE word call(struct context *context, struct call_place *place, word target, word number) {
    struct callee *callee = &place->callees[number];
    if (must_stop(context, place)) return 1;
    if (__builtin_expect(callee->code && callee->target == target, 1) || find(context, place, target, number)) {
        word depth = context->depth;
        if (__builtin_expect((word)__builtin_frame_address(0) < context->stack_limit || depth >= MAX_CALL_DEPTH, 0)) {
            context->ask(place->too_deep);
            return 1;
        }
        context->calls[depth] = (struct call){place->find_callee, callee->words, context->effort};
        context->depth = depth + 1;
        callee->code(context, callee->words);
        context->depth--;
    }
    return must_stop(context, place);
}

/* Each makes a call, whose arguments and results are in the exchange, and returns whether the code must stop. */
word layoutviz_call(struct context *context, struct call_place *place) { return call(context, place, 0, 0); }

word layoutviz_call_at(struct context *context, struct call_place *place, word target) {
    return call(context, place, target, target % 251 % CALLEES);
}
