/* LZ77 with hash chains, on text made of random words. */
#include <stdlib.h>
#include "random.h"

enum { BYTES = 3000000, WORDS = 2000, WORD_BYTES = 8, HASHES = 1 << 15, WINDOW = 1 << 15, TRIES = 8, LONGEST = 64 };
static unsigned char words[WORDS][WORD_BYTES];
static int head[HASHES], earlier[WINDOW];

int main(void)
{
    unsigned char *text = calloc(BYTES + 2 * LONGEST, 1), *packed = malloc(3 * BYTES);
    for (int word = 0; word < WORDS; word++)
        for (int i = 0; i < WORD_BYTES; i++)
            words[word][i] = 'a' + next_random() % 16;
    for (int at = 0; at < BYTES;) {
        int word = next_random() % WORDS;
        for (int i = 0; i < 3 + word % 6; i++)
            text[at++] = words[word][i];
        text[at++] = ' ';
    }
    int written = 0;
    for (int at = 1, covered = 1; at < BYTES; at++) {
        unsigned hash = (text[at] << 10 ^ text[at + 1] << 5 ^ text[at + 2]) % HASHES;
        int candidate = earlier[at % WINDOW] = head[hash], best = 1, distance = 0;
        head[hash] = at;
        if (at < covered)
            continue;
        for (int tries = TRIES; tries && candidate && at - candidate < WINDOW; tries--) {
            int length = 0;
            while (length < LONGEST && text[candidate + length] == text[at + length])
                length++;
            if (length > best)
                best = length, distance = at - candidate;
            candidate = earlier[candidate % WINDOW];
        }
        packed[written++] = best > 1 ? best : text[at];
        if (best > 1) {
            packed[written++] = distance >> 8;
            packed[written++] = distance;
        }
        covered = at + best;
    }
    return packed[written / 2] == written;
}
