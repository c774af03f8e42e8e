#pragma once

#include "engine/core/format.h"

/* A message's bytes in a form in which delimiters can be sought, and edits of them. An index that starts with
 * one can use the functions at the end as its format's own. */
typedef struct {
  GBytes *bytes;
  const char *charset; /* of `bytes`; static or interned */
  char *converted; /* their UTF-8 form, where a character can have several bytes in another set; or NULL */
  RwSource source;
} RwBuffer;

/* Adds its own reference to @bytes. Clear @buffer even on failure. */
gboolean rw_buffer_init(RwBuffer *buffer, GBytes *bytes, RwEncoding encoding, GError **error);
void rw_buffer_clear(RwBuffer *buffer);

/* These convert between UTF-8 and @charset, and name @place in their errors. The first allocates. */
char *rw_decode_field(RwSpan span, const char *charset, const char *place, GError **error);
gboolean rw_encode_field(const char *text, const char *charset, const char *place, GString *out,
                         GError **error);

/* A new, empty list of replacements. */
GArray *rw_splices_new(void);
/* Copies @text. @old lies in the source; if it starts within another, that one wins. */
void rw_splices_add(GArray *splices, RwSpan old, RwSpan text);
/* New bytes, in the message's own character set. */
GBytes *rw_buffer_splice(const RwBuffer *buffer, GArray *splices, GError **error);

/* The start of @span, which lies in the source, as one line of UTF-8. Newly allocated. */
char *rw_buffer_summarise(const RwBuffer *buffer, RwSpan span);

static inline RwSpan rw_span_of_gstring(const GString *string) {
  return (RwSpan){string->str, string->len};
}

static inline gboolean rw_is_line_break(char byte) {
  return byte == '\r' || byte == '\n';
}

/* The first CR, LF or CRLF in @span, or @otherwise. Static. */
const char *rw_span_find_line_end(RwSpan span, const char *otherwise);

/* For splitters. TRUE if @data starts with a byte-order mark, which is then @piece. */
gboolean rw_split_mark(RwSpan data, RwPiece *piece);

RwSource rw_buffer_get_source(const RwIndex *index);
char *rw_buffer_to_text(const RwIndex *index, GError **error);
GBytes *rw_buffer_write(const RwIndex *index, const char *charset, GError **error);
