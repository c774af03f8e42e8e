/* Lookup tables as scripts see them. */

#include "engine/core/json.h"
#include "engine/lookup/lookup.h"
#include "engine/script/private.h"

#include <glib/gi18n.h>

/* Borrows the strings from @key. */
static void read_key(json_object *key, GPtrArray *columns, GPtrArray *values) {
  if (!json_object_is_type(key, json_type_object)) {
    g_ptr_array_add(values, (char *)json_object_get_string(key));
    return;
  }
  json_object_iter iter;
  json_object_object_foreachC (key, iter) {
    g_ptr_array_add(columns, iter.key);
    g_ptr_array_add(values, (char *)json_object_get_string(iter.val));
  }
}

static json_object *make_row(const RwTable *table, guint row) {
  json_object *object = json_object_new_object();
  for (guint column = 0; column < rw_table_count_columns(table); column++) {
    const char *name = rw_table_get_columns(table)[column];
    g_autofree char *cell = rw_table_get_cell(table, row, column);
    if (*name)
      json_object_object_add(object, name, json_object_new_string(cell));
  }
  return object;
}

static char *write_only_row(json_object *rows, const char *table, const char *key, GError **error) {
  json_object *first = json_object_array_get_idx(rows, 0);
  for (gsize i = 1; i < json_object_array_length(rows); i++) {
    if (!json_object_equal(first, json_object_array_get_idx(rows, i))) {
      rw_fail(error, RW_ERROR_INVALID,
              _("The table “%s” has rows that disagree for %s. Add a key column, or use lookupAll"), table,
              key);
      return NULL;
    }
  }
  return g_strdup(rw_json_write(first));
}

char *rw_call_look_up(const RwCall *call, const char *table, const char *key, gboolean all, GError **error) {
  g_autoptr(json_object) parsed = json_tokener_parse(key);
  g_autoptr(GPtrArray) columns = g_ptr_array_new_null_terminated(4, NULL, TRUE);
  g_autoptr(GPtrArray) values = g_ptr_array_new_null_terminated(4, NULL, TRUE);
  if (parsed)
    read_key(parsed, columns, values);
  if (values->len == 0 || !call->visit->project) {
    rw_fail(error, RW_ERROR_INVALID,
            _("A lookup needs a table of the project, and a key with at least one column"));
    return NULL;
  }
  const RwLookupOptions options = {.table = table, .keys = (const char *const *)columns->pdata};
  g_autoptr(RwLookup) lookup = rw_lookup_new(call->visit->project, call->path, options, error);
  if (!lookup)
    return NULL;

  g_autoptr(GArray) found =
      rw_lookup_find_rows(lookup, (const char *const *)values->pdata, G_MAXUINT, call->visit);
  g_autoptr(json_object) rows = json_object_new_array();
  for (guint i = 0; i < found->len; i++)
    json_object_array_add(rows, make_row(rw_lookup_get_table(lookup), g_array_index(found, guint, i)));
  return all ? g_strdup(rw_json_write(rows)) : write_only_row(rows, table, key, error);
}
