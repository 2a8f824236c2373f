/* Each kind of false sharing that the passes cure in the IR, with pointers handed on in several ways. */
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define THREADS 4
#define ROUNDS 400

struct task {
    int first;
    pthread_t thread;
    volatile long *total;
    volatile unsigned *row;
    volatile long *block;
    volatile int steps;
};

typedef struct {
    volatile int head, tail; /* each has one writer */
    pthread_mutex_t lock;
    int slots[6];
} queue;

static struct {
    volatile short hits;
    char grade;
} scores[THREADS] = {{1, 'a'}, {2, 'b'}, {3, 'c'}, {4, 'd'}};
static volatile unsigned histogram[THREADS][3];
static volatile long evens, odds;
static float cells[2048];

static void *work(void *argument)
{
    struct task *task = argument;
    for (int round = 0; round < ROUNDS; round++) {
        *task->total += task->first + round;
        task->row[round * 7 % 3]++;
        *task->block += 2;
        task->steps++;
    }
    return NULL;
}

static void run_tasks(int count)
{
    struct task *tasks = calloc(count, sizeof *tasks);
    long *totals = malloc(count * sizeof(long));
    memset(totals, 0, count * sizeof(long));
    for (int t = 0; t < count; t++) {
        long *block = malloc(sizeof *block);
        *block = t;
        tasks[t] = (struct task){.first = 10 * t, .total = &totals[t], .row = histogram[t], .block = block};
    }
    for (int t = 0; t < count; t++)
        pthread_create(&tasks[t].thread, NULL, work, tasks + t);
    for (struct task *task = tasks; task < tasks + count; task++) {
        pthread_join(task->thread, NULL);
        printf("%d %ld %ld\n", task->steps, *task->block, *task->total);
    }
    for (int t = 0; t < count; t++)
        printf("%ld %u %u\n", totals[t], histogram[t][0], histogram[t][2]);
    free(totals);
    free(tasks);
}

static void run_regions(void)
{
    queue *line = calloc(1, sizeof *line);
    pthread_mutex_init(&line->lock, NULL);
#pragma omp parallel num_threads(THREADS) shared(scores)
    {
        int me = omp_get_thread_num();
        for (int round = 0; round < ROUNDS; round++) {
            scores[me].hits++;
            if (me == 0)
                line->head++, evens += 2;
            if (me == 1)
                line->tail--, odds += 3;
        }
        pthread_mutex_lock(&line->lock);
        line->slots[me + 1] = me * me;
        pthread_mutex_unlock(&line->lock);
    }
#pragma omp parallel for schedule(static, 1)
    for (int cell = 0; cell < 2048; cell++)
        cells[cell] += cell;
    printf("%d %d %d %ld %ld %.0f\n", line->head, line->tail, line->slots[4], evens, odds, cells[2047] + cells[77]);
    for (int t = 0; t < THREADS; t++)
        printf("%d %c\n", scores[t].hits, scores[t].grade);
    free(line);
}

int main(int argc, char **argv)
{
    run_tasks(argc > 1 ? atoi(argv[1]) : THREADS);
    run_regions();
}
