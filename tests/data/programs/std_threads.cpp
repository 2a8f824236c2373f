#include <atomic>
#include <cstdio>
#include <mutex>
#include <thread>
#include <vector>
struct Stats { long hits; long misses; };
long count(const std::vector<int> &values, int columns) {
  unsigned workers = std::thread::hardware_concurrency();
  std::vector<Stats> stats(workers);
  std::vector<std::thread> threads;
  std::mutex guard;
  std::atomic<long> done{0};
  long total = 0;
  for (unsigned me = 0; me < workers; me++)
    threads.emplace_back([&, me] {
      std::vector<long> mine(16);
      for (int j = 0; j < columns; j++)
        for (int i = 0; i < 64; i++)
          mine[j & 15] += values[i * columns + j];
      for (int i = 0; i < 1000; i++) {
        stats[me].hits += values[i];
        done.fetch_add(1);
      }
      std::lock_guard<std::mutex> held(guard);
      total += stats[me].hits + mine[3];
    });
  for (auto &thread : threads) thread.join();
  return total;
}
int main() {
  std::vector<int> values(64 * 512, 3);
  std::printf("%ld\n", count(values, 512));
}
