/* Reads values and fields out of an index. */

#include "engine/formats/csv/private.h"

#include <glib/gi18n.h>

gboolean rw_csv_get(const RwIndex *base, const RwPath *path, GPtrArray *values, GError **error) {
  const RwCsvIndex *index = rw_csv_cast(base);
  guint column = 0;
  if (!rw_csv_find_column(index, path, &column, error))
    return FALSE;
  const RwSpan cell = rw_csv_find_cell(index->row, index->separator, column);
  char *value = cell.data ? rw_csv_decode_cell(index, cell, path->text, error) : NULL;
  g_ptr_array_add(values, value);
  return value || !cell.data;
}

guint rw_csv_count(const RwIndex *base, const RwPath *path) {
  guint column = 0;
  return rw_csv_find_column(rw_csv_cast(base), path, &column, NULL) && column < rw_csv_cast(base)->cells;
}

/* Takes @path. */
static void add_field(GArray *fields, char *path, const char *title, RwSpan cell) {
  const RwField field = {.name = g_strdup(path),
                         .title = g_strdup(title),
                         .path = path,
                         .pattern = g_strdup(path),
                         .span = cell};
  g_array_append_val(fields, field);
}

/* A column goes by its number where its name is missing, or would lead to another. */
void rw_csv_list(const RwIndex *base, const RwField *parent, RwFieldSet set, GArray *fields) {
  const RwCsvIndex *index = rw_csv_cast(base);
  if (parent)
    return;
  g_autoptr(GPtrArray) names = rw_csv_list_names(index);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  const guint present = MAX(index->filled, MIN(index->cells, index->columns));
  RwSpan rest = index->row;
  for (guint i = 0; i < (set == RW_FIELDS_DEFINED ? MAX(present, names->len) : present); i++) {
    RwSpan cell = {0};
    rw_csv_next_cell(&rest, index->separator, &cell);
    char *name = i < names->len ? names->pdata[i] : NULL;
    if (name && *name && !g_str_equal(name, "#0") && rw_csv_parse_position(name) == RW_CSV_NO_COLUMN &&
        g_hash_table_add(seen, name))
      add_field(fields, g_strdup(name), NULL, cell);
    else
      add_field(fields, g_strdup_printf("#%u", i + 1), name && *name ? name : NULL, cell);
  }
  for (char **name = index->definition->names; set == RW_FIELDS_DEFINED && name && *name; name++)
    if (rw_csv_find_name(names, *name) == RW_CSV_NO_COLUMN)
      add_field(fields, g_strdup(*name), NULL, (RwSpan){0});
}

char *rw_csv_read(const RwIndex *base, const RwField *field, GError **error) {
  return rw_csv_check_one_row(rw_csv_cast(base), error)
             ? rw_csv_decode_cell(rw_csv_cast(base), field->span, field->path, error)
             : NULL;
}

char *rw_csv_summarise(const RwIndex *base) {
  return rw_buffer_summarise(&rw_csv_cast(base)->buffer, rw_csv_cast(base)->row);
}

void rw_csv_validate(const RwIndex *base, GPtrArray *findings) {
  const RwCsvIndex *index = rw_csv_cast(base);
  g_autoptr(GError) error = NULL;
  if (!rw_csv_check_one_row(index, &error) || !rw_csv_check_width(index, &error))
    g_ptr_array_add(findings, g_strdup_printf("#%u: %s", index->filled, error->message));

  g_autoptr(GArray) fields = rw_fields_new();
  rw_csv_list(base, NULL, RW_FIELDS_DEFINED, fields);
  for (guint i = 0; i < fields->len; i++) {
    const RwField *field = &g_array_index(fields, RwField, i);
    if (!field->span.data)
      g_ptr_array_add(findings, g_strdup_printf(_("%s is missing"), field->path));
  }
}
