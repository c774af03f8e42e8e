#pragma once

#include "engine/core/format.h"

/* Bytes with no fields, such as a zip file, a PDF or a batch that a later filter splits. A file is one
 * message. */
extern const RwFormat rw_raw_format;

/* For formats in which a whole file is one message. */
gboolean rw_split_whole(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece);

/* For formats that declare no character set, and so are in that of @encoding unless they start with a
 * byte-order mark, which the source leaves out. */
RwSource rw_plain_source(GBytes *bytes, RwEncoding encoding);
char *rw_source_to_text(RwSource source, GError **error);
GBytes *rw_plain_from_text(const char *text, RwEncoding encoding, GError **error);

/* @bytes themselves, whose source is @source, or with a @charset their text in that. A new reference. */
GBytes *rw_source_write(GBytes *bytes, RwSource source, const char *charset, GError **error);
