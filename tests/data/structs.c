// Each function that takes only `n` is a kernel. The names tell whether its array may change for every caller.
#include <stdlib.h>
#include <string.h>

struct vec { float x, y, z; };
struct body { char kind; double mass; struct vec at; short age; int samples[4]; unsigned alive : 1, team : 5; };
#define FILL(b, i) \
  ((b).kind = (i), (b).mass = (i) * 0.5, (b).at.x = (i), (b).at.y = 2 * (i), (b).at.z = 3, (b).age = 7 - (i))
#define WEIGH(array, count) \
  double total = 0; \
  for (int round = 0; round < 3; round++) \
    for (int i = 0; i < (count); i++) total += (array)[i].mass * (array)[i].at.y + (round ? 0 : (array)[i].age); \
  return total

static struct body fixed[300];
double legal_static(int n) {
  for (int i = 0; i < n; i++) FILL(fixed[i], i);
  WEIGH(fixed, n);
}

double legal_stack(int n) {
  struct body own[200] = {0};
  for (int i = 0; i < n; i++) FILL(own[i], i);
  WEIGH(own, 200);
}

double legal_variable_length(int n) {
  struct body own[n];
  for (int i = 0; i < n; i++) FILL(own[i], i);
  WEIGH(own, n);
}

static double weigh(const struct body *bodies, int n) __attribute__((noinline));
static double weigh(const struct body *bodies, int n) { WEIGH(bodies, n); }
double legal_heap_and_call(int n) {
  struct body *own = malloc(n * sizeof *own);
  memset(own, 1, n * sizeof *own);
  for (int i = 0; i < n; i += 2) FILL(own[i], i);
  double total = weigh(own, n);
  free(own);
  return total;
}

static struct body table[64] = {{1, 2.5, {1, 2, 3}, 4, {5, 6}, 1, 9}, {2, -1}, [7] = {3, 8, .samples = {0, 0, 0, 11}, .team = 3}};
double legal_initialiser(int n) {
  table[n & 63].age++;
  double total = 0;
  for (int i = 0; i < 64; i++) {
    total += table[i].mass + table[i].at.y * table[i].team + table[i].age + table[i].samples[(i + n) & 3];
    for (int k = 0; k < 4; k++) total += k * table[i].samples[k];
  }
  return total;
}

static struct body walked[256];
double legal_pointer_walk(int n) {
  int i = n;
  for (struct body *b = walked; b != walked + 256; b++, i++) FILL(*b, i);
  struct body *best = walked;
  for (struct body *b = walked + 255; b > walked; b -= 1 + (b->age & 1))
    if (b->age % 17 > best->age % 17) best = b;
  return best->mass + best->kind;
}

static struct body copied[128];
struct body last_seen[2];
double legal_copies(int n) {
  for (int i = 0; i < 128; i++) copied[i] = last_seen[i & 1];
  for (int i = 0; i < 128; i += 3) FILL(copied[i], i);
  for (int i = 1; i < n; i++) copied[i * 5 % 128] = copied[i];
  for (int i = 0; i < 9; i++) copied[i].at = copied[i + 20].at;
  memset(&copied[n], 0, sizeof copied[0]);
  last_seen[0] = copied[n / 2];
  WEIGH(copied, 128);
}

static struct body even[100], odd[100];
double legal_swapped(int n) {
  struct body *from = even, *to = odd;
  for (int i = 0; i < 100; i++) FILL(even[i], i);
  for (int round = 0; round < n % 7 + 2; round++) {
    for (int i = 0; i < 100; i++) to[i].mass = from[99 - i].mass + from[i].at.x;
    struct body *other = from;
    from = to, to = other;
  }
  WEIGH(from, 100);
}

struct body shared[300];
double what_if_global(int n) {
  for (int i = 0; i < n; i++) shared[i].at.x += shared[i].mass;
  WEIGH(shared, n);
}

double what_if_argument(struct body *bodies, int n) {
  for (int i = 0; i < n; i++) bodies[i].at.x += bodies[i].mass;
  WEIGH(bodies, n);
}

double what_if_range(struct body *begin, int n) {
  double total = 0;
  for (struct body *b = begin, *end = begin + n; b < end; b++) total += b->mass, b->age++;
  return total;
}

static struct body sampled[100];
double never_any_sample(int n) {
  for (int i = 0; i < 100; i++)
    for (int k = 0; k < n % 5; k++) sampled[i].samples[k] += k + i, sampled[i].mass += 1;
  WEIGH(sampled, 100);
}

struct entry { int key; double *values; char note[20]; int length; };
double never_guessed_length(struct entry *entries, int n) {
  double total = 0;
  for (int i = 0; i < n % 8; i++) total += entries[i].values[entries[i].key & 7] += 1;
  return total;
}

struct world { long step; struct body *bodies; };
double what_if_pointee(struct world *world, int n) { WEIGH(world->bodies, n); }

void never_moved(struct body *bodies, int n) {
  memmove(bodies, bodies + 1, n * sizeof *bodies);
  bodies[n].mass = 0;
}

struct body *never_returned(struct body *bodies, int n) {
  int best = 0;
  for (int i = 0; i < n; i++) best = bodies[i].mass > bodies[best].mass ? i : best;
  return &bodies[best];
}

int never_checksummed(struct body *bodies, int n) {
  int sum = bodies[n - 1].age;
  for (unsigned at = 0; at < n * sizeof *bodies; at++) sum += ((char *)bodies)[at];
  return sum;
}
