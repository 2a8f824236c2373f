// No false sharing: each thread allocates its own small histogram, which the allocator puts in that thread's arena.
#include <cstdio>
#include <mutex>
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
    const int faces = 6;
    long totals[faces] = {};
    std::mutex totals_lock;
    auto roll_dice = [&](unsigned first) {
        std::vector<long> counts(faces);
        for (unsigned roll = first; roll < WORK; roll += THREADS)
            counts[(roll * 2654435761u >> 16) % faces]++;
        std::lock_guard<std::mutex> guard(totals_lock);
        for (int face = 0; face < faces; face++)
            totals[face] += counts[face];
    };
    std::vector<std::thread> threads;
    for (unsigned t = 0; t < THREADS; t++)
        threads.emplace_back(roll_dice, t);
    for (auto &thread : threads)
        thread.join();
    for (long total : totals)
        std::printf("%ld\n", total);
}
