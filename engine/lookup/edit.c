#include "engine/lookup/edit.h"

#include "engine/formats/csv/scan.h"
#include "engine/lookup/miss.h"

#include <glib/gi18n.h>

#define SEPARATORS ",;\t|"

/* Copies a table's file from its start to its end, with changes on the way. */
typedef struct {
  RwTransaction *transaction;
  const char *path;
  const RwTable *table;
  RwSpan text;
  char separator;
  guint columns; /* after the edit */
  const char *copied;
  GString *out;
} Rewrite;

/* Refuses the transaction unless the table has that row and that column. RW_NO_ROW asks for no row. */
static gboolean begin(Rewrite *rewrite, RwTransaction *transaction, const char *path, guint row,
                      guint column) {
  const RwFile *file = rw_project_find_file(rw_transaction_get_base(transaction), path);
  const RwTable *table = file ? file->table : NULL;
  if (!table || (row != RW_NO_ROW && row >= rw_table_count_rows(table)) ||
      column >= rw_table_count_columns(table)) {
    rw_transaction_refuse(transaction, _("%s is broken, or has no such cell"), path);
    return FALSE;
  }
  const RwSpan text = rw_span_of_bytes(file->bytes);
  *rewrite = (Rewrite){transaction,
                       path,
                       table,
                       text,
                       rw_table_get_separator(table),
                       rw_table_count_columns(table),
                       text.data,
                       g_string_sized_new(text.size + 256)};
  return TRUE;
}

/* Copies all that comes before @span, and leaves that out. */
static void drop(Rewrite *rewrite, RwSpan span) {
  rw_string_append_span(rewrite->out, rw_span_between(rewrite->copied, span.data));
  rewrite->copied = rw_span_end(span);
}

/* The header and the separator are guessed from the content, so an edit could change the guess. */
static void finish(Rewrite *rewrite) {
  drop(rewrite, (RwSpan){rw_span_end(rewrite->text), 0});
  g_autoptr(GBytes) bytes = g_string_free_to_bytes(rewrite->out);
  const RwSpan text = rw_span_of_bytes(bytes);
  RwCsvLayout layout;
  if (rw_csv_find_layout(text, &layout, NULL) &&
      layout.header.data - text.data == rw_table_get_header_span(rewrite->table).data - rewrite->text.data &&
      rw_csv_count_cells(layout.header, layout.separator) == rewrite->columns &&
      (layout.separator == rewrite->separator || rewrite->columns == 1))
    rw_transaction_put_file(rewrite->transaction, rewrite->path, bytes);
  else
    rw_transaction_refuse(rewrite->transaction,
                          _("After this edit %s would be read with another header or separator"),
                          rewrite->path);
}

static void write_value(const Rewrite *rewrite, const char *value) {
  const gboolean is_padded = *value && (g_ascii_isspace(*value) || g_ascii_isspace(value[strlen(value) - 1]));
  if (is_padded || (rewrite->columns == 1 && strpbrk(value, SEPARATORS)))
    rw_csv_quote_always(rewrite->out, value);
  else
    rw_csv_quote(rewrite->out, value, rewrite->separator);
}

/* With one column left, nothing tells which separator the file has. */
static void write_only_cell(const Rewrite *rewrite, RwSpan cell) {
  g_autofree char *text = g_strstrip(g_strndup(cell.data, cell.size));
  if (*text != '"' && strpbrk(text, SEPARATORS))
    rw_csv_quote_always(rewrite->out, text);
  else
    rw_string_append_span(rewrite->out, cell);
}

static void write_separators(const Rewrite *rewrite, guint count) {
  while (count-- > 0)
    g_string_append_c(rewrite->out, rewrite->separator);
}

/* A blank line is no row, so the one written since @start gets a pair of quotes if it is empty. */
static void keep_row(const Rewrite *rewrite, gsize start) {
  const RwSpan row = {rewrite->out->str + start, rewrite->out->len - start};
  if (!rw_csv_is_blank(row, rewrite->separator))
    return;
  g_string_append(g_string_truncate(rewrite->out, start), "\"\"");
  write_separators(rewrite, rewrite->columns - 1);
}

/* Writes @row with @value in @column or, if that is NULL, without the column. */
static void rewrite_row(Rewrite *rewrite, RwSpan row, guint column, const char *value) {
  drop(rewrite, row);
  const gsize start = rewrite->out->len;
  guint written = 0;
  for (guint i = 0; row.data || (value && i <= column); i++) {
    RwSpan cell = {"", 0};
    rw_csv_next_cell(&row, rewrite->separator, &cell);
    if (i == column && !value)
      continue;
    write_separators(rewrite, written++ > 0);
    if (i == column)
      write_value(rewrite, value);
    else if (rewrite->columns == 1)
      write_only_cell(rewrite, cell);
    else
      rw_string_append_span(rewrite->out, cell);
  }
  keep_row(rewrite, start);
}

void rw_edit_table_set_cell(RwTransaction *transaction, const char *path, guint row, guint column,
                            const char *value) {
  Rewrite rewrite;
  if (!begin(&rewrite, transaction, path, row, column))
    return;
  g_autofree char *old_value = rw_table_get_cell(rewrite.table, row, column);
  if (!g_str_equal(old_value, value))
    rewrite_row(&rewrite, rw_table_get_row_span(rewrite.table, row), column, value);
  finish(&rewrite);
}

/* Empty if @row ends the file. */
static RwSpan get_line_end(const Rewrite *rewrite, RwSpan row) {
  const RwSpan rest = rw_span_between(rw_span_end(row), rw_span_end(rewrite->text));
  return (RwSpan){rest.data, rw_span_has_prefix(rest, "\r\n") ? 2 : MIN(rest.size, 1)};
}

/* @values has one for each column, or NULL for an empty cell. */
static void append_row(Rewrite *rewrite, const char *const *values) {
  const guint count = rw_table_count_rows(rewrite->table);
  const RwSpan header = rw_table_get_header_span(rewrite->table);
  const RwSpan line_end = get_line_end(rewrite, header);
  drop(rewrite,
       (RwSpan){rw_span_end(count > 0 ? rw_table_get_row_span(rewrite->table, count - 1) : header), 0});
  rw_string_append_span(rewrite->out, line_end.size > 0 ? line_end : rw_span_of_string("\n"));
  const gsize start = rewrite->out->len;
  for (guint i = 0; i < rewrite->columns; i++) {
    write_separators(rewrite, i > 0);
    write_value(rewrite, values[i] ? values[i] : "");
  }
  keep_row(rewrite, start);
}

void rw_edit_table_add_row(RwTransaction *transaction, const char *path) {
  Rewrite rewrite;
  if (!begin(&rewrite, transaction, path, RW_NO_ROW, 0))
    return;
  g_autofree const char **values = g_new0(const char *, rewrite.columns);
  append_row(&rewrite, values);
  finish(&rewrite);
}

static void append_miss(Rewrite *rewrite, const RwMiss *miss) {
  g_autofree const char **values = g_new0(const char *, rewrite->columns);
  for (guint i = 0; miss->columns[i]; i++) {
    g_autoptr(GError) error = NULL;
    guint column = 0;
    if (rw_table_find_column(rewrite->table, miss->columns[i], &column, &error))
      values[column] = miss->values[i];
    else
      rw_transaction_refuse(rewrite->transaction, "%s", error->message);
  }
  append_row(rewrite, values);
}

void rw_edit_table_add_misses(RwTransaction *transaction, const char *path, const GPtrArray *misses) {
  Rewrite rewrite;
  if (!begin(&rewrite, transaction, path, RW_NO_ROW, 0))
    return;
  for (guint i = 0; i < misses->len; i++)
    append_miss(&rewrite, misses->pdata[i]);
  finish(&rewrite);
}

void rw_edit_table_remove_row(RwTransaction *transaction, const char *path, guint row) {
  Rewrite rewrite;
  if (!begin(&rewrite, transaction, path, row, 0))
    return;
  const RwSpan span = rw_table_get_row_span(rewrite.table, row);
  drop(&rewrite, (RwSpan){span.data, span.size + get_line_end(&rewrite, span).size});
  finish(&rewrite);
}

static void name_column(Rewrite *rewrite, guint column, const char *name) {
  const char *const *names = rw_table_get_columns(rewrite->table);
  for (guint i = 0; names[i]; i++)
    if (i != column && g_str_equal(names[i], name))
      rw_transaction_refuse(rewrite->transaction, _("There is already a column “%s”"), name);
  rewrite_row(rewrite, rw_table_get_header_span(rewrite->table), column, name);
}

static void rewrite_rows(Rewrite *rewrite, guint column, const char *value) {
  for (guint row = 0; row < rw_table_count_rows(rewrite->table); row++)
    rewrite_row(rewrite, rw_table_get_row_span(rewrite->table, row), column, value);
}

void rw_edit_table_add_column(RwTransaction *transaction, const char *path, const char *name) {
  Rewrite rewrite;
  if (!begin(&rewrite, transaction, path, RW_NO_ROW, 0))
    return;
  const guint column = rewrite.columns++;
  name_column(&rewrite, column, name);
  rewrite_rows(&rewrite, column, "");
  finish(&rewrite);
}

void rw_edit_table_rename_column(RwTransaction *transaction, const char *path, guint column,
                                 const char *name) {
  Rewrite rewrite;
  if (!begin(&rewrite, transaction, path, RW_NO_ROW, column))
    return;
  name_column(&rewrite, column, name);
  finish(&rewrite);
}

void rw_edit_table_remove_column(RwTransaction *transaction, const char *path, guint column) {
  Rewrite rewrite;
  if (!begin(&rewrite, transaction, path, RW_NO_ROW, column))
    return;
  if (rewrite.columns == 1) {
    rw_transaction_refuse(transaction, _("A table needs at least one column"));
  } else {
    rewrite.columns--;
    rewrite_row(&rewrite, rw_table_get_header_span(rewrite.table), column, NULL);
    rewrite_rows(&rewrite, column, NULL);
  }
  finish(&rewrite);
}
