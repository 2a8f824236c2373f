// Whole program: a recursive treap, flattened into a linked list whose order decides the global addresses.
#include <assert.h>
#include <stdlib.h>

typedef struct node { struct node *child[2]; unsigned priority; short key, copies; } node;
typedef struct link { struct link *next; int key, depth; } link;

int visits[512], by_depth[40][16];

static node *insert(node *t, int key, unsigned priority) {
  if (!t) {
    t = calloc(1, sizeof *t);
    assert(t);
    t->key = key;
    t->priority = priority;
    return t;
  }
  visits[t->key]++;
  if (key == t->key) { t->copies++; return t; }
  int side = key > t->key;
  node *c = t->child[side] = insert(t->child[side], key, priority);
  if (c->priority <= t->priority) return t;
  t->child[side] = c->child[!side];
  c->child[!side] = t;
  return c;
}

static link *flatten(node *t, int depth, link *tail) {
  if (!t) return tail;
  link *l = malloc(sizeof *l);
  *l = (link){flatten(t->child[1], depth + 1, tail), t->key + t->copies, depth};
  node *left = t->child[0];
  free(t);
  return flatten(left, depth + 1, l);
}

int main(void) {
  node *root = NULL;
  unsigned x = 88172645;
  for (int i = 0; i < 260; i++) {
    x ^= x << 13; x ^= x >> 17; x ^= x << 5;
    root = insert(root, x % 509, x >> 9);
  }
  int length = 0;
  for (link *l = flatten(root, 0, NULL), *next; l; l = next, length++) {
    by_depth[l->depth][l->key % 16] += length;
    next = l->next;
    free(l);
  }
  return length;
}
