/* One function gets a pointer to either field, so in the IR the two cannot move by different amounts. */
#include <pthread.h>

static struct traffic {
    volatile long read;
    volatile long written;
} traffic;

static void *count(void *counter)
{
    for (int round = 0; round < 2000; round++)
        ++*(volatile long *)counter;
    return NULL;
}

int main(void)
{
    pthread_t reader, writer;
    pthread_create(&reader, NULL, count, (void *)&traffic.read);
    pthread_create(&writer, NULL, count, (void *)&traffic.written);
    pthread_join(reader, NULL);
    pthread_join(writer, NULL);
}
