// False sharing: each thread reports its progress in its own element of a vector.
#include <atomic>
#include <cstdio>
#include <thread>
#include <vector>

#ifndef WORK
#define WORK 200000
#endif
#ifndef THREADS
#define THREADS 4
#endif

int main()
{
    std::vector<std::atomic<long>> progress(THREADS);
    std::vector<std::thread> workers;
    for (int t = 0; t < THREADS; t++)
        workers.emplace_back([&progress, t] {
            for (long item = t; item < WORK; item += THREADS)
                progress[t].fetch_add(1 + item % 3, std::memory_order_relaxed);
        });
    for (auto &worker : workers)
        worker.join();
    long total = 0;
    for (const auto &done : progress)
        total += done;
    std::printf("%ld\n", total);
}
