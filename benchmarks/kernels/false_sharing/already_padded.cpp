// No false sharing: each thread's statistics already have a line of their own.
#include <atomic>
#include <cstdio>
#include <thread>

#ifndef WORK
#define WORK 200000
#endif
#ifndef THREADS
#define THREADS 4
#endif

struct alignas(64) Statistics {
    std::atomic<long> hits{0};
    std::atomic<long> misses{0};
};

static Statistics statistics[THREADS];

static void look_up(Statistics *own)
{
    for (long key = 0; key < WORK / THREADS; key++)
        ++(key % 8 ? own->hits : own->misses);
}

int main()
{
    std::thread threads[THREADS];
    for (int t = 0; t < THREADS; t++)
        threads[t] = std::thread(look_up, &statistics[t]);
    long hits = 0, misses = 0;
    for (int t = 0; t < THREADS; t++) {
        threads[t].join();
        hits += statistics[t].hits;
        misses += statistics[t].misses;
    }
    std::printf("%ld hits, %ld misses\n", hits, misses);
}
