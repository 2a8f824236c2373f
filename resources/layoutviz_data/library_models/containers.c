/* The parts of `std::map`, `std::set`, `std::list` and the hash tables that libstdc++ keeps out of its headers. */
#include "tracer.h"

/* Red-black trees, as in Cormen, Leiserson, Rivest and Stein. A tree's header is a red node whose parent is the root,
   and whose children are the least and the greatest node. The root's parent is the header. */

enum colour { RED, BLACK };
enum side { LEFT, RIGHT };
typedef struct node { enum colour colour; struct node *parent, *child[2]; } node;

HELPER int is_red(node *x) { return x && x->colour == RED; }
HELPER enum side side_of(node *x, node *parent) { return parent->child[LEFT] == x ? LEFT : RIGHT; }

/* A tree that nobody gave is made up pointer by pointer, so its parents do not lead back. A real colour has these
   bytes clear, and random bytes do not. */
HELPER int is_made_up(node *x) {
  byte *colour = (byte *)&x->colour;
  return layoutviz_peek_byte(colour + 1) || layoutviz_peek_byte(colour + 2);
}

HELPER node *outermost(node *x, enum side side) {
  while (x->child[side]) x = x->child[side];
  return x;
}

/* Makes the parent of `old` lead to `new` instead. */
HELPER void replace(node *old, node *new, node *header) {
  if (header->parent == old) header->parent = new;
  else old->parent->child[side_of(old, old->parent)] = new;
}

/* Moves `x` down to one side, and its child on the other side up. */
static __attribute__((noinline)) void layoutviz_rotate(node *x, enum side side, node *header) {
  node *rising = x->child[!side], *inner = rising->child[side];
  x->child[!side] = inner;
  if (inner) inner->parent = x;
  rising->parent = x->parent;
  replace(x, rising, header);
  rising->child[side] = x;
  x->parent = rising;
}

node *_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base(node *x) {
  if (is_made_up(x)) { /* it is walked as a list, which began at the header's pointer to the least node */
    if (x->child[RIGHT]) return x->child[RIGHT];
    return (node *)((char *)layoutviz_start_of_walk(x) - __builtin_offsetof(node, child[LEFT]));
  }
  if (x->child[RIGHT]) return outermost(x->child[RIGHT], LEFT);
  node *parent = x->parent;
  for (; x == parent->child[RIGHT]; parent = parent->parent) x = parent;
  return x->child[RIGHT] == parent ? x : parent; /* if the root is the greatest node, `x` is the header by now */
}

node *_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base(node *x) {
  if (is_made_up(x)) return x->child[LEFT] ? x->child[LEFT] : x;
  int is_header = x->colour == RED && x->parent->parent == x;
  if (is_header) return x->child[RIGHT];
  if (x->child[LEFT]) return outermost(x->child[LEFT], RIGHT);
  node *parent = x->parent;
  for (; x == parent->child[LEFT]; parent = parent->parent) x = parent;
  return parent;
}

void _ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_(_Bool on_the_left, node *x, node *parent,
                                                                       node *header) {
  enum side side = on_the_left ? LEFT : RIGHT;
  x->parent = parent;
  x->child[LEFT] = x->child[RIGHT] = NULL;
  x->colour = RED;
  if (is_made_up(header)) return;
  parent->child[side] = x;
  if (parent == header) header->parent = header->child[RIGHT] = x;
  else if (parent == header->child[side]) header->child[side] = x;

  while (x != header->parent && x->parent->colour == RED) {
    parent = x->parent;
    node *grandparent = parent->parent;
    side = side_of(parent, grandparent);
    node *uncle = grandparent->child[!side];
    grandparent->colour = RED;
    if (is_red(uncle)) {
      parent->colour = uncle->colour = BLACK;
      x = grandparent;
      continue;
    }
    if (x == parent->child[!side]) {
      x = parent;
      layoutviz_rotate(x, side, header);
    }
    x->parent->colour = BLACK;
    layoutviz_rotate(grandparent, !side, header);
  }
  header->parent->colour = BLACK;
}

/* Mends a tree in which the paths through `x`, which may be null, lack one black node. */
HELPER void restore_black_height(node *x, node *parent, node *header) {
  while (x != header->parent && !is_red(x)) {
    enum side side = side_of(x, parent);
    node *sibling = parent->child[!side];
    if (sibling->colour == RED) {
      sibling->colour = BLACK;
      parent->colour = RED;
      layoutviz_rotate(parent, side, header);
      sibling = parent->child[!side];
    }
    if (!is_red(sibling->child[side]) && !is_red(sibling->child[!side])) {
      sibling->colour = RED;
      x = parent;
      parent = parent->parent;
      continue;
    }
    if (!is_red(sibling->child[!side])) {
      sibling->child[side]->colour = BLACK;
      sibling->colour = RED;
      layoutviz_rotate(sibling, !side, header);
      sibling = parent->child[!side];
    }
    sibling->colour = parent->colour;
    parent->colour = sibling->child[!side]->colour = BLACK;
    layoutviz_rotate(parent, side, header);
    break;
  }
  if (x) x->colour = BLACK;
}

node *_ZSt28_Rb_tree_rebalance_for_erasePSt18_Rb_tree_node_baseRS_(node *erased, node *header) {
  if (is_made_up(header)) return erased;
  node *left = erased->child[LEFT], *right = erased->child[RIGHT];
  node *x, *parent; /* what moves up into the place that falls empty, and its new parent */
  if (left && right) { /* the next node takes over the place and the colour */
    node *next = outermost(right, LEFT);
    x = next->child[RIGHT];
    parent = next;
    left->parent = next;
    next->child[LEFT] = left;
    if (next != right) {
      parent = next->parent;
      if (x) x->parent = parent;
      parent->child[LEFT] = x;
      next->child[RIGHT] = right;
      right->parent = next;
    }
    replace(erased, next, header);
    next->parent = erased->parent;
    enum colour lost = next->colour;
    next->colour = erased->colour;
    erased->colour = lost;
  } else {
    x = left ? left : right;
    parent = erased->parent;
    if (x) x->parent = parent;
    replace(erased, x, header);
    for (enum side side = LEFT; side <= RIGHT; side++)
      if (header->child[side] == erased) header->child[side] = x ? outermost(x, side) : parent;
  }
  if (erased->colour != RED) restore_black_height(x, parent, header);
  return erased;
}

/* Circular lists */

typedef struct link { struct link *next, *previous; } link;

void _ZNSt8__detail15_List_node_base7_M_hookEPS0_(link *new, link *position) {
  link *before = position->previous;
  new->next = position;
  new->previous = before;
  before->next = position->previous = new;
}

void _ZNSt8__detail15_List_node_base9_M_unhookEv(link *old) {
  link *before = old->previous, *after = old->next;
  before->next = after;
  after->previous = before;
}

/* Moves the links from `first` up to, but without, `end` in front of `position`. */
void _ZNSt8__detail15_List_node_base11_M_transferEPS0_S1_(link *position, link *first, link *end) {
  if (position == end) return;
  link *before_position = position->previous, *before_first = first->previous, *last = end->previous;
  last->next = position;
  before_first->next = end;
  before_position->next = first;
  position->previous = last;
  end->previous = before_first;
  first->previous = before_position;
}

/* Hash tables */

#define MURMUR 0xc6a4a7935bd1e995

HELPER size_t mixed(size_t value) { return value ^ value >> 47; }

HELPER size_t little_endian(const char *bytes, size_t size) {
  size_t value = 0;
  for (size_t index = 0; index < size; index++) value += (size_t)layoutviz_peek_byte(bytes + index) << 8 * index;
  return value;
}

/* MurmurHash64A, which Austin Appleby put in the public domain. */
size_t _ZSt11_Hash_bytesPKvmm(const char *bytes, size_t size, size_t seed) {
  size_t hash = seed ^ size * MURMUR, done = 0;
  for (; size - done >= 8; done += 8) hash = (hash ^ mixed(little_endian(bytes + done, 8) * MURMUR) * MURMUR) * MURMUR;
  if (done < size) hash = (hash ^ little_endian(bytes + done, size - done)) * MURMUR;
  layoutviz_loaded(bytes, size);
  return mixed(mixed(hash) * MURMUR);
}

struct growth { float greatest_load; size_t capacity; };
struct decision { _Bool grows; size_t buckets; };

HELPER size_t buckets_for(struct growth *growth, size_t wanted) {
  if (wanted == 0) return 1;
  size_t buckets = layoutviz_bucket_count(wanted);
  growth->capacity = buckets * (double)growth->greatest_load;
  return buckets;
}

size_t _ZNKSt8__detail20_Prime_rehash_policy11_M_next_bktEm(struct growth *growth, size_t wanted) {
  return buckets_for(growth, wanted);
}

struct decision _ZNKSt8__detail20_Prime_rehash_policy14_M_need_rehashEmmm(struct growth *growth, size_t buckets,
                                                                          size_t present, size_t added) {
  size_t elements = present + added;
  if (elements <= growth->capacity) return (struct decision){0, 0};
  if (growth->capacity == 0 && elements < 11) elements = 11; /* the first table has room for a few */
  double needed = elements / (double)growth->greatest_load;
  if (needed < buckets) {
    growth->capacity = buckets * (double)growth->greatest_load;
    return (struct decision){0, 0};
  }
  size_t least = (size_t)needed + 1;
  return (struct decision){1, buckets_for(growth, least > 2 * buckets ? least : 2 * buckets)};
}
