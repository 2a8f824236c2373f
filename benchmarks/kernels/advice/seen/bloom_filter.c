/* Keys are looked up in a Bloom filter of 128 MiB. */
#include "../driver.h"

#define WORDS (1 << 24)
static uint64_t bits[WORDS];
static long found;

long count_members(long keys) {
    long members = 0;
    for (long key = 1; key <= keys; key++) {
        uint64_t hash = key * 0x9e3779b97f4a7c15u;
        hash = (hash ^ hash >> 31) * 0xbf58476d1ce4e5b9u;
        members += bits[hash >> 40] >> (hash & 63) & bits[hash >> 12 & (WORDS - 1)] >> (hash >> 6 & 63) & 1;
    }
    return members;
}

void setup(void) {
    for (int i = 0; i < WORDS; i++) bits[i] = i * 0xd6e8feb86659fd93u;
}

void run(void) { found = count_members(600000); }

void checksum(void) { fold(found); }
