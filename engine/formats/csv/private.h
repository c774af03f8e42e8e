#pragma once

/* What the files of the CSV format share. */

#include "engine/formats/buffer.h"
#include "engine/formats/csv/scan.h"

#define RW_CSV_NO_COLUMN G_MAXUINT

typedef struct {
  char separator; /* 0 to tell it from the text */
  gboolean has_header;
  gboolean writes_formulas;
  guint skip;
  GStrv names; /* nullable */
} RwCsvDefinition;

typedef struct {
  RwPath base;
  guint column; /* from 0, for a path such as #3; else RW_CSV_NO_COLUMN */
} RwCsvPath;

typedef struct {
  RwBuffer buffer;
  const RwCsvDefinition *definition;
  char separator;
  gboolean separator_is_told; /* by the header, and not by a definition or a sep= line */
  RwSpan header;              /* its data is NULL if there is none */
  RwSpan row;
  gboolean is_spaced; /* the header has a blank after its separator, so such a blank is no part of a value */
  guint columns;      /* that have a name; RW_CSV_NO_COLUMN if any number will do */
  guint cells;
  guint filled; /* the cells up to the last that is not empty */
  gboolean has_more_rows;
} RwCsvIndex;

static inline const RwCsvIndex *rw_csv_cast(const RwIndex *index) {
  return (const RwCsvIndex *)index;
}

/* define.c */
RwDefinition *rw_csv_define(xmlNode *root, guint *line, GError **error);
/* Never NULL. */
const RwCsvDefinition *rw_csv_get_definition(const RwFormat *format);

/* index.c */
RwIndex *rw_csv_index(const RwFormat *format, GBytes *bytes, RwEncoding encoding, GError **error);
void rw_csv_free_index(RwIndex *index);
/* Appends a sep= line, unless a message that starts with @header is read with @separator anyway. */
void rw_csv_append_hint(GString *out, RwSpan header, char separator);
/* Its data is NULL if @row is too short. */
RwSpan rw_csv_find_cell(RwSpan row, char separator, guint column);
/* Newly allocated UTF-8. */
char *rw_csv_decode_cell(const RwCsvIndex *index, RwSpan cell, const char *place, GError **error);
/* Fails for a message of several rows. */
gboolean rw_csv_check_one_row(const RwCsvIndex *index, GError **error);
/* Fails for a row with more cells than there are names. */
gboolean rw_csv_check_width(const RwCsvIndex *index, GError **error);

/* columns.c */
RwPath *rw_csv_parse_path(const RwFormat *format, const char *text, GError **error);
/* The column that a name such as #3 stands for, or RW_CSV_NO_COLUMN. */
guint rw_csv_parse_position(const char *name);
/* A new array of the columns' names, with NULL for one that is not text. */
GPtrArray *rw_csv_list_names(const RwCsvIndex *index);
/* Exactly, else whatever the case and the blanks around it. RW_CSV_NO_COLUMN if there is none. */
guint rw_csv_find_name(const GPtrArray *names, const char *name);
/* @column is RW_CSV_NO_COLUMN if there is none. Fails where a name cannot be trusted to find its cell. */
gboolean rw_csv_find_column(const RwCsvIndex *index, const RwPath *path, guint *column, GError **error);

/* read.c */
gboolean rw_csv_get(const RwIndex *base, const RwPath *path, GPtrArray *values, GError **error);
guint rw_csv_count(const RwIndex *base, const RwPath *path);
void rw_csv_list(const RwIndex *base, const RwField *parent, RwFieldSet set, GArray *fields);
char *rw_csv_read(const RwIndex *base, const RwField *field, GError **error);
char *rw_csv_summarise(const RwIndex *base);
void rw_csv_validate(const RwIndex *base, GPtrArray *findings);

/* write.c */
GBytes *rw_csv_edit(const RwIndex *base, const RwEdit *edit, RwEncoding *encoding, GError **error);
GBytes *rw_csv_assemble(const RwFormat *format, const RwPart *root, GError **error);
gboolean rw_csv_escape(const RwFormat *format, const char *text, GString *out, GError **error);

/* split.c */
gboolean rw_csv_recognise(RwSpan head);
gboolean rw_csv_split(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece);
