/* False sharing: one thread counts in a struct whose other fields the rest only read. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#ifndef WORK
#define WORK 200000
#endif
#ifndef THREADS
#define THREADS 4
#endif

struct limiter {
    atomic_int longest_request;
    atomic_int is_enabled;
    atomic_long tokens;
};

static atomic_long all_refused;

static void *refill(void *argument)
{
    struct limiter *limiter = argument;
    for (long tick = 0; tick < WORK / THREADS; tick++)
        atomic_fetch_add_explicit(&limiter->tokens, 3, memory_order_relaxed);
    return NULL;
}

static void *filter(void *argument)
{
    struct limiter *limiter = argument;
    long refused = 0;
    for (long request = 0; request < WORK / THREADS; request++)
        refused += (request % 5000 > limiter->longest_request) * limiter->is_enabled;
    all_refused += refused;
    return NULL;
}

int main(void)
{
    static struct limiter limiter = {4096, 1, 100};
    pthread_t refiller, filters[THREADS - 1];
    pthread_create(&refiller, NULL, refill, &limiter);
    for (int t = 0; t < THREADS - 1; t++)
        pthread_create(&filters[t], NULL, filter, &limiter);
    for (int t = 0; t < THREADS - 1; t++)
        pthread_join(filters[t], NULL);
    pthread_join(refiller, NULL);
    printf("%ld refused, %ld tokens\n", (long)all_refused, (long)limiter.tokens);
}
