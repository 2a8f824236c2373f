/* Clocks. All show the same time, and the processor's counter ticks once a nanosecond. */
#include "tracer.h"

#define NANOSECONDS 1000000000
#define MICROSECONDS 1000000

struct instant { long seconds, fraction; };

int clock_gettime(int which, struct instant *instant) {
  long now = layoutviz_clock();
  *instant = (struct instant){now / NANOSECONDS, now % NANOSECONDS};
  return 0;
}

int gettimeofday(struct instant *instant, void *zone) {
  long now = layoutviz_clock() / 1000;
  if (instant) *instant = (struct instant){now / MICROSECONDS, now % MICROSECONDS};
  return 0;
}

long time(long *seconds) {
  long now = layoutviz_clock() / NANOSECONDS;
  if (seconds) *seconds = now;
  return now;
}

long clock(void) { return layoutviz_clock() / 1000; }
double omp_get_wtime(void) { return layoutviz_clock() * 1e-9; }
long layoutviz_nanoseconds(void) { return layoutviz_clock(); }
