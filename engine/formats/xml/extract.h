#pragma once

#include "engine/core/message.h"

/* A new array of UTF-8 strings: each element that @path finds in the XML @message, as written, and with the
 * namespace declarations that it inherits, so that it can stand alone. */
GPtrArray *rw_xml_extract(const RwMessage *message, const char *path, GError **error);

/* Whether @message is XML, and @path finds an element that has attributes or elements. */
gboolean rw_xml_has_parts(const RwMessage *message, const RwPath *path);

/* A new reference to @target, in which @to has the attributes and content of the element at @from, under its
 * own name. A @to that is no element gets the text. rw_xml_has_parts() must hold for @from. */
RwMessage *rw_xml_copy(const RwMessage *source, const RwPath *from, RwMessage *target, const RwPath *to,
                       GError **error);

/* That element with the prefixes that it uses declared, newly allocated; NULL if there is none. */
char *rw_xml_extract_to_copy(const RwMessage *message, const RwPath *path);

/* Says that @to is no element, and so cannot hold the elements within @from. */
gboolean rw_xml_fail_copying(const char *from, const char *to, GError **error);
