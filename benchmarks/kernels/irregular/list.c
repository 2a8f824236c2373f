/* Walks a list whose nodes are linked in random order. */
#include <stdlib.h>
#include "random.h"

enum { NODES = 100000, WALKS = 200 };
struct node { struct node *next; long value; char payload[16]; };

int main(void)
{
    struct node *nodes = malloc(NODES * sizeof *nodes);
    int *order = malloc(NODES * sizeof *order);
    for (int i = 0; i < NODES; i++) {
        int other = next_random() % (i + 1);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
    for (int i = 0; i < NODES; i++) {
        nodes[order[i]].next = i + 1 < NODES ? &nodes[order[i + 1]] : 0;
        nodes[order[i]].value = i;
    }
    long sum = 0;
    for (int walk = 0; walk < WALKS; walk++)
        for (struct node *at = &nodes[order[0]]; at; at = at->next)
            sum += at->value ^ walk;
    return sum == 1;
}
