#pragma once

#include "engine/core/format.h"

/* NULL if no format has that name. */
const RwFormat *rw_format_find(const char *name);

/* The format of a route that names none. */
const RwFormat *rw_format_get_default(void);

/* By content, then by extension. NULL if neither tells. */
const RwFormat *rw_format_detect(RwSpan head, const char *file_name);
