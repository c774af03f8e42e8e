/* Finds the column that a path names. */

#include "engine/core/error.h"
#include "engine/formats/csv/private.h"
#include "engine/formats/cursor.h"

#include <glib/gi18n.h>

guint rw_csv_parse_position(const char *name) {
  guint number = 0;
  return rw_cursor_take(&name, '#') && !rw_cursor_take_number(&name, &number) && !*name ? number - 1
                                                                                        : RW_CSV_NO_COLUMN;
}

RwPath *rw_csv_parse_path(const RwFormat *format, const char *text, GError **error) {
  if (*text && !g_str_equal(text, "#0"))
    return g_memdup2(&(RwCsvPath){.column = rw_csv_parse_position(text)}, sizeof(RwCsvPath));
  rw_fail(error, RW_ERROR_INVALID, _("A CSV field path is a column’s name, or its number from #1"));
  return NULL;
}

GPtrArray *rw_csv_list_names(const RwCsvIndex *index) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  RwSpan rest = index->header;
  for (char **name = index->definition->names; !rest.data && name && *name; name++)
    g_ptr_array_add(names, g_strdup(*name));
  for (RwSpan cell; rw_csv_next_cell(&rest, index->separator, &cell);)
    g_ptr_array_add(names, rw_csv_decode_cell(index, cell, "", NULL));
  return names;
}

/* Compatibility normalisation also makes a no-break space a blank. */
static char *fold(const char *name) {
  g_autofree char *folded = g_utf8_casefold(name, -1);
  char *normal = g_utf8_normalize(folded, -1, G_NORMALIZE_ALL);
  return normal ? g_strstrip(normal) : NULL;
}

guint rw_csv_find_name(const GPtrArray *names, const char *name) {
  for (guint i = 0; i < names->len; i++)
    if (g_strcmp0(names->pdata[i], name) == 0)
      return i;
  g_autofree char *wanted = g_utf8_validate(name, -1, NULL) ? fold(name) : NULL;
  for (guint i = 0; wanted && i < names->len; i++) {
    g_autofree char *folded = names->pdata[i] ? fold(names->pdata[i]) : NULL;
    if (g_strcmp0(folded, wanted) == 0)
      return i;
  }
  return RW_CSV_NO_COLUMN;
}

/* The usual case, which allocates nothing. */
static guint find_as_written(const RwCsvIndex *index, const char *name) {
  RwSpan rest = index->header;
  guint column = 0;
  for (RwSpan cell; rw_csv_next_cell(&rest, index->separator, &cell); column++) {
    const RwSpan text = rw_span_has_prefix(cell, "\"") ? (RwSpan){cell.data + 1, cell.size - 2} : cell;
    if (rw_span_is(text, name))
      return column;
  }
  return RW_CSV_NO_COLUMN;
}

gboolean rw_csv_find_column(const RwCsvIndex *index, const RwPath *path, guint *column, GError **error) {
  *column = ((const RwCsvPath *)path)->column;
  if (!rw_csv_check_one_row(index, error))
    return FALSE;
  if (*column != RW_CSV_NO_COLUMN)
    return TRUE;
  if (!rw_csv_check_width(index, error))
    return FALSE;
  if (g_str_is_ascii(path->text) && !strchr(path->text, '"'))
    *column = find_as_written(index, path->text);
  if (*column != RW_CSV_NO_COLUMN)
    return TRUE;

  g_autoptr(GPtrArray) names = rw_csv_list_names(index);
  *column = rw_csv_find_name(names, path->text);
  if (*column != RW_CSV_NO_COLUMN || !index->header.data)
    return TRUE;
  g_autofree char *header =
      rw_decode_field(index->header, index->buffer.source.charset, _("The header"), error);
  return header != NULL;
}
