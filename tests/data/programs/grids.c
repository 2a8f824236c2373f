/* Usage: grids N. Matrices that are reached in several ways, and one of them from a pool. */
#include <stdio.h>
#include <stdlib.h>

struct matrix { int n; float *cells; };
struct node { struct node *next; float weight; };
static float totals[1024];

static void columns(const struct matrix *m, float *copy, float *scratch, const struct node *list, float scale) {
    int n = m->n;
    for (int x = 0; x < n; x++)
        for (int y = 0; y < n; y++) {
            totals[x] += m->cells[y * n + x];
            copy[y * n + x] = scale * m->cells[y * n + x];
        }
    for (int x = 0; list; list = list->next) scratch[x++ % 512] += list->weight;
}

int main(int argc, char **argv) {
    float scratch[512] = {0};
    struct node *list = NULL;
    for (int count = 0; count < 100; count++) {
        struct node *node = malloc(sizeof *node);
        *node = (struct node){list, count};
        list = node;
    }
    for (int n = atoi(argv[1]) / 2; n <= atoi(argv[1]); n *= 2) {
        float *pool = calloc(2 * n * n, sizeof *pool);
        struct matrix m = {n, pool};
        printf("%p %p %p %p %p\n", (void *)m.cells, (void *)(pool + n * n), (void *)scratch, (void *)list, (void *)totals);
        columns(&m, pool + n * n, scratch, list, 0.5f * argc);
        fprintf(stderr, "%g\n", pool[n * n + 1] + scratch[3] + totals[2]);
    }
}
