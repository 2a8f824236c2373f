/* Counts keys in a hash table with open addressing. */
#include <stdlib.h>
#include "random.h"

enum { SLOTS = 1 << 19, KEYS = 350000, UPDATES = 10000000 };
struct slot { unsigned key, count; };

int main(void)
{
    struct slot *table = calloc(SLOTS, sizeof *table);
    for (int i = 0; i < UPDATES; i++) {
        unsigned key = 1 + next_random() % KEYS, hash = key * 2654435761u;
        unsigned at = (hash ^ hash >> 15) * 2246822519u >> 13;
        while (table[at].key && table[at].key != key)
            at = (at + 1) % SLOTS;
        table[at].key = key;
        table[at].count++;
    }
    return table[7].count == 1000;
}
