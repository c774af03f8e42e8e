#pragma once

/* What the files of the flat format share. Spans are in a character set that is UTF-8, or has one byte to a
 * character. */

#include "engine/formats/buffer.h"
#include "engine/formats/cursor.h"
#include "engine/formats/flat/schema.h"

/* One record of a file. */
typedef struct {
  const RwFlatNode *node;
  RwSpan span; /* without its terminator */
  guint tail;  /* the size of the terminator */
  guint level; /* of the record that it is in; 0 at the top */
} RwFlatLine;

/* The records that are open at a place in a file. Starts as zeroes but for the first two. */
typedef struct {
  const RwFlatSchema *schema;
  gboolean utf8;
  guint level;
  const RwFlatNode *open[RW_FLAT_MOST_LEVELS + 1]; /* from 1 to the level */
} RwFlatMatcher;

typedef struct RwFlatRecord RwFlatRecord;
struct RwFlatRecord {
  RwFlatLine line;
  guint number;     /* among the index's records */
  guint occurrence; /* among those of its kind in its parent, from 1 */
  RwFlatRecord *parent;
  const char *end;      /* of the last record within it, with its terminator */
  GPtrArray *children;  /* nullable; RwFlatRecord, in order */
  GPtrArray **by_place; /* nullable; the same for each of the node's records, and then the unknown ones */
};

typedef struct {
  RwBuffer buffer;
  const RwFlatSchema *schema;
  GPtrArray *records;  /* owns each RwFlatRecord; the first stands for the message */
  GPtrArray *firsts;   /* the first record of each kind, in order */
  GHashTable *by_name; /* to a GPtrArray of the records with that name, at any depth */
} RwFlatIndex;

typedef struct {
  const RwFlatNode *node;
  guint occurrence; /* from 1, or RW_EVERY */
} RwFlatStep;

typedef struct {
  RwPath base;
  RwFlatStep steps[RW_FLAT_MOST_LEVELS]; /* the records that it names */
  guint n_steps;
  const RwFlatNode *field; /* nullable. Like a step's node, it stands for any that has the same names */
} RwFlatPath;

static inline const RwFlatIndex *rw_flat_cast(const RwIndex *index) {
  return (const RwFlatIndex *)index;
}

static inline gboolean rw_flat_is_utf8(const char *charset) {
  return g_ascii_strcasecmp(charset, "UTF-8") == 0;
}

/* cells.c */
/* The first @count characters of @span, or all of it. A byte that is not UTF-8 is one character. */
RwSpan rw_flat_take(RwSpan span, gsize count, gboolean utf8);
gsize rw_flat_length(RwSpan span, gboolean utf8);
/* @field as written in @text, which is its parent's. Its data is NULL if a delimited parent is too short; a
 * fixed-width one is taken to end in blanks. */
RwSpan rw_flat_locate(const RwFlatNode *field, RwSpan text, gboolean utf8);
/* As rw_csv_next_cell(), for a @parent that has a separator. */
gboolean rw_flat_next_cell(const RwFlatNode *parent, RwSpan *rest, RwSpan *cell);
/* Whether @cell has its quotes. */
gboolean rw_flat_is_quoted(const RwFlatNode *field, RwSpan cell);
RwSpan rw_flat_unpad(const RwFlatNode *field, RwSpan cell);
/* Newly allocated UTF-8 in @value, or NULL if @line lacks @field, which may also be the record itself. */
gboolean rw_flat_read_value(const RwFlatNode *field, RwSpan line, const char *charset, const char *place,
                            char **value, GError **error);

/* put.c */
/* Sets a field in @line, which is in @charset. A NULL @value fills it with its padding. */
gboolean rw_flat_put(const RwFlatSchema *schema, const RwFlatNode *field, const char *value,
                     const char *charset, GString *line, GError **error);
/* Makes @line a record with its ids and no other value. */
gboolean rw_flat_put_blank(const RwFlatSchema *schema, const RwFlatNode *record, GString *line,
                           GError **error);
/* Appends @value as a whole record, if it is just one. */
gboolean rw_flat_put_raw(const RwFlatSchema *schema, const char *value, const char *charset,
                         const char *place, GString *line, GError **error);
gboolean rw_flat_escape(const RwFormat *format, const char *text, GString *out, GError **error);

/* lines.c */
/* @text without the schema's header rows. */
RwSpan rw_flat_skip_header(const RwFlatMatcher *matcher, RwSpan text);
/* Takes the next record off @rest, passing over blank lines. FALSE at the end. */
gboolean rw_flat_next_line(RwFlatMatcher *matcher, RwSpan *rest, RwFlatLine *line);
/* Whether it has text beyond its last field. */
gboolean rw_flat_overflows(const RwFlatLine *line, gboolean utf8);

/* split.c */
gboolean rw_flat_split(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece);

/* index.c */
RwIndex *rw_flat_index(const RwFormat *format, GBytes *bytes, RwEncoding encoding, GError **error);
void rw_flat_free_index(RwIndex *index);
/* Borrowed: the records of that kind directly in @parent. NULL if there are none, or if @node is NULL. */
const GPtrArray *rw_flat_find_children(const RwFlatRecord *parent, const RwFlatNode *node);

/* path.c */
RwPath *rw_flat_parse_path(const RwFormat *format, const char *text, GError **error);
gboolean rw_flat_add_steps(const RwPath *base, GArray *steps, GError **error);
/* The field that @path names in @record, or the record's own node if it names none. NULL if it lacks it. */
const RwFlatNode *rw_flat_find_target(const RwFlatRecord *record, const RwFlatPath *path);
/* Borrowed, nullable: the records among which the step at @level chooses. */
const GPtrArray *rw_flat_find_candidates(const RwFlatIndex *index, const RwFlatPath *path, guint level,
                                         const RwFlatRecord *parent);
/* A new array of the records that the first @n_steps lead to, with NULL for one that is absent. */
GPtrArray *rw_flat_follow(const RwFlatIndex *index, const RwFlatPath *path, guint n_steps);
/* The same for the whole path. A field's name alone leads to the first record that has it. */
GPtrArray *rw_flat_find_records(const RwFlatIndex *index, const RwFlatPath *path);

/* read.c */
gboolean rw_flat_get(const RwIndex *base, const RwPath *base_path, GPtrArray *values, GError **error);
RwShape rw_flat_shape_at(const RwIndex *base, const RwPath *base_path);
guint rw_flat_count(const RwIndex *base, const RwPath *base_path);
void rw_flat_list(const RwIndex *base, const RwField *parent, RwFieldSet set, GArray *fields);
char *rw_flat_read(const RwIndex *base, const RwField *field, GError **error);
char *rw_flat_summarise(const RwIndex *base);

/* edit.c */
GBytes *rw_flat_edit(const RwIndex *base, const RwEdit *edit, RwEncoding *encoding, GError **error);

/* assemble.c */
GBytes *rw_flat_assemble(const RwFormat *format, const RwPart *root, GError **error);

/* validate.c */
void rw_flat_validate(const RwIndex *base, GPtrArray *findings);
gboolean rw_flat_check_listed(const RwIndex *base, GError **error);
