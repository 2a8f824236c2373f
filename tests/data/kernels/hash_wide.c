// An open-addressing table hashed with 128-bit products, and a modular power that picks a shard.
#include <stdint.h>
typedef unsigned __int128 u128;
struct slot { uint64_t key; uint32_t count; uint16_t probes; };

static uint64_t fold(uint64_t a, uint64_t b) {
  u128 product = (u128)a * b;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}
#define PRIME ((1ull << 61) - 1)
static uint64_t reduce(u128 v) {
  uint64_t r = (uint64_t)(v & PRIME) + (uint64_t)(v >> 61);
  return r >= PRIME ? r - PRIME : r;
}
static uint64_t power(uint64_t base, unsigned exponent) {
  uint64_t result = 1;
  for (; exponent; exponent >>= 1, base = reduce((u128)base * base))
    if (exponent & 1) result = reduce((u128)result * base);
  return result;
}

int dedupe(int n, const uint64_t *ids, uint64_t capacity, struct slot *table, int *shards) {
  for (uint64_t i = 0; i < capacity; i++) table[i] = (struct slot){0};
  int distinct = 0;
  for (int i = 0; i < n; i++) {
    uint64_t hash = fold(ids[i] ^ 0xd6e8feb86659fd93, 0x9e3779b97f4a7c15), sum;
    uint64_t at = (u128)hash * capacity >> 64;
    uint16_t probes = 0;
    for (; table[at].key && table[at].key != ids[i]; probes++)
      if (++at == capacity) at = 0;
    if (table[at].count++) continue;
    table[at].key = ids[i];
    table[at].probes = probes;
    int carry = __builtin_add_overflow(hash, ids[i], &sum);
    shards[power(sum % PRIME, 11) % 37 * 2 + carry]++;
    distinct++;
  }
  return distinct;
}
