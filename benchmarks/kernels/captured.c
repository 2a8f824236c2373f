/* Usage: captured FUNCTION SIZE CALLS */
#include <stdlib.h>
#include <string.h>

struct node { struct node *next; double weight; };
static volatile double sink;

__attribute__((noinline)) void multiply(int n, const double *a, const double *b, double *c) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

__attribute__((noinline)) void gather(int n, const int *index, const double *values) {
    double total = 0;
    for (int i = 0; i < n; i++) total += values[index[i]];
    sink = total;
}

__attribute__((noinline)) void walk(const struct node *list) {
    double total = 0;
    for (; list; list = list->next) total += list->weight;
    sink = total;
}

static double *ones(long count) {
    double *values = malloc(count * sizeof *values);
    for (long i = 0; i < count; i++) values[i] = 1;
    return values;
}

static void build_and_walk(int n) {
    struct node *list = NULL;
    for (int i = 0; i < n; i++) {
        struct node *node = malloc(sizeof *node);
        *node = (struct node){list, i};
        list = node;
    }
    walk(list);
    while (list) {
        struct node *next = list->next;
        free(list);
        list = next;
    }
}

int main(int argc, char **argv) {
    int n = atoi(argv[2]), calls = atoi(argv[3]);
    if (!strcmp(argv[1], "multiply")) {
        double *a = ones((long)n * n), *b = ones((long)n * n), *c = ones((long)n * n);
        while (calls--) multiply(n, a, b, c);
    } else if (!strcmp(argv[1], "gather")) {
        int *index = malloc(n * sizeof *index);
        double *values = ones(n);
        for (int i = 0; i < n; i++) index[i] = rand() % n;
        while (calls--) gather(n, index, values);
    } else {
        while (calls--) build_and_walk(n);
    }
}
