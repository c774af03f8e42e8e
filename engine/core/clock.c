#include "engine/core/clock.h"

#include <stdatomic.h>
#include <time.h>

struct RwClock {
  gboolean is_virtual;
  gint64 start;
  _Atomic GTimeSpan elapsed;
  GMutex random_lock;
  GRand *random;
};

static RwClock *clock_new(GRand *random) {
  RwClock *clock = g_new0(RwClock, 1);
  g_mutex_init(&clock->random_lock);
  clock->random = random;
  return clock;
}

RwClock *rw_clock_new_system(void) {
  return clock_new(g_rand_new());
}

RwClock *rw_clock_new_virtual(gint64 start, guint32 seed) {
  RwClock *clock = clock_new(g_rand_new_with_seed(seed));
  clock->is_virtual = TRUE;
  clock->start = start;
  return clock;
}

void rw_clock_free(RwClock *clock) {
  g_rand_free(clock->random);
  g_mutex_clear(&clock->random_lock);
  g_free(clock);
}

gboolean rw_clock_is_virtual(const RwClock *clock) {
  return clock->is_virtual;
}

gint64 rw_clock_now(const RwClock *clock) {
  return clock->is_virtual ? clock->start + clock->elapsed : g_get_real_time();
}

gint64 rw_clock_ticks(const RwClock *clock) {
  if (clock->is_virtual)
    return clock->elapsed * 1000;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (gint64)now.tv_sec * 1000000000 + now.tv_nsec;
}

void rw_clock_advance(RwClock *clock, GTimeSpan span) {
  g_return_if_fail(clock->is_virtual && span >= 0);
  clock->elapsed += span;
}

guint32 rw_clock_random(RwClock *clock) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&clock->random_lock);
  return g_rand_int(clock->random);
}
