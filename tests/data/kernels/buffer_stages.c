// A struct of buffers, passed through a table of function pointers with a callback.
#include <stddef.h>

struct buffer { float *data; size_t length, stride; };
struct context { struct buffer in, scratch, out; float (*combine)(float, float); };
typedef int stage_fn(struct context *, int);

static float *at(const struct buffer *b, size_t i) { return b->data + i * b->stride; }
static float mean(float a, float b) { return (a + b) / 2; }
static float difference(float a, float b) { return a - b; }

static int delay(struct context *c, int by) {
  for (size_t i = by; i < c->in.length; i++) *at(&c->scratch, i - by) = c->combine(*at(&c->in, i), *at(&c->in, i - by));
  c->scratch.length = c->in.length - by;
  return 0;
}
static int thin(struct context *c, int factor) {
  c->scratch.stride *= factor;
  c->scratch.length /= factor;
  c->combine = c->combine == mean ? difference : mean;
  return c->scratch.length == 0;
}
static int flush(struct context *c, int gap) {
  for (size_t i = 0; i < c->scratch.length; i++) *at(&c->out, c->out.length++) = *at(&c->scratch, i);
  c->out.length += gap;
  return 0;
}

static const struct stage { stage_fn *run; int parameter; } stages[] = {
    {delay, 3}, {flush, 5}, {thin, 2}, {delay, 17}, {thin, 3}, {flush, 1}, {delay, 1}, {flush, 0}, {NULL, 0}};

long process(int n, float *in, float *scratch, float *out) {
  struct context c = {.in = {in, n, 2}, .scratch = {scratch, 0, 1}, .out = {out, 0, 1}, .combine = mean};
  for (const struct stage *s = stages; s->run; s++)
    if (s->run(&c, s->parameter)) return -1;
  return c.out.length;
}
