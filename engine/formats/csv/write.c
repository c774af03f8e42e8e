/* Edits a row, and assembles a new one. */

#include "engine/core/error.h"
#include "engine/formats/csv/private.h"

#include <glib/gi18n.h>

static char get_separator(const RwCsvDefinition *definition) {
  return (char)(definition->separator ? definition->separator : ',');
}

/* Quotes do not keep a spreadsheet from running a cell. Numbers, telephone numbers and results such as “+ve”
 * or “=5” can call nothing. */
static gboolean is_formula(const char *text) {
  text += strspn(text, " \t\r\n");
  if (*text == '=')
    return text[1 + strspn(text + 1, "0123456789.,= ")] != '\0';
  if (!*text || !strchr("+-@", *text))
    return FALSE;
  for (const char *at = text + 1; *at; at++)
    if (*at == '|' || *at == '!' ||
        (*at == '(' && g_ascii_isalnum(at[-1]) && text + strspn(text, "+-0123456789 ") < at))
      return TRUE;
  return FALSE;
}

/* Newly allocated. */
static char *keep_as_text(const RwCsvDefinition *definition, const char *text) {
  return g_strconcat(!definition->writes_formulas && is_formula(text) ? "'" : "", text, NULL);
}

gboolean rw_csv_escape(const RwFormat *format, const char *text, GString *out, GError **error) {
  g_autofree char *value = keep_as_text(rw_csv_get_definition(format), text);
  rw_csv_quote(out, value, get_separator(rw_csv_get_definition(format)));
  return TRUE;
}

/* Nothing in a name may pass for the separator, or for a blank after it. */
static void quote_name(GString *out, const char *name, char separator) {
  if (*name == ' ' || strpbrk(name, RW_CSV_SEPARATORS))
    rw_csv_quote_always(out, name);
  else
    rw_csv_quote(out, name, separator);
}

/* A blank row would be passed over when it is read, so its first cell gets quotes. */
static void keep_row(GString *row, char separator) {
  if (!rw_csv_is_blank(rw_span_of_gstring(row), separator))
    return;
  g_string_insert_c(row, (gssize)rw_csv_find_cell(rw_span_of_gstring(row), separator, 0).size, '"');
  g_string_prepend_c(row, '"');
}

static void put_cell(GString *row, char separator, guint column, RwSpan written) {
  for (guint count = rw_csv_count_cells(rw_span_of_gstring(row), separator); count <= column; count++)
    g_string_append_c(row, separator);
  const RwSpan cell = rw_csv_find_cell(rw_span_of_gstring(row), separator, column);
  const gssize start = cell.data - row->str;
  g_string_erase(row, start, (gssize)cell.size);
  g_string_insert_len(row, start, written.data, (gssize)written.size);
}

static void remove_cell(GString *row, char separator, guint column) {
  const RwSpan cell = rw_csv_find_cell(rw_span_of_gstring(row), separator, column);
  if (cell.data)
    g_string_erase(row, cell.data - row->str - (column > 0), (gssize)MIN(cell.size + 1, row->len));
}

typedef struct {
  const RwCsvIndex *index;
  const RwEdit *edit;
  GString *header;
  GString *row;
} Change;

static gboolean add_column(const Change *change, guint *column, GError **error) {
  const RwCsvIndex *index = change->index;
  const char *name = change->edit->path->text;
  if (!index->header.data)
    return rw_fail(error, RW_ERROR_INVALID, _("There is no column “%s”, and no header to add it to"), name);
  g_autoptr(GString) quoted = g_string_new(NULL);
  g_autoptr(GString) written = g_string_new(NULL);
  quote_name(quoted, name, index->separator);
  *column = *column == RW_CSV_NO_COLUMN ? index->columns : *column;
  if (!rw_encode_field(quoted->str, index->buffer.source.charset, name, written, error))
    return FALSE;
  put_cell(change->header, index->separator, *column, rw_span_of_gstring(written));
  return TRUE;
}

/* A cell that was in quotes stays in them. */
static gboolean set_cell(const Change *change, guint column, const char *text, GError **error) {
  const RwCsvIndex *index = change->index;
  const RwSpan old = rw_csv_find_cell(index->row, index->separator, column);
  g_autofree char *before = old.data ? rw_csv_decode_cell(index, old, "", NULL) : NULL;
  if (g_strcmp0(before, text) == 0)
    return TRUE;
  g_autofree char *value = keep_as_text(index->definition, text);
  g_autoptr(GString) quoted = g_string_new(NULL);
  g_autoptr(GString) written = g_string_new(NULL);
  if ((old.data && rw_span_has_prefix(old, "\"")) || (index->is_spaced && *value == ' '))
    rw_csv_quote_always(quoted, value);
  else
    rw_csv_quote(quoted, value, index->separator);
  if (!rw_encode_field(quoted->str, index->buffer.source.charset, change->edit->path->text, written, error))
    return FALSE;
  put_cell(change->row, index->separator, column, rw_span_of_gstring(written));
  return TRUE;
}

static gboolean apply(const Change *change, guint column, GError **error) {
  const RwCsvIndex *index = change->index;
  if (change->edit->kind == RW_EDIT_INSERT)
    return rw_fail(error, RW_ERROR_INVALID, _("Nothing repeats in a CSV row. Set a new column to add it"));
  if (change->edit->kind != RW_EDIT_REMOVE)
    return (column < index->columns || add_column(change, &column, error)) &&
           set_cell(change, column, change->edit->value, error);
  if (!index->header.data)
    return column >= index->cells || set_cell(change, column, "", error);
  remove_cell(change->header, index->separator, column);
  remove_cell(change->row, index->separator, column);
  keep_row(change->header, index->separator);
  return TRUE;
}

GBytes *rw_csv_edit(const RwIndex *base, const RwEdit *edit, RwEncoding *encoding, GError **error) {
  const RwCsvIndex *index = rw_csv_cast(base);
  g_autoptr(GString) header = g_string_new_len(index->header.data, (gssize)index->header.size);
  g_autoptr(GString) row = g_string_new_len(index->row.data, (gssize)index->row.size);
  guint column = 0;
  if (!rw_csv_find_column(index, edit->path, &column, error) ||
      !apply(&(Change){index, edit, header, row}, column, error))
    return NULL;
  keep_row(row, index->separator);

  g_autoptr(GArray) splices = rw_splices_new();
  g_autoptr(GString) hint = g_string_new(NULL);
  if (index->separator_is_told)
    rw_csv_append_hint(hint, rw_span_of_gstring(header), index->separator);
  g_string_prepend(header, hint->str);
  if (index->header.data)
    rw_splices_add(splices, index->header, rw_span_of_gstring(header));
  rw_splices_add(splices, index->row, rw_span_of_gstring(row));
  return rw_buffer_splice(&index->buffer, splices, error);
}

/* The names and values of a row that is being assembled. Both are borrowed, and NULL for a free column. */
typedef struct {
  GPtrArray *names;
  GPtrArray *values;
  guint first_free;
} Table;

static guint choose_column(Table *table, const RwCsvDefinition *definition, const char *name) {
  guint column = rw_csv_parse_position(name);
  if (column == RW_CSV_NO_COLUMN && definition->names)
    column = rw_csv_find_name(table->names, name);
  if (column != RW_CSV_NO_COLUMN || !definition->has_header)
    return column;
  while (table->first_free < table->names->len && table->names->pdata[table->first_free])
    table->first_free++;
  return table->first_free;
}

static gboolean place(Table *table, const RwCsvDefinition *definition, const RwPart *part, GError **error) {
  const guint column = choose_column(table, definition, part->name);
  if (part->children->len > 0)
    return rw_fail(error, RW_ERROR_INVALID, _("“%s” has parts, which a CSV cell cannot hold"), part->name);
  if (column == RW_CSV_NO_COLUMN)
    return rw_fail(error, RW_ERROR_INVALID, _("There is no column “%s”, and no header to add it to"),
                   part->name);
  g_ptr_array_set_size(table->names, (int)MAX(table->names->len, column + 1));
  g_ptr_array_set_size(table->values, (int)table->names->len);
  if (table->values->pdata[column])
    return rw_fail(error, RW_ERROR_INVALID, _("The column “%s” is given two values"), part->name);
  if (!table->names->pdata[column])
    table->names->pdata[column] = part->name;
  table->values->pdata[column] = part->value;
  return TRUE;
}

static void append_row(GString *out, const GPtrArray *cells, const RwCsvDefinition *definition,
                       void (*quote)(GString *, const char *, char)) {
  const char separator = get_separator(definition);
  g_autoptr(GString) row = g_string_new(NULL);
  for (guint i = 0; i < cells->len; i++) {
    if (i > 0)
      g_string_append_c(row, separator);
    g_autofree char *text = keep_as_text(definition, cells->pdata[i] ? cells->pdata[i] : "");
    quote(row, text, separator);
  }
  keep_row(row, separator);
  g_string_append_printf(out, "%s\r\n", row->str);
}

GBytes *rw_csv_assemble(const RwFormat *format, const RwPart *root, GError **error) {
  const RwCsvDefinition *definition = rw_csv_get_definition(format);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  g_autoptr(GPtrArray) values = g_ptr_array_new();
  for (char **name = definition->names; name && *name; name++) {
    g_ptr_array_add(names, *name);
    g_ptr_array_add(values, NULL);
  }
  /* Those with a number go first, and the others fill the gaps. */
  Table table = {names, values, 0};
  for (int numbered = TRUE; numbered >= FALSE; numbered--) {
    for (guint i = 0; i < root->children->len; i++) {
      const RwPart *part = rw_part_child(root, i);
      if ((rw_csv_parse_position(part->name) != RW_CSV_NO_COLUMN) == numbered &&
          !place(&table, definition, part, error))
        return NULL;
    }
  }
  GString *out = g_string_new(NULL);
  if (definition->has_header)
    append_row(out, names, definition, quote_name);
  append_row(out, values, definition, rw_csv_quote);
  return g_string_free_to_bytes(out);
}
