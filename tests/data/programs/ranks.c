/* Usage: ranks EDGES ROUNDS. Spreads each node's rank along the edges in a text file. */
#include <stdio.h>
#include <stdlib.h>

struct graph { int nodes, *first, *target; };

__attribute__((noinline)) static void spread(const struct graph *g, const double *rank, double *next) {
    for (int node = 0; node < g->nodes; node++)
        for (int edge = g->first[node]; edge < g->first[node + 1]; edge++) next[g->target[edge]] += rank[node];
}

int main(int argc, char **argv) {
    FILE *file = argc == 3 ? fopen(argv[1], "r") : NULL;
    struct graph g;
    int degree;
    if (!file || fscanf(file, "%d %d", &g.nodes, &degree) != 2) return 2;
    g.first = malloc((g.nodes + 1) * sizeof *g.first);
    g.target = malloc(g.nodes * degree * sizeof *g.target);
    for (int node = 0; node <= g.nodes; node++) g.first[node] = node * degree;
    for (int edge = 0; edge < g.nodes * degree; edge++)
        if (fscanf(file, "%d", &g.target[edge]) != 1) return 2;
    double *rank = malloc(g.nodes * sizeof *rank), *next = calloc(g.nodes, sizeof *next);
    for (int node = 0; node < g.nodes; node++) rank[node] = 1234.5678;
    for (int round = atoi(argv[2]); round; round--) spread(&g, rank, next);
    printf("%g\n", next[0]);
}
