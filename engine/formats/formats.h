#pragma once

#include "engine/core/format.h"

/* Every format lasts as long as the process. */

/* Those that are built in, NULL-terminated. One that `needs_definition` serves only as a base. */
const RwFormat *const *rw_format_list(void);

/* A built-in format, or one that has been defined. NULL if none has that name. */
const RwFormat *rw_format_find(const char *name);

/* The format of a route that names none. */
const RwFormat *rw_format_get_default(void);

/* By content, then by extension. NULL if neither tells. */
const RwFormat *rw_format_detect(RwSpan head, const char *file_name);

/* The format that <format base="…"> describes. Its name comes from its content, so a waiting message keeps
 * the definition that it came in with. On failure @line is the place of the mistake. Thread-safe. */
const RwFormat *rw_format_define(xmlDoc *document, guint *line, GError **error);

/* The same from a format's `definition_text`. */
const RwFormat *rw_format_define_from_text(const char *text, GError **error);
