// Recursive subdivision with structs passed and returned by value, in registers and in memory.
typedef struct { int x, y; } point;
typedef struct { float u, v; } scale;
typedef struct { point low, high; } rect;
typedef struct { rect first, second; } halves;
typedef struct { float *pixels; long pitch; scale zoom; point origin; } view;

static point extent(rect r) { return (point){r.high.x - r.low.x, r.high.y - r.low.y}; }

__attribute__((noinline)) halves cut(rect r) {
  halves h = {r, r};
  point size = extent(r);
  if (size.x > size.y) h.first.high.x = h.second.low.x = r.low.x + size.x / 2;
  else h.first.high.y = h.second.low.y = r.low.y + size.y / 2;
  return h;
}
__attribute__((noinline)) point project(point p, scale s) { return (point){p.x * s.u, p.y * s.v}; }
__attribute__((noinline)) float *pixel(view v, point p) {
  p = project(p, v.zoom);
  v.origin.x += p.x;  // the callee's copy: the caller must not see this
  v.origin.y += p.y;
  return v.pixels + v.origin.y * v.pitch + v.origin.x;
}

static int blit(view from, view to, rect r) {
  point size = extent(r);
  if (size.x * size.y > 20) {
    halves h = cut(r);
    int leaves = blit(from, to, h.second);
    return leaves + blit(from, to, h.first);
  }
  for (point p = r.low; p.y < r.high.y; p.y++)
    for (p.x = r.low.x; p.x < r.high.x; p.x++) *pixel(to, p) = *pixel(from, p);
  return 1;
}

int subdivide(int width, int height, float *in, float *out) {
  return blit((view){in, 80, {1.3f, 0.7f}, {3, 2}}, (view){out, width, {1, 1}, {0, 0}}, (rect){{0, 0}, {width, height}});
}
