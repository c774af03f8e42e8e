#pragma once

#include "engine/core/message.h"
#include "engine/core/neighbours.h"

/* A compiled XSLT 1.0 stylesheet, with EXSLT. Immutable, and safe to use from several threads. */
typedef struct RwStylesheet RwStylesheet;

/* @name is the one by which @neighbours, which may be NULL and is not kept, would give this file. Includes
 * and imports are resolved against it. On failure @line is the place of the mistake. */
RwStylesheet *rw_stylesheet_new(GBytes *bytes, const char *name, const RwNeighbours *neighbours, guint *line,
                                GError **error);
void rw_stylesheet_free(RwStylesheet *stylesheet);

/* The character set of what it writes, as xsl:output names it; NULL for UTF-8. Interned. */
const char *rw_stylesheet_get_charset(const RwStylesheet *stylesheet);

/* New bytes. Each property of @message is a string parameter. It can reach no file and no network, and gives
 * up past RW_MAX_XPATH_STEPS. */
GBytes *rw_stylesheet_transform(const RwStylesheet *stylesheet, const RwMessage *message, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwStylesheet, rw_stylesheet_free)
