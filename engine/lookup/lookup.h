#pragma once

#include "engine/runtime/component.h"

/* One way of asking a project's table: by which columns, for which, and what a miss gives. It borrows from
 * the project. */
typedef struct RwLookup RwLookup;

typedef enum {
  RW_MISS_ERROR,
  RW_MISS_DEFAULT,
  RW_MISS_KEEP, /* the first value of the key */
} RwMissPolicy;

/* In the order of RwMissPolicy. */
extern const RwChoice rw_miss_choices[];

typedef struct {
  const char *table;       /* its name */
  const char *const *keys; /* the names of columns; NULL or empty for the first */
  const char *column;      /* NULL for the first that is no key */
  RwMissPolicy on_miss;
  const char *fallback; /* for RW_MISS_DEFAULT; NULL for empty text */
} RwLookupOptions;

/* @from is the path of the file that asks, whose locker is searched first. */
RwLookup *rw_lookup_new(const RwProject *project, const char *from, RwLookupOptions options, GError **error);
void rw_lookup_free(RwLookup *lookup);

const RwTable *rw_lookup_get_table(const RwLookup *lookup);

/* A new array of the numbers (guint) of up to @limit rows. @values has one for each key, and is
 * NULL-terminated. A miss is noted in @visit. */
GArray *rw_lookup_find_rows(const RwLookup *lookup, const char *const *values, guint limit, RwVisit *visit);

/* The value, newly allocated. Rows with the same key and other values are an error, and never a guess. */
char *rw_lookup_run(const RwLookup *lookup, const char *const *values, RwVisit *visit, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwLookup, rw_lookup_free)
