/* Floyd-Warshall, which stores only where it finds a shorter path. */
#include <stdlib.h>
#include "random.h"

enum { N = 250 };

int main(void)
{
    int *cost = malloc(N * N * sizeof *cost), *via = calloc(N * N, sizeof *via);
    for (int i = 0; i < N * N; i++)
        cost[i] = 1 + next_random() % 1000;
    for (int k = 0; k < N; k++)
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                if (cost[i * N + k] + cost[k * N + j] < cost[i * N + j]) {
                    cost[i * N + j] = cost[i * N + k] + cost[k * N + j];
                    via[i * N + j] = k;
                }
    return via[next_random() % N] == N;
}
