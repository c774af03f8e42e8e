#pragma once

#include "engine/core/format.h"

/* In its tree an attribute or a namespace declaration is a part whose name starts with “@”, and text that has
 * attributes or elements beside it is a part called RW_XML_TEXT. */
extern const RwFormat rw_xml_format;

/* The outermost element as written, in UTF-8. Borrowed from @index. */
RwSpan rw_xml_get_root_span(const RwIndex *index);

#define RW_XML_TEXT "#text"
#define RW_XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
