#pragma once

#include "engine/core/span.h"

/* An RFC 4180 scanner that allocates nothing. Every span it gives is borrowed from the text. A quote has a
 * meaning only at the start of a cell, and one that is never closed runs to the end of the text. */

/* Those that are told from the text. */
#define RW_CSV_SEPARATORS ",;\t|"

/* rw_csv_find_layout() looks at no more rows than this. */
#define RW_CSV_SAMPLE_ROWS 50

typedef struct {
  char separator;
  RwSpan header; /* without its line end */
  RwSpan rows;   /* all that follows that line end */
  guint header_line;
} RwCsvLayout;

/* Passes over a byte-order mark, blank rows, Excel's sep= line and title rows. The separator is a comma, a
 * semicolon, a tab or a bar. Fails if there is no row, or if two separators fit equally well. */
gboolean rw_csv_find_layout(RwSpan text, RwCsvLayout *layout, GError **error);

/* The same where @separator is known, unless it is 0. */
gboolean rw_csv_find_layout_with(RwSpan text, char separator, RwCsvLayout *layout, GError **error);

/* Takes Excel's sep= line off @text and returns the separator that it names; 0 if there is none. */
char rw_csv_take_hint(RwSpan *text);

/* Takes the next row off @rest, blank or not, with its CR, LF or CRLF. @row is without that line end. */
gboolean rw_csv_next_line(RwSpan *rest, char separator, RwSpan *row);

/* Whether @row has only separators and white space. */
gboolean rw_csv_is_blank(RwSpan row, char separator);

/* As rw_csv_next_line(), but passes over blank rows. FALSE at the end. */
gboolean rw_csv_next_row(RwSpan *rest, char separator, RwSpan *row);

/* Takes the next cell off @rest, whose data is NULL after the last one. @cell keeps its quotes. */
gboolean rw_csv_next_cell(RwSpan *rest, char separator, RwSpan *cell);

guint rw_csv_count_cells(RwSpan row, char separator);

/* FALSE if a quote is not closed, or if text follows it. */
gboolean rw_csv_is_well_quoted(RwSpan cell);

/* Appends the cell's text, unless it is not well quoted. */
gboolean rw_csv_unquote(RwSpan cell, GString *out);

/* Appends @text as one cell, in quotes only if it needs them. */
void rw_csv_quote(GString *out, const char *text, char separator);

/* Appends @text in quotes. */
void rw_csv_quote_always(GString *out, const char *text);
