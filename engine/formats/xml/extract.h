#pragma once

#include "engine/core/message.h"

/* A new array of UTF-8 strings: each element that @path finds in the XML @message, as written, and with the
 * namespace declarations that it inherits, so that it can stand alone. */
GPtrArray *rw_xml_extract(const RwMessage *message, const char *path, GError **error);
