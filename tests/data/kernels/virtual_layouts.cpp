// Index maps composed through virtual calls and unique_ptr. Objects come from a static arena, so they are traced.
#include <cstddef>
#include <memory>
#include <utility>

alignas(16) static unsigned char arena[1024];
static std::size_t arena_used;
void *operator new(std::size_t size) {
  void *p = arena + arena_used;
  arena_used += (size + 15) & ~std::size_t{15};
  return p;
}
void operator delete(void *) noexcept {}
void operator delete(void *, std::size_t) noexcept {}
// The oracle links no unwinder; nothing here throws.
extern "C" void _Unwind_Resume(void *) { __builtin_trap(); }

namespace {
struct Layout {
  virtual ~Layout() = default;
  virtual int index(int row, int column) const = 0;
};
using Owned = std::unique_ptr<Layout>;
struct Pitched : Layout {
  int pitch;
  explicit Pitched(int p) : pitch(p) {}
  int index(int row, int column) const override { return row * pitch + column; }
};
struct Flipped final : Layout {
  Owned inner;
  explicit Flipped(Owned i) : inner(std::move(i)) {}
  int index(int row, int column) const override { return inner->index(column, row); }
};
struct Sheared final : Layout {
  Owned inner;
  int size;
  Sheared(Owned i, int n) : inner(std::move(i)), size(n) {}
  int index(int row, int column) const override { return inner->index(row, (row + column) % size); }
};

Owned build(int recipe, int n) {
  Owned layout = std::make_unique<Pitched>(n + recipe % 3);
  for (; recipe > 1; recipe >>= 1) {
    if (recipe & 1) layout = std::make_unique<Flipped>(std::move(layout));
    else layout = std::make_unique<Sheared>(std::move(layout), n);
  }
  return layout;
}
}

extern "C" void remap(int n, const float *in, float *out) {
  arena_used = 0;
  Owned from = build(n / 2 + 1, n), to = build(n / 4, n);
  for (int r = 0; r < n; ++r)
    for (int c = 0; c < n; ++c) out[to->index(r, c)] = in[from->index(r, c)];
}
