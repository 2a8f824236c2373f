/* False sharing: each thread gets a pointer to its own job, and keeps its results there as it goes. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef WORK
#define WORK 200000
#endif
#ifndef THREADS
#define THREADS 4
#endif
#define TEXT_BYTES 2000

struct job {
    const char *text;
    int passes;
    int spaces;
    long checksum;
};

static void *scan(void *argument)
{
    struct job *job = argument;
    for (int pass = 0; pass < job->passes; pass++)
        for (int at = 0; at < TEXT_BYTES; at++) {
            job->spaces += job->text[at] == ' ';
            job->checksum += job->text[at];
        }
    return NULL;
}

int main(void)
{
    static char text[TEXT_BYTES];
    for (int at = 0; at < TEXT_BYTES; at++)
        text[at] = at % 6 ? 'a' + at % 26 : ' ';
    pthread_t threads[THREADS];
    struct job *jobs = calloc(THREADS, sizeof *jobs);
    for (int t = 0; t < THREADS; t++) {
        jobs[t].text = text;
        jobs[t].passes = WORK / TEXT_BYTES / THREADS;
        pthread_create(&threads[t], NULL, scan, &jobs[t]);
    }
    long spaces = 0, checksum = 0;
    for (int t = 0; t < THREADS; t++) {
        pthread_join(threads[t], NULL);
        spaces += jobs[t].spaces;
        checksum += jobs[t].checksum;
    }
    printf("%ld spaces, checksum %ld\n", spaces, checksum);
    free(jobs);
}
