#pragma once

/* Conversion maps trees. JSON's is its outermost value, XML's is its outermost element, and that of any other
 * format is called plain. Each function that returns a part returns a new one. */

#include "engine/core/structure.h"
#include "engine/formats/convert.h"
#include "engine/formats/json/json.h"
#include "engine/formats/xml/xml.h"

/* The member that holds an object's parts as an array of one-member objects, where their order needs that. */
#define RW_CONTENT "#content"

/* Attributes in this namespace keep what XML would lose of JSON. */
#define RW_MARKS_NAMESPACE "urn:routewright:convert"
#define RW_MARKS_DECLARATION "@xmlns:rw"
#define RW_MARK_PREFIX "@rw:"
#define RW_MARK_TYPE "@rw:type"
#define RW_MARK_ARRAY "@rw:array"

#define RW_JSON_ELEMENT "json"
#define RW_MESSAGE_ELEMENT "message"
#define RW_BATCH_ELEMENT "messages"

static inline gboolean rw_convert_is_form(const RwFormat *format) {
  return format == &rw_json_format || format == &rw_xml_format;
}

/* convert.c */

/* A new array of the RwField that are one message of @to each. A message that is neither JSON nor XML has
 * one, all zeroes. */
GArray *rw_convert_list_items(const RwMessage *message, const RwFormat *to, GError **error);
/* The tree of @item, for rw_message_with_part() in @to. */
RwPart *rw_convert_item(const RwMessage *message, const RwField *item, const RwFormat *to, GError **error);
/* The new message that @item becomes. */
RwMessage *rw_convert_make(const RwMessage *message, const RwField *item, const RwFormat *to, GError **error);

/* convert-json.c */

RwPart *rw_convert_plain_to_json(const RwPart *plain);
RwPart *rw_convert_json_to_plain(const RwPart *json, GError **error);
/* Whether @json is an array of one-member objects. */
gboolean rw_convert_is_ordered(const RwPart *json);

/* convert-xml.c; those that make XML return the document, whose child is the element */

RwPart *rw_convert_plain_to_xml(const RwPart *plain);
RwPart *rw_convert_xml_to_plain(const RwPart *element, RwShape root_shape);

/* convert-marks.c */

RwPart *rw_convert_json_to_xml(const RwPart *json);
RwPart *rw_convert_xml_to_json(const RwPart *element);

/* convert-names.c; both newly allocated */

/* @name with each character that XML does not allow there, and any colon, as _xHHHH_. */
char *rw_convert_encode_name(const char *name);
char *rw_convert_decode_name(const char *name);
