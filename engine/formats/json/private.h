#pragma once

#include "engine/formats/decoded.h"
#include "engine/formats/json/json.h"

/* One value. The places are offsets into the text. */
typedef struct {
  guint32 lead; /* where its name starts, or the same as start if it has none */
  guint32 start;
  guint32 end;
  guint32 first; /* its children stand side by side among the nodes, from this one */
  guint32 count;
} RwJsonNode;

typedef struct {
  RwDecoded decoded;
  GArray *nodes; /* RwJsonNode; the root is the last */
} RwJsonIndex;

typedef struct {
  char *name;
  gint64 number; /* as an array's index; -1 if it is none */
  gboolean is_wildcard;
} RwJsonToken;

typedef struct {
  RwPath head;
  guint count;
  RwJsonToken tokens[];
} RwJsonPath;

/* scan.c */

typedef struct {
  const char *at;   /* after the value, or at the flaw */
  const char *flaw; /* static; NULL if there is none */
} RwJsonScan;

/* Reads the first value of @text, and adds it to @nodes unless that is NULL. */
RwJsonScan rw_json_scan(RwSpan text, GArray *nodes);
/* The same, where nothing else may follow. */
gboolean rw_json_check(RwSpan text, GArray *nodes, GError **error);

/* string.c */

/* Appends, unless @out is NULL, what the well-formed string at @quote stands for. FALSE if that is not text:
 * it has a NUL or half a surrogate pair. */
gboolean rw_json_unquote(const char *quote, GString *out);
void rw_json_escape(const char *text, GString *out);
void rw_json_quote(const char *text, GString *out);

/* pointer.c */

RwPath *rw_json_parse_path(const RwFormat *format, const char *text, GError **error);
void rw_json_clear_path(RwPath *path);
gboolean rw_json_steps(const RwPath *path, GArray *steps, GError **error);
/* The token for a member called @name. Newly allocated. */
char *rw_json_token_for(const char *name);

/* read.c */

static inline const RwJsonNode *rw_json_node(const RwJsonIndex *index, guint number) {
  return &g_array_index(index->nodes, RwJsonNode, number);
}

static inline const RwJsonNode *rw_json_root(const RwJsonIndex *index) {
  return rw_json_node(index, index->nodes->len - 1);
}

static inline RwSpan rw_json_span(const RwJsonIndex *index, const RwJsonNode *node) {
  return (RwSpan){index->decoded.text.data + node->start, node->end - node->start};
}

/* The first character, which tells the type. */
static inline char rw_json_kind(const RwJsonIndex *index, const RwJsonNode *node) {
  return index->decoded.text.data[node->start];
}

/* NULL if there is none. */
const RwJsonNode *rw_json_child(const RwJsonIndex *index, const RwJsonNode *parent, const RwJsonToken *token);
gboolean rw_json_get(const RwIndex *index, const RwPath *path, GPtrArray *values, GError **error);
RwShape rw_json_shape_at(const RwIndex *index, const RwPath *path);
void rw_json_find_nulls(const RwIndex *index, const RwPath *path, GArray *nulls);
guint rw_json_count(const RwIndex *index, const RwPath *path);
void rw_json_list(const RwIndex *index, const RwField *parent, RwFieldSet set, GArray *fields);
char *rw_json_read(const RwIndex *index, const RwField *field, GError **error);

/* edit.c, split.c, assemble.c */

GBytes *rw_json_edit(const RwIndex *index, const RwEdit *edit, RwEncoding *encoding, GError **error);
gboolean rw_json_split(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece);
GBytes *rw_json_assemble(const RwFormat *format, const RwPart *root, GError **error);
