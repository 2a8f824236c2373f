/* Short loops, each limited by one thing that the model of time needs to know; `calibration.py` times them.
   All take the same arguments: a number of rounds, some memory, and up to three numbers of their own. */
typedef long long number;
typedef unsigned long long word;

#define PROBE(name) void name(number rounds, char *memory, number a, number b, number c)
#define EIGHT(step) step(0) step(1) step(2) step(3) step(4) step(5) step(6) step(7)
#define WORDS ((volatile word *)memory)
#define FLOATS ((volatile double *)memory)

/* 16 steps in a round, each of which waits one cycle for the one before. */
PROBE(integer_chain) {
    word value = a;
#define STEP(k) value = (value ^ b) + c;
    while (rounds--) { EIGHT(STEP) }
#undef STEP
    WORDS[0] = value;
}

/* 8 dependent additions. */
PROBE(float_chain) {
    double value = a;
#define STEP(k) value += b;
    while (rounds--) { EIGHT(STEP) }
#undef STEP
    FLOATS[0] = value;
}

/* 8 independent divisions. */
PROBE(divisions) {
#define STEP(k) FLOATS[8 + k] = a / FLOATS[k];
    for (int k = 0; k < 8; k++) FLOATS[k] = b;
    while (rounds--) { EIGHT(STEP) }
#undef STEP
}

/* 8 loads of a float. */
PROBE(loads) {
#define STEP(k) (void)FLOATS[9 * k];
    while (rounds--) { EIGHT(STEP) }
#undef STEP
}

/* 8 stores of a float. */
PROBE(stores) {
#define STEP(k) FLOATS[9 * k] = a;
    while (rounds--) { EIGHT(STEP) }
#undef STEP
}

/* A branch that goes either way at random if `a` is 1, and always one way if it is 0. */
PROBE(branches) {
    for (word state = 1; rounds--;) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        if (state >> 63 & a) WORDS[0] = state;
    }
}

/* Loads a word from each of `a` rows that lie `b` bytes apart. Each round takes the next of `c` columns. */
PROBE(load_columns) {
    for (number column = 0; rounds--; column = column + 1 < c ? column + 1 : 0)
#pragma clang loop unroll_count(4)
        for (number row = 0; row < a; row++) (void)*(volatile word *)(memory + row * b + column * 8);
}

PROBE(store_columns) {
    for (number column = 0; rounds--; column = column + 1 < c ? column + 1 : 0)
#pragma clang loop unroll_count(4)
        for (number row = 0; row < a; row++) *(volatile word *)(memory + row * b + column * 8) = row;
}

/* Copies `a` words to a place `b` bytes further on. */
PROBE(copy_words) {
    while (rounds--)
#pragma clang loop unroll_count(4)
        for (number word_at = 0; word_at < a; word_at++) *(volatile word *)(memory + b + 8 * word_at) = WORDS[word_at];
}

/* A load from any of `a` lines of `b` bytes, at random. No load waits for another. */
PROBE(scattered_loads) {
    word state = WORDS[0];
    while (rounds--) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        (void)*(volatile word *)(memory + ((state >> 32) * a >> 32) * b);
    }
    WORDS[0] = state;
}

/* A load whose result is the offset of the next. The word at offset 8 says where to go on. */
PROBE(chase) {
    word offset = WORDS[1];
    while (rounds--) offset = *(word *)(memory + offset);
    WORDS[1] = offset;
}
