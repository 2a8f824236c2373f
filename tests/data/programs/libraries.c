/* Each store to `table` depends on what some library function gave. The program lists those stores' addresses. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static volatile char table[1 << 16];
static __thread unsigned offset = 5;
#define STORE(index) do { volatile char *at = &table[(unsigned)(index) % sizeof table]; *at = 1; printf("at %p\n", (void *)at); } while (0)

struct step { unsigned (*apply)(unsigned); };
static unsigned twice(unsigned value) { return 2 * value; }
static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

void visit(const struct step *step, int rounds) {
    int number, *numbers = NULL;
    unsigned char block[600];
    char text[32];
    for (int round = 0; round < rounds && scanf("%d", &number) == 1; round++) {
        numbers = realloc(numbers, (round + 1) * 40 * sizeof *numbers);
        numbers[round] = rand() % 1000 + number;
        STORE(numbers[round / 2]);
    }
    qsort(numbers, rounds, sizeof *numbers, compare);
    STORE(numbers[1]);
    if (fread(block, 1, sizeof block, stdin) == sizeof block) STORE(block[599] * 100 + block[300]);
    snprintf(text, sizeof text, "%d", getpid());
    char *copy = strdup(text);
    STORE(atoi(copy) + strlen(copy));
    int *zeros = calloc(1000, sizeof *zeros), *aligned;
    if (posix_memalign((void **)&aligned, 64, 4000)) abort();
    aligned[number % 1000] = step->apply(offset);
    STORE(zeros[number % 1000] + aligned[number % 1000]);
    STORE((size_t)aligned >> 6);
    STORE(clock());
    free(copy), free(zeros), free(aligned), free(numbers);
}

int main(int argc, char **argv) {
    struct step step = {argc ? twice : NULL};
    srand(getpid());
    offset += argc;
    visit(&step, 8);
}
