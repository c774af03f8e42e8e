/* The XML form of a plain tree: an element for each part. */

#include "engine/formats/convert-private.h"

static void add_elements(const RwPart *plain, RwPart *element) {
  rw_part_set(element, plain->value, plain->shape);
  for (guint i = 0; i < plain->children->len; i++) {
    g_autofree char *name = rw_convert_encode_name(rw_part_child(plain, i)->name);
    add_elements(rw_part_child(plain, i), rw_part_add(element, name, RW_SHAPE_TEXT));
  }
}

RwPart *rw_convert_plain_to_xml(const RwPart *plain) {
  RwPart *document = rw_part_new("", RW_SHAPE_RECORD);
  add_elements(plain, rw_part_add(document, RW_MESSAGE_ELEMENT, RW_SHAPE_RECORD));
  return document;
}

/* Whether it is about the XML, and not one of the values. */
static gboolean is_machinery(const char *name) {
  return g_str_equal(name, "@xmlns") || g_str_has_prefix(name, "@xmlns:") ||
         g_str_has_prefix(name, "@xsi:") || g_str_has_prefix(name, "@xml:space") ||
         g_str_has_prefix(name, RW_MARK_PREFIX);
}

/* An attribute is a part like any other. */
static void add_parts(const RwPart *element, RwPart *plain) {
  for (guint i = 0; i < element->children->len; i++) {
    const RwPart *child = rw_part_child(element, i);
    if (is_machinery(child->name))
      continue;
    g_autofree char *name = rw_convert_decode_name(child->name + (child->name[0] == '@'));
    RwPart *part = rw_part_add(plain, name, RW_SHAPE_TEXT);
    part->repeats = child->repeats;
    add_parts(child, part);
  }
  const RwPart *text = rw_part_find(element, RW_XML_TEXT, 0);
  if (plain->children->len == 0)
    rw_part_set(plain, element->value ? element->value : "", RW_SHAPE_TEXT);
  else if (text && plain->children->len == 1)
    rw_part_set(plain, text->value, RW_SHAPE_TEXT);
}

static gboolean is_empty(const RwPart *part) {
  return part->value && !*part->value;
}

/* An empty element may be empty text or an empty record. In a list, such as of segments, it is a record. */
RwPart *rw_convert_xml_to_plain(const RwPart *element, RwShape root_shape) {
  RwPart *plain = rw_part_new("", RW_SHAPE_TEXT);
  add_parts(element, plain);
  if (is_empty(plain))
    rw_part_set(plain, NULL, root_shape);
  for (guint i = 0; root_shape == RW_SHAPE_LIST && i < plain->children->len; i++)
    if (is_empty(rw_part_child(plain, i)))
      rw_part_set(rw_part_child(plain, i), NULL, RW_SHAPE_RECORD);
  return plain;
}
