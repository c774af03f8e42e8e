#pragma once

#include "engine/core/xml.h"

/* Reads the attributes of one element of a format definition. A reader that fails sets the error and the
 * line; one whose attribute is absent leaves its value alone. */
typedef struct {
  const xmlNode *node;
  const xmlNode *fallback; /* nullable; has the attributes that `node` lacks */
  guint *line;
  GError **error;
} RwAttributes;

/* Borrowed from the node; NULL if absent. */
const char *rw_attributes_get(const RwAttributes *attributes, const char *name);

/* Returns FALSE. */
gboolean rw_attributes_fail(const RwAttributes *attributes, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fails for an attribute that is not in @known, which is NULL-terminated. */
gboolean rw_attributes_check(const RwAttributes *attributes, const char *const *known);

/* @value becomes the place in @choices, which is NULL-terminated. */
gboolean rw_attributes_read_choice(const RwAttributes *attributes, const char *name,
                                   const char *const *choices, guint *value);
gboolean rw_attributes_read_flag(const RwAttributes *attributes, const char *name, gboolean *value);
gboolean rw_attributes_read_number(const RwAttributes *attributes, const char *name, guint least,
                                   guint *value);
/* One ASCII character other than a quote or a line end, or the word “tab”. */
gboolean rw_attributes_read_character(const RwAttributes *attributes, const char *name, char *value);
