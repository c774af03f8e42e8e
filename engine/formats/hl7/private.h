#pragma once

/* What the files of the HL7 format share. */

#include "engine/core/format.h"

typedef enum {
  RW_HL7_FIELD,
  RW_HL7_REPEAT,
  RW_HL7_COMPONENT,
  RW_HL7_SUBCOMPONENT,
  RW_HL7_N_LEVELS,
} RwHl7Level;

#define RW_HL7_EVERY G_MAXUINT
#define RW_HL7_CHARSET_FIELD 18

typedef struct {
  RwPath base;
  char segment[4];
  guint occurrence;                /* from 1, or RW_HL7_EVERY */
  guint position[RW_HL7_N_LEVELS]; /* from 1; the repeat may be RW_HL7_EVERY */
  guint depth;                     /* how many of the positions count; 0 for a whole segment */
} RwHl7Path;

/* A character that the message does not define is 0. */
typedef struct {
  char separator[RW_HL7_N_LEVELS];
  char escape;
  char truncation;
} RwHl7Delimiters;

typedef struct {
  GBytes *original; /* the message's own bytes */
  GBytes *bytes;    /* the same, or their UTF-8 form if `converted` */
  RwSpan body;      /* of `bytes`, without a byte-order mark */
  gboolean marked;
  gboolean converted; /* in its own character set a delimiter's byte can be half of a character */
  char *charset;      /* that the message's own bytes are in */
  char *declared;     /* that a receiver would take them to be in */
  RwHl7Delimiters delimiters;
  const char *terminator; /* static; as MSH ends */
  GArray *segments;       /* RwSpan, without terminators; the first is MSH */
} RwHl7Index;

/* Where a path leads within one segment. */
typedef struct {
  RwSpan span; /* empty and at the point of insertion, if absent */
  gboolean absent;
  gboolean literal;               /* MSH-1 or MSH-2, which have no parts and no escapes */
  guint missing[RW_HL7_N_LEVELS]; /* the separators to add in order to reach it */
} RwHl7Place;

static inline const RwHl7Index *rw_hl7_cast(const RwIndex *index) {
  return (const RwHl7Index *)index;
}

static inline RwSpan rw_hl7_segment(const RwHl7Index *index, guint number) {
  return g_array_index(index->segments, RwSpan, number);
}

/* The character set of `body`. */
static inline const char *rw_hl7_body_charset(const RwHl7Index *index) {
  return index->converted ? "UTF-8" : index->charset;
}

/* index.c */
gboolean rw_hl7_read_delimiters(RwSpan header, RwHl7Delimiters *delimiters);
/* The strict test, for telling a segment from text: a name in capitals, and a field. */
gboolean rw_hl7_starts_segment(RwSpan line, char field_separator);
/* Whether a path can reach the whole line @line: its name may be in either case, and may stand alone. */
gboolean rw_hl7_is_segment(RwSpan line, char field_separator);
const char *rw_hl7_find_line_end(RwSpan span);
/* The iconv name for what MSH-18 holds, newly allocated; NULL if it names nothing. */
char *rw_hl7_resolve_label(const RwHl7Delimiters *delimiters, RwSpan label);
RwIndex *rw_hl7_index(const RwFormat *format, GBytes *bytes, RwEncoding encoding, GError **error);
void rw_hl7_free_index(RwIndex *index);

/* path.c */
RwPath *rw_hl7_parse_path(const RwFormat *format, const char *text, GError **error);

/* locate.c */
/* Takes the next part off @rest, whose data is NULL after the last one. */
gboolean rw_hl7_next_part(RwSpan *rest, char separator, RwSpan *part);
gboolean rw_hl7_segment_is(const RwHl7Index *index, RwSpan segment, const char *id);
/* The number of the @occurrence-th such segment, or -1. */
int rw_hl7_find_segment(const RwHl7Index *index, const char *id, guint occurrence);
/* @path has no wildcard repeat. */
RwHl7Place rw_hl7_locate(const RwHl7Index *index, RwSpan segment, const RwHl7Path *path);
guint rw_hl7_count_repeats(const RwHl7Index *index, RwSpan segment, const RwHl7Path *path);
/* A field of the first such segment as written; empty if absent. */
RwSpan rw_hl7_raw_field(const RwHl7Index *index, const char *id, guint field);

/* escape.c */
/* Newly allocated UTF-8, or NULL if the bytes are not text. */
char *rw_hl7_unescape(const RwHl7Index *index, RwSpan value);
/* Appends UTF-8. FALSE if @text needs an escape and the message has no escape character. */
gboolean rw_hl7_escape(const RwHl7Delimiters *delimiters, const char *text, GString *out);
/* As written, in UTF-8, with the hex escapes whose meaning depends on the character set spelled out. */
char *rw_hl7_decode_portably(const RwHl7Index *index, RwSpan written);

/* read.c */
gboolean rw_hl7_get(const RwIndex *base, const RwPath *base_path, GPtrArray *values, GError **error);
/* Newly allocated UTF-8, or NULL if the bytes are not text. @depth is that of the path to the place. */
char *rw_hl7_read_place(const RwHl7Index *index, const RwHl7Place *place, guint depth);
guint rw_hl7_count(const RwIndex *base, const RwPath *base_path);
void rw_hl7_walk(const RwIndex *base, GPtrArray *paths);
char *rw_hl7_summarise(const RwIndex *base);

/* edit.c */
GBytes *rw_hl7_edit(const RwIndex *base, const RwEdit *edit, RwEncoding *encoding, GError **error);

/* text.c */
gboolean rw_hl7_fail_decoding(const RwHl7Index *index, const char *place, GError **error);
gboolean rw_hl7_fail_encoding(const char *charset, const char *place, GError **error);
char *rw_hl7_to_text(const RwIndex *base, GError **error);
GBytes *rw_hl7_from_text(const char *text, RwEncoding encoding, GError **error);
GBytes *rw_hl7_write(const RwIndex *base, const char *charset, GError **error);
/* The whole message in @charset, with @label as MSH-18 unless that is NULL. */
GBytes *rw_hl7_recode(const RwHl7Index *index, const char *charset, const char *label, const char *terminator,
                      GError **error);

/* split.c */
gboolean rw_hl7_recognise(RwSpan head);
gboolean rw_hl7_split(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece);
