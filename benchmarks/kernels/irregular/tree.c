/* Builds a binary search tree, with a `malloc` for each node, and looks keys up in it. */
#include <stdlib.h>
#include "random.h"

enum { NODES = 100000, SEARCHES = 800000 };
struct node { struct node *child[2]; unsigned key; };

int main(void)
{
    struct node *root = 0;
    for (int i = 0; i < NODES; i++) {
        unsigned key = next_random();
        struct node **link = &root;
        while (*link)
            link = &(*link)->child[key > (*link)->key];
        struct node *leaf = *link = malloc(sizeof *leaf);
        leaf->child[0] = leaf->child[1] = 0;
        leaf->key = key;
    }
    int found = 0;
    for (int i = 0; i < SEARCHES; i++) {
        unsigned key = next_random();
        struct node *at = root;
        while (at && at->key != key)
            at = at->child[key > at->key];
        found += at != 0;
    }
    return found == SEARCHES;
}
