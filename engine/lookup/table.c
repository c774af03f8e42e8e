#include "engine/lookup/table.h"

#include "engine/core/error.h"
#include "engine/formats/csv/scan.h"

#include <glib/gi18n.h>

struct RwTable {
  GBytes *bytes;
  RwCsvLayout layout;
  GStrv columns;
  guint n_columns;
  GArray *rows; /* RwSpan */
  GMutex lock;
  GPtrArray *indexes;
};

struct RwTableIndex {
  const RwTable *table;
  GArray *columns; /* guint */
  guint mask;
  guint *slots;  /* open addressing; the first row of a key, or RW_NO_ROW */
  guint *hashes; /* by row, as is the next */
  guint *next;
};

static gboolean append_cell(RwSpan cell, GString *out) {
  while (cell.size > 0 && (cell.data[0] == ' ' || cell.data[0] == '\t'))
    cell = rw_span_skip(cell, 1);
  while (cell.size > 0 && (rw_span_end(cell)[-1] == ' ' || rw_span_end(cell)[-1] == '\t'))
    cell.size--;
  return rw_csv_unquote(cell, out);
}

static void read_cell(const RwTable *table, guint row, guint column, GString *out) {
  RwSpan rest = rw_table_get_row_span(table, row);
  for (RwSpan cell; rw_csv_next_cell(&rest, table->layout.separator, &cell);)
    if (column-- == 0) {
      append_cell(cell, out);
      return;
    }
}

static gboolean read_columns(RwTable *table, GError **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(8, g_free, TRUE);
  RwSpan rest = table->layout.header;
  for (RwSpan cell; rw_csv_next_cell(&rest, table->layout.separator, &cell);) {
    g_autoptr(GString) name = g_string_new(NULL);
    if (!append_cell(cell, name))
      return rw_fail(error, RW_ERROR_INVALID, _("A quote is not closed, or text follows it"));
    if (name->len > 0 && g_ptr_array_find_with_equal_func(names, name->str, g_str_equal, NULL))
      return rw_fail(error, RW_ERROR_INVALID, _("Two columns are called “%s”"), name->str);
    g_ptr_array_add(names, g_strdup(name->str));
  }
  table->n_columns = names->len;
  table->columns = (GStrv)g_ptr_array_free(g_steal_pointer(&names), FALSE);
  return TRUE;
}

static gboolean check_row(const RwTable *table, RwSpan row, GString *scratch, GError **error) {
  guint column = 0;
  for (RwSpan cell; rw_csv_next_cell(&row, table->layout.separator, &cell); column++) {
    if (column < table->n_columns && !memchr(cell.data, '"', cell.size))
      continue;
    if (!append_cell(cell, g_string_truncate(scratch, 0)))
      return rw_fail(error, RW_ERROR_INVALID, _("A quote is not closed, or text follows it"));
    if (column >= table->n_columns && scratch->len > 0)
      return rw_fail(
          error, RW_ERROR_INVALID,
          _("The row has more cells than there are columns. Put a value that holds “%c” in quotes"),
          table->layout.separator);
  }
  return TRUE;
}

static guint find_line(RwSpan text, const char *place) {
  guint line = 1;
  for (const char *at = text.data; at < place; at++)
    line += *at == '\n' || (*at == '\r' && at[1] != '\n');
  return line;
}

static gboolean read_rows(RwTable *table, guint *line, GError **error) {
  g_autoptr(GString) scratch = g_string_new(NULL);
  RwSpan rest = table->layout.rows;
  for (RwSpan row; rw_csv_next_row(&rest, table->layout.separator, &row);) {
    if (!check_row(table, row, scratch, error)) {
      *line = find_line(rw_span_of_bytes(table->bytes), row.data);
      return FALSE;
    }
    g_array_append_val(table->rows, row);
  }
  return TRUE;
}

static void index_free(RwTableIndex *index) {
  g_array_unref(index->columns);
  g_free(index->slots);
  g_free(index->hashes);
  g_free(index->next);
  g_free(index);
}

RwTable *rw_table_new(GBytes *bytes, guint *line, GError **error) {
  RwTable *table = g_new(RwTable, 1);
  *table = (RwTable){.bytes = g_bytes_ref(bytes),
                     .rows = g_array_new(FALSE, FALSE, sizeof(RwSpan)),
                     .indexes = g_ptr_array_new_with_free_func((GDestroyNotify)index_free)};
  g_mutex_init(&table->lock);
  const gboolean has_layout = rw_csv_find_layout(rw_span_of_bytes(bytes), &table->layout, error);
  *line = has_layout ? table->layout.header_line : 1;
  if (!has_layout || !read_columns(table, error) || !read_rows(table, line, error))
    g_clear_pointer(&table, rw_table_free);
  return table;
}

void rw_table_free(RwTable *table) {
  g_ptr_array_unref(table->indexes);
  g_array_unref(table->rows);
  g_strfreev(table->columns);
  g_bytes_unref(table->bytes);
  g_mutex_clear(&table->lock);
  g_free(table);
}

const char *const *rw_table_get_columns(const RwTable *table) {
  return (const char *const *)table->columns;
}

guint rw_table_count_columns(const RwTable *table) {
  return table->n_columns;
}

guint rw_table_count_rows(const RwTable *table) {
  return table->rows->len;
}

gboolean rw_table_find_column(const RwTable *table, const char *name, guint *column, GError **error) {
  for (gboolean exact = TRUE; exact >= FALSE; exact--)
    for (*column = 0; *column < table->n_columns; (*column)++)
      if ((exact ? strcmp : g_ascii_strcasecmp)(table->columns[*column], name) == 0)
        return TRUE;
  g_autofree char *names = g_strjoinv(", ", table->columns);
  return rw_fail(error, RW_ERROR_INVALID, _("The table has no column “%s”. It has: %s"), name, names);
}

char *rw_table_get_cell(const RwTable *table, guint row, guint column) {
  GString *text = g_string_new(NULL);
  read_cell(table, row, column, text);
  return g_string_free(text, FALSE);
}

RwSpan rw_table_get_header_span(const RwTable *table) {
  return table->layout.header;
}

RwSpan rw_table_get_row_span(const RwTable *table, guint row) {
  return g_array_index(table->rows, RwSpan, row);
}

char rw_table_get_separator(const RwTable *table) {
  return table->layout.separator;
}

/* A key is its values, each followed by a NUL, which no value holds. */
static void read_key(const RwTableIndex *index, guint row, GString *key) {
  g_string_truncate(key, 0);
  for (guint i = 0; i < index->columns->len; i++) {
    read_cell(index->table, row, g_array_index(index->columns, guint, i), key);
    g_string_append_c(key, '\0');
  }
}

/* GLib's own hash gives codes that follow each other neighbouring values, which would pile up here. */
static guint hash_key(const GString *key) {
  guint64 hash = 14695981039346656037U;
  for (gsize i = 0; i < key->len; i++)
    hash = (hash ^ (guchar)key->str[i]) * 1099511628211U;
  return (guint)(hash ^ hash >> 32);
}

static guint *find_slot(const RwTableIndex *index, const GString *key, guint hash, GString *scratch) {
  for (guint place = hash & index->mask;; place = (place + 1) & index->mask) {
    const guint row = index->slots[place];
    if (row != RW_NO_ROW && index->hashes[row] != hash)
      continue;
    if (row != RW_NO_ROW)
      read_key(index, row, scratch);
    if (row == RW_NO_ROW || g_string_equal(scratch, key))
      return &index->slots[place];
  }
}

static RwTableIndex *index_new(const RwTable *table, const guint *columns, guint count) {
  const guint rows = table->rows->len;
  const guint size = 2U << g_bit_storage(rows);
  RwTableIndex *index = g_new(RwTableIndex, 1);
  *index = (RwTableIndex){table,
                          g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(guint)), columns, count),
                          size - 1,
                          memset(g_new(guint, size), 0xFF, size * sizeof(guint)),
                          g_new(guint, rows + 1),
                          g_new(guint, rows + 1)};

  g_autoptr(GString) key = g_string_new(NULL);
  g_autoptr(GString) scratch = g_string_new(NULL);
  for (guint row = rows; row-- > 0;) {
    read_key(index, row, key);
    index->hashes[row] = hash_key(key);
    guint *slot = find_slot(index, key, index->hashes[row], scratch);
    index->next[row] = *slot;
    *slot = row;
  }
  return index;
}

const RwTableIndex *rw_table_get_index(const RwTable *table, const guint *columns, guint count) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new((GMutex *)&table->lock);
  for (guint i = 0; i < table->indexes->len; i++) {
    const RwTableIndex *index = table->indexes->pdata[i];
    if (index->columns->len == count && memcmp(index->columns->data, columns, count * sizeof *columns) == 0)
      return index;
  }
  g_ptr_array_add(table->indexes, index_new(table, columns, count));
  return table->indexes->pdata[table->indexes->len - 1];
}

guint rw_table_index_find(const RwTableIndex *index, const char *const *values) {
  g_autoptr(GString) key = g_string_new(NULL);
  g_autoptr(GString) scratch = g_string_new(NULL);
  for (guint i = 0; i < index->columns->len; i++)
    g_string_append_len(key, values[i], (gssize)strlen(values[i]) + 1);
  return *find_slot(index, key, hash_key(key), scratch);
}

guint rw_table_index_next(const RwTableIndex *index, guint row) {
  return index->next[row];
}
