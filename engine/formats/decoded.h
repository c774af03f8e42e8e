#pragma once

#include "engine/core/format.h"

/* A message's bytes as UTF-8, for formats that index and edit the whole text. */
typedef struct {
  GBytes *bytes;
  const char *charset; /* of the bytes; interned */
  gboolean marked;     /* they start with a byte-order mark, which the text leaves out */
  char *converted;     /* NULL where the text lies in the bytes themselves */
  RwSpan text;
} RwDecoded;

/* Adds its own reference to @bytes. Clear @decoded even after a failure. */
gboolean rw_decoded_init(RwDecoded *decoded, GBytes *bytes, RwEncoding encoding, GError **error);
void rw_decoded_clear(RwDecoded *decoded);

/* New bytes, in the same character set, with @replacement in place of @old, which lies in the text. */
GBytes *rw_decoded_splice(const RwDecoded *decoded, RwSpan old, const char *replacement, GError **error);

/* Fails with @what, after the line and column that @at has in @text. */
gboolean rw_fail_at(GError **error, RwSpan text, const char *at, const char *what);

/* White space, on which JSON and XML agree. */
static inline gboolean rw_is_blank(char byte) {
  return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

static inline const char *rw_skip_blanks(const char *at, const char *end) {
  while (at < end && rw_is_blank(*at))
    at++;
  return at;
}

/* The white space in @text that ends at @at. */
RwSpan rw_blanks_before(RwSpan text, const char *at);

/* What follows the byte-order mark and white space that @head may start with. */
RwSpan rw_skip_preamble(RwSpan head);
