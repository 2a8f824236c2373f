// Walks from one pointer to another, and looks a setting up in the environment.
#include <stdlib.h>
#include <string.h>

struct Body {
    char tag;
    double cold[5];
    float mass;
};

double cells[128 * 128], neighbour[128];

void columns(double *begin, double *end) {
    for (int column = 0; column < 128; column++)
        for (double *cell = begin + column; cell < end; cell += 128) *cell += 1;
}

float total(struct Body *begin, struct Body *end) {
    float sum = 0;
    for (; begin != end; begin++) sum += begin->mass;
    return sum;
}

int setting(int *table) { return table[strlen(getenv("PATH")) % 8]; }

int main(int count, char **words) {
    struct Body *bodies = calloc(2000, sizeof *bodies);
    columns(cells, cells + 128 * 128 * count);
    columns(neighbour, neighbour + 128 * count);
    return total(bodies, bodies + 2000 * count) + setting((int *)bodies) + cells[count] - neighbour[count];
}
