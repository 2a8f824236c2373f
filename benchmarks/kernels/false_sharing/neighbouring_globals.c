/* False sharing: two threads each keep a counter of their own, which the linker puts side by side. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#ifndef WORK
#define WORK 200000
#endif

static atomic_long bytes_received;
static atomic_long bytes_sent;

static void *receive(void *unused)
{
    for (long packet = 0; packet < WORK / 2; packet++)
        atomic_fetch_add_explicit(&bytes_received, 40 + packet % 1400, memory_order_relaxed);
    return unused;
}

static void *transmit(void *unused)
{
    for (long packet = 0; packet < WORK / 2; packet++)
        atomic_fetch_add_explicit(&bytes_sent, 60 + packet % 512, memory_order_relaxed);
    return unused;
}

int main(void)
{
    pthread_t receiver, transmitter;
    pthread_create(&receiver, NULL, receive, NULL);
    pthread_create(&transmitter, NULL, transmit, NULL);
    pthread_join(receiver, NULL);
    pthread_join(transmitter, NULL);
    printf("%ld in, %ld out\n", (long)bytes_received, (long)bytes_sent);
}
