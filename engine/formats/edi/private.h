#pragma once

/* What the files of X12 and EDIFACT share. */

#include "engine/formats/buffer.h"
#include "engine/formats/cursor.h"

#include <stdbool.h>

#define RW_EDI_MOST_STEPS 6
#define RW_EDI_ISA_REPEAT 11
#define RW_EDI_ISA_VERSION 12
#define RW_EDI_ISA_COMPONENT 16
/* Two elements that X12 lacks, by which paths and trees name the other delimiters. */
#define RW_EDI_ISA_ELEMENT 17
#define RW_EDI_ISA_TERMINATOR 18

typedef enum {
  RW_EDI_ELEMENT,
  RW_EDI_REPEAT,
  RW_EDI_COMPONENT,
  RW_EDI_N_LEVELS,
} RwEdiLevel;

typedef enum {
  RW_EDI_INTERCHANGE,
  RW_EDI_GROUP,
  RW_EDI_TRANSACTION,
  RW_EDI_N_LAYERS,
} RwEdiLayer;

/* A character that the message does not define is 0. */
typedef struct {
  char separator[RW_EDI_N_LEVELS];
  char terminator; /* LF stands for any line end. With another, line ends mean nothing */
  char release;
  bool is_x12;
  bool advised; /* the last segment was UNA */
} RwEdiSyntax;

typedef struct {
  const char *header[RW_EDI_N_LAYERS];
  const char *trailer[RW_EDI_N_LAYERS];
  guint control[RW_EDI_N_LAYERS]; /* the header's element that the trailer repeats */
  const char *summary;            /* the segment that ends a transaction's details */
  RwEdiSyntax usual;
} RwEdiDialect;

typedef struct {
  RwSpan span;      /* without its terminator */
  guint tail;       /* the size of the terminator and the white space after it */
  guint occurrence; /* among those with its tag, from 1; set by the index */
  char tag[4];      /* empty if it has none */
  RwEdiSyntax syntax;
  guint8 binary; /* the element of BIN or BDS that holds counted bytes, or 0 */
} RwEdiSegment;

typedef struct {
  char tag[4];
  guint occurrence; /* from 1, or RW_EVERY */
} RwEdiStep;

/* A place within a segment. */
typedef struct {
  guint position[RW_EDI_N_LEVELS]; /* from 1; the repeat may be RW_EVERY */
  guint depth;                     /* how many of the positions count; 0 for the whole segment */
} RwEdiAddress;

typedef struct {
  RwPath base;
  RwEdiStep steps[RW_EDI_MOST_STEPS]; /* all but the last start loops */
  guint n_steps;
  RwEdiAddress address;
} RwEdiPath;

typedef struct {
  RwBuffer buffer;
  const RwFormat *format;
  GArray *segments;   /* RwEdiSegment; not empty */
  GHashTable *by_tag; /* to a GArray of the numbers of those segments */
} RwEdiIndex;

typedef struct {
  RwSpan span; /* empty and at the point of insertion, if absent */
  gboolean absent;
  guint missing[RW_EDI_N_LEVELS]; /* the separators to add in order to reach it */
} RwEdiPlace;

static inline const RwEdiIndex *rw_edi_cast(const RwIndex *index) {
  return (const RwEdiIndex *)index;
}

static inline const RwEdiSegment *rw_edi_segment(const RwEdiIndex *index, guint number) {
  return &g_array_index(index->segments, RwEdiSegment, number);
}

static inline gboolean rw_edi_is(const RwEdiSegment *segment, const char *tag) {
  return strcmp(segment->tag, tag) == 0;
}

/* With its terminator and the white space after that. */
static inline RwSpan rw_edi_whole(const RwEdiSegment *segment) {
  return (RwSpan){segment->span.data, segment->span.size + segment->tail};
}

/* edi.c */
const RwEdiDialect *rw_edi_get_dialect(const RwFormat *format);

/* syntax.c */
/* Whether @text starts with @word, line ends aside. */
gboolean rw_edi_starts_with(RwSpan text, const char *word);
/* Whether @text starts with ISA, UNA or UNB, whichever suits @syntax, and then a delimiter. */
gboolean rw_edi_starts_interchange(const RwEdiSyntax *syntax, RwSpan text);
/* Updates @syntax if @text starts an interchange. FALSE if the delimiters that it gives cannot be used. */
gboolean rw_edi_read_syntax(RwEdiSyntax *syntax, RwSpan text);
gboolean rw_edi_fail_syntax(const RwEdiSyntax *syntax, GError **error);

/* scan.c */
typedef enum {
  RW_EDI_FOUND,
  RW_EDI_END, /* or, unless that is the end of the file, more bytes are needed */
  RW_EDI_BROKEN,
} RwEdiScan;

RwSpan rw_edi_skip_space(RwSpan text);
/* Takes a segment off @rest, which does not start with white space. */
RwEdiScan rw_edi_next_segment(RwEdiSyntax *syntax, RwSpan *rest, gboolean at_end, RwEdiSegment *segment);
/* The first @delimiter that is not released, or NULL. */
const char *rw_edi_find(const RwEdiSyntax *syntax, RwSpan span, char delimiter);
/* Takes the next part off @rest, whose data is NULL after the last one. */
gboolean rw_edi_next_part(const RwEdiSyntax *syntax, RwSpan *rest, RwEdiLevel level, RwSpan *part);
/* Takes @element, the next one, off @rest, which starts as the segment's span. Its tag is element 0. */
gboolean rw_edi_next_element(const RwEdiSegment *segment, RwSpan *rest, guint element, RwSpan *part);
/* Whether the element has no parts and no escapes, as in ISA, UNA and BIN. */
gboolean rw_edi_is_literal(const RwEdiSegment *segment, guint element);
/* @address has no wildcard. */
RwEdiPlace rw_edi_locate(const RwEdiSegment *segment, const RwEdiAddress *address);
/* Goes on from @span, which is a part at the level above @level. */
RwEdiPlace rw_edi_descend(const RwEdiSegment *segment, RwSpan span, RwEdiLevel level,
                          const RwEdiAddress *address);
/* A whole element as written, without line ends, in printable ASCII; empty if absent. Newly allocated. */
char *rw_edi_dup_element(const RwEdiSegment *segment, guint element);

/* escape.c */
/* Newly allocated UTF-8: unescaped if it has no parts below @address, and else as written. */
char *rw_edi_decode(const RwEdiIndex *index, const RwEdiSegment *segment, RwSpan span,
                    const RwEdiAddress *address, const char *place, GError **error);
gboolean rw_edi_has_parts(const RwEdiSyntax *syntax, RwSpan span, guint depth);
/* Appends @text, in the message's character set, as one value. */
gboolean rw_edi_escape(const RwEdiSyntax *syntax, RwSpan text, const char *place, GString *out,
                       GError **error);
/* Fails unless @text, with its parts, can stand at the given @depth. */
gboolean rw_edi_check_raw(const RwEdiSyntax *syntax, RwSpan text, guint depth, const char *place,
                          GError **error);
/* UTF-8 @text at the width that the element of ISA has. Newly allocated. */
char *rw_edi_pad_isa(guint element, const char *text, GError **error);
char *rw_edi_respell(const RwIndex *from, const RwIndex *to, const char *text, const char *place,
                     GError **error);

/* envelope.c */
/* Follows the headers and trailers of a run of segments. Starts as zeroes but for the dialect. */
typedef struct {
  const RwEdiDialect *dialect;
  char *control[RW_EDI_N_LAYERS]; /* of each layer that is open, as written; else NULL */
  guint count[RW_EDI_N_LAYERS];   /* what its trailer has to count so far */
} RwEdiEnvelope;

void rw_edi_envelope_clear(RwEdiEnvelope *envelope);
/* The layer that @tag is the header or the trailer of, given those; RW_EDI_N_LAYERS if none. */
RwEdiLayer rw_edi_find_layer(const char *const *tags, const char *tag);
/* Whether it is UNA, or one of the few that X12 has between ISA and the first group. */
gboolean rw_edi_is_preamble(const RwEdiSegment *segment);
/* These add a sentence to @findings for each flaw. */
void rw_edi_envelope_feed(RwEdiEnvelope *envelope, const RwEdiSegment *segment, GPtrArray *findings);
/* Closes @layer and those within it, whose trailers are missing. */
void rw_edi_envelope_abandon(RwEdiEnvelope *envelope, RwEdiLayer layer, GPtrArray *findings);
/* Appends a trailer without its terminator. */
void rw_edi_envelope_append_trailer(const RwEdiEnvelope *envelope, const RwEdiSyntax *syntax,
                                    RwEdiLayer layer, guint count, GString *out);
/* Whether a trailer's @text is the right count, or the right control number. */
gboolean rw_edi_is_count(const char *text, guint count);
gboolean rw_edi_is_control(const RwEdiDialect *dialect, RwEdiLayer layer, const char *text,
                           const char *control);
void rw_edi_validate(const RwIndex *base, GPtrArray *findings);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RwEdiEnvelope, rw_edi_envelope_clear)

/* index.c */
RwIndex *rw_edi_index(const RwFormat *format, GBytes *bytes, RwEncoding encoding, GError **error);
void rw_edi_free_index(RwIndex *index);
/* Borrowed: the numbers of the segments with @tag from @start up to @end. */
const guint *rw_edi_find_segments(const RwEdiIndex *index, const char *tag, guint start, guint end,
                                  guint *count);
/* The number of the first such segment, or @end. */
guint rw_edi_find_first(const RwEdiIndex *index, const char *tag, guint start, guint end);

/* path.c */
/* The segments among which the last step of a path chooses. */
typedef struct {
  guint start;
  guint end; /* 0 if a loop on the way is absent */
} RwEdiScope;

RwPath *rw_edi_parse_path(const RwFormat *format, const char *text, GError **error);
/* A new array of RwEdiScope, one for each loop that @path names. */
GArray *rw_edi_find_scopes(const RwEdiIndex *index, const RwEdiPath *path);
/* Borrowed: the numbers of the segments that @step names within @scope. */
const guint *rw_edi_choose(const RwEdiIndex *index, const RwEdiStep *step, RwEdiScope scope, guint *count);
gboolean rw_edi_add_steps(const RwPath *base, GArray *steps, GError **error);

/* read.c */
/* A new array of RwEdiPlace: one, or as many as there are repeats if @address has a wildcard. */
GArray *rw_edi_find_places(const RwEdiSegment *segment, const RwEdiAddress *address);
gboolean rw_edi_get(const RwIndex *base, const RwPath *base_path, GPtrArray *values, GError **error);
RwShape rw_edi_shape_at(const RwIndex *base, const RwPath *base_path);
guint rw_edi_count(const RwIndex *base, const RwPath *base_path);
char *rw_edi_summarise(const RwIndex *base);

/* tree.c */
void rw_edi_list(const RwIndex *base, const RwField *parent, RwFieldSet set, GArray *fields);
char *rw_edi_read(const RwIndex *base, const RwField *field, GError **error);

/* edit.c */
GBytes *rw_edi_edit(const RwIndex *base, const RwEdit *edit, RwEncoding *encoding, GError **error);

/* assemble.c */
GBytes *rw_edi_assemble(const RwFormat *format, const RwPart *root, GError **error);

/* text.c */
/* UNB-1.1, which names the character set; its data is NULL if @text has none. */
RwSpan rw_edi_find_identifier(RwSpan text);
/* @encoding, or what @text declares if that wins. */
RwEncoding rw_edi_choose_encoding(RwSpan text, RwEncoding encoding);
GBytes *rw_edi_from_text(const char *text, RwEncoding encoding, GError **error);
GBytes *rw_edi_write(const RwIndex *base, const char *charset, GError **error);

/* split.c */
gboolean rw_edi_split(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece);
char *rw_edi_finish_split(const RwSplitState *state);
