/* Finds the header and the row of a message. */

#include "engine/core/error.h"
#include "engine/formats/csv/private.h"

#include <glib/gi18n.h>

/* A message has too few rows to judge by, so its header decides: the separator that gives most columns. */
static char tell_separator(RwSpan text) {
  char best = RW_CSV_SEPARATORS[0];
  guint most = 1;
  for (const char *separator = RW_CSV_SEPARATORS; *separator; separator++) {
    RwSpan rest = text;
    RwSpan header;
    if (!memchr(text.data, *separator, text.size) || !rw_csv_next_row(&rest, *separator, &header))
      continue;
    guint count = 0;
    gboolean well_quoted = TRUE;
    for (RwSpan cell; rw_csv_next_cell(&header, *separator, &cell); count++)
      well_quoted = well_quoted && rw_csv_is_well_quoted(cell);
    if (well_quoted && count > most) {
      most = count;
      best = *separator;
    }
  }
  return best;
}

void rw_csv_append_hint(GString *out, RwSpan header, char separator) {
  if (tell_separator(header) != separator)
    g_string_append_printf(out, "sep=%c\r\n", separator);
}

static gboolean measure(RwSpan row, char separator, guint *cells, guint *filled, GError **error) {
  for (RwSpan cell; rw_csv_next_cell(&row, separator, &cell);) {
    ++*cells;
    if (!rw_csv_is_blank(cell, ' ') && !rw_span_is(cell, "\"\""))
      *filled = *cells;
    if (!rw_csv_is_well_quoted(cell))
      return rw_fail(error, RW_ERROR_INVALID,
                     _("The quote that starts column %u is not closed, or text follows it. Within quotes, "
                       "write a quote twice"),
                     *cells);
  }
  return TRUE;
}

static gboolean find_rows(RwCsvIndex *index, GError **error) {
  const RwCsvDefinition *definition = index->definition;
  RwSpan rest = index->buffer.source.span;
  index->separator = definition->separator;
  if (!index->separator)
    index->separator = rw_csv_take_hint(&rest);
  index->separator_is_told = !index->separator;
  if (index->separator_is_told)
    index->separator = tell_separator(rest);

  guint named = 0;
  if (!definition->has_header)
    index->columns = definition->names ? g_strv_length(definition->names) : RW_CSV_NO_COLUMN;
  else if (!rw_csv_next_row(&rest, index->separator, &index->header))
    return rw_fail(error, RW_ERROR_INVALID, _("There is no header row"));
  else if (!measure(index->header, index->separator, &index->columns, &named, error))
    return FALSE;

  index->is_spaced = rw_span_has_prefix(rw_csv_find_cell(index->header, index->separator, 1), " ");
  RwSpan next;
  if (!rw_csv_next_row(&rest, index->separator, &index->row))
    return rw_fail(error, RW_ERROR_INVALID, _("The message has no row of values"));
  index->has_more_rows = rw_csv_next_row(&rest, index->separator, &next);
  return measure(index->row, index->separator, &index->cells, &index->filled, error);
}

RwIndex *rw_csv_index(const RwFormat *format, GBytes *bytes, RwEncoding encoding, GError **error) {
  RwCsvIndex *index = g_new0(RwCsvIndex, 1);
  index->definition = rw_csv_get_definition(format);
  if (rw_buffer_init(&index->buffer, bytes, encoding, error) && find_rows(index, error))
    return (RwIndex *)index;
  rw_csv_free_index((RwIndex *)index);
  return NULL;
}

void rw_csv_free_index(RwIndex *index) {
  rw_buffer_clear(&((RwCsvIndex *)index)->buffer);
  g_free(index);
}

RwSpan rw_csv_find_cell(RwSpan row, char separator, guint column) {
  for (RwSpan cell; rw_csv_next_cell(&row, separator, &cell); column--)
    if (column == 0)
      return cell;
  return (RwSpan){0};
}

char *rw_csv_decode_cell(const RwCsvIndex *index, RwSpan cell, const char *place, GError **error) {
  if (index->is_spaced && rw_span_has_prefix(cell, " ") && cell.data != index->row.data &&
      cell.data != index->header.data)
    cell = rw_span_skip(cell, 1);
  if (!rw_span_has_prefix(cell, "\"") || !rw_csv_is_well_quoted(cell))
    return rw_decode_field(cell, index->buffer.source.charset, place, error);
  g_autoptr(GString) text = g_string_sized_new(cell.size);
  rw_csv_unquote(cell, text);
  return rw_decode_field(rw_span_of_gstring(text), index->buffer.source.charset, place, error);
}

gboolean rw_csv_check_one_row(const RwCsvIndex *index, GError **error) {
  return !index->has_more_rows ||
         rw_fail(error, RW_ERROR_INVALID, _("The message has more than one row. De-batch it first"));
}

gboolean rw_csv_check_width(const RwCsvIndex *index, GError **error) {
  return index->filled <= index->columns ||
         rw_fail(error, RW_ERROR_INVALID,
                 _("The row has %u cells, but only %u columns have a name. Put quotes around a value that "
                   "holds “%c”"),
                 index->filled, index->columns, index->separator);
}
