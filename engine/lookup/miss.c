#include "engine/lookup/miss.h"

RwMiss *rw_miss_new(const char *table, const char *const *columns, const char *const *values, guint64 count) {
  return g_memdup2(&(RwMiss){g_strdup(table), g_strdupv((char **)columns), g_strdupv((char **)values), count},
                   sizeof(RwMiss));
}

void rw_miss_free(RwMiss *miss) {
  g_free(miss->table);
  g_strfreev(miss->columns);
  g_strfreev(miss->values);
  g_free(miss);
}

guint rw_miss_hash(const RwMiss *miss) {
  guint hash = g_str_hash(miss->table);
  for (char **value = miss->values; *value; value++)
    hash = hash * 31 + g_str_hash(*value);
  return hash;
}

gboolean rw_miss_equal(const RwMiss *a, const RwMiss *b) {
  return g_str_equal(a->table, b->table) &&
         g_strv_equal((const char *const *)a->columns, (const char *const *)b->columns) &&
         g_strv_equal((const char *const *)a->values, (const char *const *)b->values);
}

GPtrArray *rw_misses_new(void) {
  return g_ptr_array_new_with_free_func((GDestroyNotify)rw_miss_free);
}
