/* No false sharing: all threads update the same total under one lock. That is true sharing, which no pad cures. */
#include <pthread.h>
#include <stdio.h>

#ifndef WORK
#define WORK 200000
#endif
#ifndef THREADS
#define THREADS 4
#endif

static struct {
    pthread_mutex_t lock;
    long balance;
} account = {PTHREAD_MUTEX_INITIALIZER, 0};

static void *deposit(void *unused)
{
    for (long payment = 0; payment < WORK / THREADS; payment++) {
        pthread_mutex_lock(&account.lock);
        account.balance += payment % 100;
        pthread_mutex_unlock(&account.lock);
    }
    return unused;
}

int main(void)
{
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++)
        pthread_create(&threads[t], NULL, deposit, NULL);
    for (int t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);
    printf("%ld\n", account.balance);
}
