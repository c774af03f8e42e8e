#include "engine/formats/csv/scan.h"

#include "engine/core/error.h"

#include <glib/gi18n.h>

#define MOST_TITLE_ROWS 20

/* What follows the quote that closes the one at @at. NULL if there is none. */
static const char *skip_quoted(const char *at, const char *end) {
  do {
    at = memchr(at + 1, '"', (gsize)(end - at - 1));
    if (!at)
      return NULL;
    at++;
  } while (at < end && *at == '"');
  return at;
}

static const char *skip_any_quoted(const char *at, const char *end) {
  const char *after = at < end && *at == '"' ? skip_quoted(at, end) : at;
  return after ? after : end;
}

gboolean rw_csv_next_line(RwSpan *rest, char separator, RwSpan *row) {
  if (rest->size == 0)
    return FALSE;
  const char *end = rw_span_end(*rest);
  const char *at = skip_any_quoted(rest->data, end);
  while (at < end && *at != '\n' && *at != '\r')
    at = *at == '"' && at[-1] == separator ? skip_any_quoted(at, end) : at + 1;
  *row = rw_span_between(rest->data, at);
  at += at < end && *at == '\r';
  at += at < end && *at == '\n';
  *rest = rw_span_between(at, end);
  return TRUE;
}

gboolean rw_csv_is_blank(RwSpan row, char separator) {
  /* Old Windows programs end a file with Ctrl+Z. */
  for (gsize i = 0; i < row.size; i++)
    if (row.data[i] != separator && row.data[i] != ' ' && row.data[i] != '\t' && row.data[i] != '\x1A')
      return FALSE;
  return TRUE;
}

gboolean rw_csv_next_row(RwSpan *rest, char separator, RwSpan *row) {
  while (rw_csv_next_line(rest, separator, row))
    if (!rw_csv_is_blank(*row, separator))
      return TRUE;
  return FALSE;
}

gboolean rw_csv_next_cell(RwSpan *rest, char separator, RwSpan *cell) {
  if (!rest->data)
    return FALSE;
  const char *end = rw_span_end(*rest);
  const char *at = skip_any_quoted(rest->data, end);
  at = memchr(at, separator, (gsize)(end - at));
  *cell = rw_span_between(rest->data, at ? at : end);
  *rest = at ? rw_span_between(at + 1, end) : (RwSpan){0};
  return TRUE;
}

guint rw_csv_count_cells(RwSpan row, char separator) {
  guint count = 0;
  for (RwSpan cell; rw_csv_next_cell(&row, separator, &cell);)
    count++;
  return count;
}

gboolean rw_csv_is_well_quoted(RwSpan cell) {
  return !rw_span_has_prefix(cell, "\"") || skip_quoted(cell.data, rw_span_end(cell)) == rw_span_end(cell);
}

gboolean rw_csv_unquote(RwSpan cell, GString *out) {
  if (!rw_span_has_prefix(cell, "\"")) {
    rw_string_append_span(out, cell);
    return TRUE;
  }
  if (!rw_csv_is_well_quoted(cell))
    return FALSE;
  for (gsize i = 1; i + 1 < cell.size; i += cell.data[i] == '"' ? 2 : 1)
    g_string_append_c(out, cell.data[i]);
  return TRUE;
}

void rw_csv_quote_always(GString *out, const char *text) {
  g_string_append_c(out, '"');
  for (const char *at = text; *at; at++) {
    if (*at == '"')
      g_string_append_c(out, '"');
    g_string_append_c(out, *at);
  }
  g_string_append_c(out, '"');
}

void rw_csv_quote(GString *out, const char *text, char separator) {
  if (strpbrk(text, (const char[]){'"', '\r', '\n', separator, '\0'}))
    rw_csv_quote_always(out, text);
  else
    g_string_append(out, text);
}

/* How the first rows read with one separator. */
typedef struct {
  RwSpan span;
  guint cells;  /* 0 if its quotes are wrong */
  guint filled; /* up to the last cell that is not empty */
  guint empty;
  gboolean after_blank;
} Row;

typedef struct {
  char separator;
  RwSpan header;
  guint columns; /* 0 if the separator does not fit */
  guint misfits; /* title rows, and rows that are not as wide as the header */
} Reading;

static Row measure(RwSpan span, char separator, gboolean after_blank) {
  Row row = {.span = span, .after_blank = after_blank};
  gboolean well_quoted = TRUE;
  for (RwSpan cell; rw_csv_next_cell(&span, separator, &cell);) {
    row.cells++;
    well_quoted = well_quoted && rw_csv_is_well_quoted(cell);
    if (cell.size > 0 && !rw_span_is(cell, "\"\""))
      row.filled = row.cells;
    else
      row.empty++;
  }
  row.cells = well_quoted ? row.cells : 0;
  return row;
}

static guint sample(RwSpan text, char separator, Row *rows) {
  guint count = 0;
  gboolean blank = FALSE;
  for (RwSpan span; count < RW_CSV_SAMPLE_ROWS && rw_csv_next_line(&text, separator, &span);) {
    const gboolean after_blank = blank;
    blank = rw_csv_is_blank(span, separator);
    if (!blank)
      rows[count++] = measure(span, separator, after_blank);
  }
  return count;
}

static gboolean heads_the_rest(const Row *rows, guint count) {
  guint fitting = 0;
  for (guint i = 1; i < count; i++)
    fitting += rows[i].cells == rows[0].cells;
  return count == 1 ? rows[0].after_blank : fitting * 2 >= count - 1;
}

/* Headings that span columns leave most of their row empty, above a row with no gap. */
static gboolean groups_columns(const Row *row, const Row *next) {
  return row->empty * 2 >= row->cells && row->empty > 1 && next->cells == row->cells && next->empty == 0;
}

/* A title has one cell, is a comment or groups the columns. Or it is narrower than the header, and has a
 * blank row below it. */
static guint count_titles(const Row *rows, guint count) {
  guint widest = 0;
  for (guint i = 0; i < MIN(count, MOST_TITLE_ROWS); i++) {
    if (rw_span_has_prefix(rows[i].span, "# ") && rows[i].cells != rows[count - 1].cells)
      continue;
    if (i + 2 < count && groups_columns(&rows[i], &rows[i + 1]))
      continue;
    if (rows[i].filled > MAX(widest, 1) && (widest <= 1 || rows[i].after_blank) &&
        heads_the_rest(rows + i, count - i))
      return i;
    widest = MAX(widest, rows[i].filled);
  }
  return 0;
}

static Reading read_with(RwSpan text, char separator) {
  Row rows[RW_CSV_SAMPLE_ROWS];
  const guint count = sample(text, separator, rows);
  if (count == 0)
    return (Reading){.separator = separator};
  const guint titles = count_titles(rows, count);
  Reading reading = {separator, rows[titles].span, rows[titles].cells > 1 ? rows[titles].cells : 0, titles};
  for (guint i = titles; i < count; i++)
    reading.misfits += rows[i].cells != reading.columns;
  return reading;
}

static int compare(const Reading *a, const Reading *b) {
  if (a->columns > 0 && b->columns > 0 && a->misfits != b->misfits)
    return a->misfits < b->misfits ? 1 : -1;
  return (a->columns > b->columns) - (a->columns < b->columns);
}

static gboolean choose(RwSpan text, const char *separators, Reading *best, GError **error) {
  char rival = 0;
  *best = read_with(text, separators[0]);
  for (const char *separator = separators + 1; *separator; separator++) {
    const Reading reading = read_with(text, *separator);
    const int order = compare(&reading, best);
    if (order > 0)
      *best = reading;
    if (order >= 0)
      rival = (char)(order == 0 && reading.columns > 0 ? *separator : 0);
  }
  if (!best->header.data)
    return rw_fail(error, RW_ERROR_INVALID, _("There is no header row"));
  return !rival || rw_fail(error, RW_ERROR_INVALID,
                           _("The columns could be separated by “%c” or by “%c”. Make sep=%c the first line, "
                             "or name the separator in a format definition"),
                           best->separator, rival, best->separator);
}

char rw_csv_take_hint(RwSpan *text) {
  RwSpan rest = *text;
  RwSpan row;
  if (!rw_csv_next_row(&rest, ',', &row))
    return 0;
  row = rw_span_skip(row, row.data[0] == '"');
  if (row.size < 5 || g_ascii_strncasecmp(row.data, "sep=", 4) != 0 ||
      !(row.data[4] == '\t' || g_ascii_ispunct(row.data[4])) || row.data[4] == '"')
    return 0;
  *text = rest;
  return row.data[4];
}

gboolean rw_csv_find_layout_with(RwSpan text, char separator, RwCsvLayout *layout, GError **error) {
  RwSpan rest = rw_span_skip(text, rw_span_has_prefix(text, RW_UTF8_BOM) ? strlen(RW_UTF8_BOM) : 0);
  const char hint = rw_csv_take_hint(&rest);
  const char known[] = {(char)(separator ? separator : hint), '\0'};
  Reading best;
  if (!choose(rest, *known ? known : RW_CSV_SEPARATORS, &best, error))
    return FALSE;

  *layout =
      (RwCsvLayout){best.separator, best.header, rw_span_between(best.header.data, rw_span_end(text)), 1};
  rw_csv_next_line(&layout->rows, best.separator, &layout->header);
  for (const char *at = text.data; at < best.header.data; at++)
    layout->header_line += *at == '\n' || (*at == '\r' && at[1] != '\n');
  return TRUE;
}

gboolean rw_csv_find_layout(RwSpan text, RwCsvLayout *layout, GError **error) {
  return rw_csv_find_layout_with(text, 0, layout, error);
}
