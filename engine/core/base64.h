#pragma once

#include "engine/core/span.h"

/* One line, newly allocated. */
char *rw_base64_encode(RwSpan data);

/* New bytes; NULL if @text is not Base64. It may have white space, and may lack its padding. */
GBytes *rw_base64_decode(RwSpan text);
