#pragma once

#include "engine/core/span.h"

/* What every message format provides. Callers go through engine/core/message.h. */
typedef struct RwFormat RwFormat;

/* A format's own view of one message's bytes. Immutable once built. */
typedef struct RwIndex RwIndex;

/* The head of a compiled field path; each format extends it. Immutable. */
typedef struct {
  const RwFormat *format;
  char *text;
  gboolean many; /* it has a wildcard, so it gives any number of values */
} RwPath;

/* The character set that the receiving component was given. */
typedef struct {
  const char *charset; /* interned; NULL for UTF-8 */
  gboolean forced;     /* it wins over what the message declares */
} RwEncoding;

typedef enum {
  RW_EDIT_SET,     /* the value is text, and is escaped */
  RW_EDIT_SET_RAW, /* the value is written as given, with its parts */
  RW_EDIT_INSERT,  /* the value, as given, goes in before the place that the path names */
  RW_EDIT_REMOVE,
} RwEditKind;

typedef struct {
  RwEditKind kind;
  const RwPath *path;
  const char *value; /* UTF-8 */
} RwEdit;

typedef enum {
  RW_PIECE_MESSAGE,
  RW_PIECE_FILLER, /* blank lines, framing or a batch envelope */
  RW_PIECE_STRAY,  /* text that belongs to no message */
} RwPieceKind;

/* The first piece of a file's remaining bytes. */
typedef struct {
  RwPieceKind kind;
  gsize size;
  char *warning; /* owned by the caller; a flaw that leaves the values readable */
} RwPiece;

/* What a splitter remembers between pieces. It starts as zeroes. */
typedef struct {
  gboolean in_envelope;
  gboolean had_envelope;
  guint flaws_reported; /* a format's own flags, for what is said once in a file */
  guint messages;
  guint batches;
} RwSplitState;

struct RwFormat {
  const char *name;
  const char *title;
  const char *const *extensions; /* NULL-terminated, with the dot; the first is used for writing */

  /* Whether a file that starts with @head is in this format. */
  gboolean (*recognise)(RwSpan head);
  /* FALSE if more bytes are needed, which cannot be when @at_end. @data is not empty. */
  gboolean (*split)(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece);

  /* One block from g_malloc(); the caller fills in the format and the text. */
  RwPath *(*parse_path)(const char *text, GError **error);

  RwIndex *(*index)(GBytes *bytes, RwEncoding encoding, GError **error);
  void (*free_index)(RwIndex *index);

  /* Adds newly allocated UTF-8 to @values, NULL where absent: exactly one unless the path is `many`. */
  gboolean (*get)(const RwIndex *index, const RwPath *path, GPtrArray *values, GError **error);
  guint (*count)(const RwIndex *index, const RwPath *path);
  /* Adds the newly allocated path of every value that is not empty to @paths, in order. */
  void (*walk)(const RwIndex *index, GPtrArray *paths);
  /* The edited bytes. An edit that changes the character set updates @encoding. */
  GBytes *(*edit)(const RwIndex *index, const RwEdit *edit, RwEncoding *encoding, GError **error);

  char *(*to_text)(const RwIndex *index, GError **error);
  GBytes *(*from_text)(const char *text, RwEncoding encoding, GError **error);
  /* The form that the standard prescribes for transmission, in @charset if it is not NULL. */
  GBytes *(*write)(const RwIndex *index, const char *charset, GError **error);
  /* A few words that tell the message from others in a list. */
  char *(*summarise)(const RwIndex *index);
};

RwPath *rw_path_parse(const RwFormat *format, const char *text, GError **error);
void rw_path_free(RwPath *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwPath, rw_path_free)
