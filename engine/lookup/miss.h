#pragma once

#include <glib.h>

/* A key that a table had no row for. It owns its strings. */
typedef struct {
  char *table; /* its path */
  GStrv columns;
  GStrv values; /* NULL, as the columns are, where it stands for the keys that a pass had no room for */
  guint64 count;
} RwMiss;

/* No more different ones are kept in a run. */
#define RW_MOST_MISSES 1000U

RwMiss *rw_miss_new(const char *table, const char *const *columns, const char *const *values, guint64 count);
void rw_miss_free(RwMiss *miss);

/* By table and key. */
guint rw_miss_hash(const RwMiss *miss);
gboolean rw_miss_equal(const RwMiss *a, const RwMiss *b);

/* A new array that owns its misses. */
GPtrArray *rw_misses_new(void);
