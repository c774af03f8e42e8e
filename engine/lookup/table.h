#pragma once

#include "engine/core/span.h"

/* A lookup table: a CSV file whose first row names the columns. Immutable, and safe to share between threads.
 * Blanks around a cell that has no quotes are not part of it. */
typedef struct RwTable RwTable;

#define RW_NO_ROW G_MAXUINT

/* @bytes is UTF-8. It adds its own reference to them. On failure @line is the place of the mistake. */
RwTable *rw_table_new(GBytes *bytes, guint *line, GError **error);
void rw_table_free(RwTable *table);

/* NULL-terminated. */
const char *const *rw_table_get_columns(const RwTable *table);
guint rw_table_count_columns(const RwTable *table);
guint rw_table_count_rows(const RwTable *table);

/* By its exact name, else in any letter case. The error lists the columns. */
gboolean rw_table_find_column(const RwTable *table, const char *name, guint *column, GError **error);

/* Newly allocated; empty where a row is short. */
char *rw_table_get_cell(const RwTable *table, guint row, guint column);

/* For those who edit the file: where the header or a row lies in its bytes, without its line end. */
RwSpan rw_table_get_header_span(const RwTable *table);
RwSpan rw_table_get_row_span(const RwTable *table, guint row);
char rw_table_get_separator(const RwTable *table);

/* Finds rows by some of the columns, in a time that does not depend on how many there are. */
typedef struct RwTableIndex RwTableIndex;

/* Borrowed from @table, which builds it the first time. */
const RwTableIndex *rw_table_get_index(const RwTable *table, const guint *columns, guint count);

/* The first row that has @values, one for each of the index's columns; or RW_NO_ROW. */
guint rw_table_index_find(const RwTableIndex *index, const char *const *values);

/* The next row with the same key; or RW_NO_ROW. */
guint rw_table_index_next(const RwTableIndex *index, guint row);
