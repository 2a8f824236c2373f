// Earliest start of each task: a topological walk over adjacency lists.
#include <algorithm>
#include <cstdlib>
#include <vector>

void *operator new(std::size_t size) { return std::malloc(size); }
void operator delete(void *p) noexcept { std::free(p); }
void operator delete(void *p, std::size_t) noexcept { std::free(p); }
// The oracle links no unwinder; nothing here throws.
extern "C" void _Unwind_Resume(void *) { __builtin_trap(); }

struct Edge { int from, to; };

extern "C" int schedule(int tasks, int count, const Edge *edges, const int *duration, int *start) {
  std::vector<std::vector<int>> successors(tasks);
  std::vector<unsigned> waiting(tasks, 0);
  for (const Edge *e = edges; e != edges + count; ++e) {
    successors[e->from].push_back(e->to);
    ++waiting[e->to];
  }
  std::vector<int> ready;
  ready.reserve(4);
  for (int t = 0; t < tasks; ++t)
    if (!waiting[t]) ready.emplace_back(t);
  int finished = 0;
  for (; !ready.empty(); ++finished) {
    const int task = ready.back();
    ready.pop_back();
    for (int next : successors[task]) {
      int end = start[task] + duration[task], before = start[next];
      start[next] = (end + before + std::abs(end - before)) / 2;
      if (--waiting[next] == 0) ready.push_back(next);
    }
  }
  return finished;
}
