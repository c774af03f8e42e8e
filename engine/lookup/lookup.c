#include "engine/lookup/lookup.h"

#include "engine/core/error.h"
#include "engine/lookup/miss.h"

#include <glib/gi18n.h>

#define MOST_ROWS_COMPARED 16U

const RwChoice rw_miss_choices[] = {
    [RW_MISS_ERROR] = {"error", N_("Take the Error Path")},
    [RW_MISS_DEFAULT] = {"default", N_("Use the Default")},
    [RW_MISS_KEEP] = {"keep", N_("Keep the Value")},
    {0},
};

struct RwLookup {
  const RwFile *file;
  const RwTableIndex *index;
  const char **keys; /* borrowed from the table */
  guint column;
  RwMissPolicy on_miss;
  char *fallback;
};

static gboolean choose_columns(RwLookup *lookup, RwLookupOptions options, GError **error) {
  const RwTable *table = lookup->file->table;
  const guint named = options.keys ? g_strv_length((char **)options.keys) : 0;
  const guint count = MAX(named, 1);
  g_autofree guint *columns = g_new0(guint, count);
  lookup->keys = g_new0(const char *, count + 1);
  for (guint i = 0; i < count; i++) {
    if (named > 0 && !rw_table_find_column(table, options.keys[i], &columns[i], error))
      return FALSE;
    lookup->keys[i] = rw_table_get_columns(table)[columns[i]];
  }
  lookup->index = rw_table_get_index(table, columns, count);

  if (options.column)
    return rw_table_find_column(table, options.column, &lookup->column, error);
  while (lookup->column + 1 < rw_table_count_columns(table) &&
         g_strv_contains(lookup->keys, rw_table_get_columns(table)[lookup->column]))
    lookup->column++;
  return TRUE;
}

RwLookup *rw_lookup_new(const RwProject *project, const char *from, RwLookupOptions options, GError **error) {
  const RwFile *file = rw_project_find_shared(project, from, RW_FILE_TABLE, options.table);
  if (!file || !file->table) {
    rw_fail(error, RW_ERROR_INVALID,
            file ? _("The table “%s” cannot be read")
                 : _("There is no table “%s” in the locker’s or the project’s “tables” folder"),
            options.table);
    return NULL;
  }
  g_autoptr(RwLookup) lookup = g_new(RwLookup, 1);
  *lookup = (RwLookup){.file = file,
                       .on_miss = options.on_miss,
                       .fallback = g_strdup(options.fallback ? options.fallback : "")};
  return choose_columns(lookup, options, error) ? g_steal_pointer(&lookup) : NULL;
}

void rw_lookup_free(RwLookup *lookup) {
  g_free(lookup->keys);
  g_free(lookup->fallback);
  g_free(lookup);
}

const RwTable *rw_lookup_get_table(const RwLookup *lookup) {
  return lookup->file->table;
}

/* Past the limit, misses are still counted for their table. */
static void note_miss(const RwLookup *lookup, const char *const *values, RwVisit *visit) {
  if (!visit->misses)
    visit->misses = rw_misses_new();
  for (guint i = RW_MOST_MISSES; i < visit->misses->len; i++) {
    RwMiss *others = visit->misses->pdata[i];
    if (g_str_equal(others->table, lookup->file->path)) {
      others->count++;
      return;
    }
  }
  const gboolean has_room = visit->misses->len < RW_MOST_MISSES;
  g_ptr_array_add(visit->misses, rw_miss_new(lookup->file->path, has_room ? lookup->keys : NULL,
                                             has_room ? values : NULL, 1));
}

GArray *rw_lookup_find_rows(const RwLookup *lookup, const char *const *values, guint limit, RwVisit *visit) {
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint row = rw_table_index_find(lookup->index, values); row != RW_NO_ROW && rows->len < limit;
       row = rw_table_index_next(lookup->index, row))
    g_array_append_val(rows, row);

  if (rows->len == 0)
    note_miss(lookup, values, visit);
  return rows;
}

static char *fail(const RwLookup *lookup, const char *format, const char *const *values, GError **error) {
  g_autofree char *key = g_strjoinv(", ", (char **)values);
  rw_fail(error, RW_ERROR_INVALID, format, lookup->file->path, key);
  return NULL;
}

char *rw_lookup_run(const RwLookup *lookup, const char *const *values, RwVisit *visit, GError **error) {
  g_autoptr(GArray) rows = rw_lookup_find_rows(lookup, values, MOST_ROWS_COMPARED, visit);
  if (rows->len == 0 && lookup->on_miss == RW_MISS_ERROR)
    return fail(lookup, _("%s has no row for “%s”"), values, error);
  if (rows->len == 0)
    return g_strdup(lookup->on_miss == RW_MISS_KEEP ? values[0] : lookup->fallback);

  g_autofree char *value =
      rw_table_get_cell(lookup->file->table, g_array_index(rows, guint, 0), lookup->column);
  for (guint i = 1; i < rows->len; i++) {
    g_autofree char *other =
        rw_table_get_cell(lookup->file->table, g_array_index(rows, guint, i), lookup->column);
    if (!g_str_equal(value, other))
      return fail(lookup, _("%s has rows that disagree for “%s”. Remove one, or add a key column"), values,
                  error);
  }
  return g_steal_pointer(&value);
}
