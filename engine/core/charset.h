#pragma once

#include "engine/core/span.h"

/* The iconv name for @name, which may be one from HL7 table 0211. Borrowed: static, or @name itself. */
const char *rw_charset_resolve(const char *name);

/* The name in HL7 table 0211 for an iconv name, or @charset itself where the table has none. */
const char *rw_charset_hl7_name(const char *charset);

/* Whether text can be converted to and from @charset, and ASCII is written in it as ASCII. */
gboolean rw_charset_is_usable(const char *charset);

/* Whether a byte below 128 always stands for its ASCII character, so delimiters can be sought in the bytes.
 */
gboolean rw_charset_is_transparent(const char *charset);

/* Whether @span is ASCII with no NUL and no shift sequence, and so reads the same in every usable set. */
gboolean rw_charset_is_plain(RwSpan span);

/* Newly allocated UTF-8, or NULL if @span is not text in @charset. A NUL is not text. */
char *rw_charset_decode(RwSpan span, const char *charset);

/* Appends UTF-8 @text to @out in @charset. FALSE if the set lacks one of its characters. */
gboolean rw_charset_encode(RwSpan text, const char *charset, GString *out);
