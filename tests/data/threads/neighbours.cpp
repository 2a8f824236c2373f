// False sharing in what std::thread is handed: a vector by reference, a pointer to an element, and locals.
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <thread>
#include <vector>

struct Statistics {
    std::atomic<int> calls{0};
    std::atomic<long> bytes{0};
};

static void record(Statistics *own, int size)
{
    for (int round = 0; round < 2000; round++) {
        own->calls++;
        own->bytes += size;
    }
}

int main(int argc, char **argv)
{
    const int count = argc > 1 ? std::atoi(argv[1]) : 4;
    std::vector<Statistics> statistics(count);
    std::vector<std::thread> threads;
    for (int t = 0; t < count; t++)
        threads.emplace_back(record, &statistics[t], t);
    for (auto &thread : threads)
        thread.join();
    for (auto &each : statistics)
        std::printf("%d %ld\n", each.calls.load(), each.bytes.load());

    std::vector<long> sums(2);
    std::atomic<long> evens{0}, odds{0};
    auto add_up = [&sums](int half, std::atomic<long> *seen) {
        for (int number = half; number < 4000; number += 2) {
            sums[half] += number;
            ++*seen;
        }
    };
    std::thread first(add_up, 0, &evens), second(add_up, 1, &odds);
    first.join();
    second.join();
    std::printf("%ld %ld %ld\n", std::accumulate(sums.begin(), sums.end(), 0L), evens.load(), odds.load());
}
