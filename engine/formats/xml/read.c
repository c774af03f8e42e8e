/* Values, and the message as a tree. A field's marks are the number of its node's place, and whether it is an
 * attribute. */

#include "engine/formats/xml/private.h"

static char *read_node(const RwXmlIndex *index, xmlNode *node) {
  if (xmlFirstElementChild(node))
    return g_strndup(rw_xml_span(index, node).data, rw_xml_span(index, node).size);
  return rw_xml_get_text(node);
}

gboolean rw_xml_get_values(const RwIndex *index, const RwPath *path, GPtrArray *values, GError **error) {
  const RwXmlIndex *xml = (const RwXmlIndex *)index;
  g_autoptr(GArray) targets = rw_xml_select(xml, path, error);
  for (guint i = 0; targets && i < targets->len; i++) {
    const RwXmlTarget *target = &g_array_index(targets, RwXmlTarget, i);
    if (target->attribute.name.data)
      g_ptr_array_add(values, rw_xml_unescape_attribute(target->attribute.value));
    else
      g_ptr_array_add(values, target->node ? read_node(xml, target->node) : g_strdup(target->value));
  }
  return targets != NULL;
}

static xmlNode *node_of(const RwXmlIndex *index, const RwField *field) {
  return field ? g_array_index(index->places, RwXmlPlace, field->marks[0]).node : (xmlNode *)index->document;
}

char *rw_xml_read(const RwIndex *index, const RwField *field, GError **error) {
  const RwXmlIndex *xml = (const RwXmlIndex *)index;
  return field->marks[1] ? rw_xml_unescape_attribute(field->span) : read_node(xml, node_of(xml, field));
}

/* White space among elements is indentation, unless it parts two of them on one line. */
static gboolean is_content(const xmlNode *text) {
  return !xmlIsBlankNode(text) ||
         (text->prev && text->prev->type == XML_ELEMENT_NODE && text->next &&
          text->next->type == XML_ELEMENT_NODE && !strchr((const char *)text->content, '\n'));
}

static gboolean has_text(xmlNode *node) {
  for (const xmlNode *child = node->children; child; child = child->next)
    if (child->type == XML_TEXT_NODE && is_content(child))
      return TRUE;
  return !xmlFirstElementChild(node) || xmlNodeGetSpacePreserve(node) == 1;
}

/* Takes the name of @field. @number is 0 where it does not repeat. */
static void add(RwField field, const RwField *parent, guint number, GArray *fields) {
  const char *step = g_str_equal(field.name, RW_XML_TEXT) ? "text()" : field.name;
  field.repeats = number > 0;
  field.path =
      g_strdup_printf(field.repeats ? "%s/%s[%u]" : "%s/%s", parent ? parent->path : "", step, number);
  field.pattern = g_strconcat(parent ? parent->pattern : "", "/", step, field.repeats ? "[*]" : NULL, NULL);
  g_array_append_val(fields, field);
}

static RwField describe(const RwXmlIndex *index, xmlNode *node) {
  RwField field = {
      .shape = RW_SHAPE_TEXT, .span = rw_xml_span(index, node), .marks = {rw_xml_place_number(node)}};
  const RwSpan name =
      node->type == XML_TEXT_NODE ? rw_span_of_string(RW_XML_TEXT) : rw_xml_tag_name(index, node);
  field.name = g_strndup(name.data, name.size);
  if (node->type == XML_TEXT_NODE)
    return field;
  if (xmlFirstElementChild(node) || rw_xml_next_attribute(index, node, &(RwXmlAttribute){0}))
    field.shape = RW_SHAPE_RECORD;
  else
    field.span = rw_xml_content(index, node);
  return field;
}

/* Its number among those of its name, from 1; 0 if it is alone. Places are numbered in the order of the text.
 */
static guint find_number(const RwXmlIndex *index, xmlNode *node, const char *name) {
  g_autoptr(GPtrArray) namesakes = rw_xml_find_children(index, node->parent, name);
  guint low = 0;
  for (guint high = namesakes->len - 1; low < high;) {
    const guint middle = (low + high) / 2;
    if (rw_xml_place_number(namesakes->pdata[middle]) < rw_xml_place_number(node))
      low = middle + 1;
    else
      high = middle;
  }
  return namesakes->len > 1 ? low + 1 : 0;
}

void rw_xml_list(const RwIndex *index, const RwField *parent, RwFieldSet set, GArray *fields) {
  const RwXmlIndex *xml = (const RwXmlIndex *)index;
  if (parent && parent->shape < RW_SHAPE_RECORD)
    return;
  xmlNode *node = node_of(xml, parent);
  for (RwXmlAttribute attribute = {0}; parent && rw_xml_next_attribute(xml, node, &attribute);) {
    char *name = g_strdup_printf("@%.*s", (int)attribute.name.size, attribute.name.data);
    add((RwField){.name = name, .span = attribute.value, .marks = {parent->marks[0], TRUE}}, parent, 0,
        fields);
  }
  const gboolean lists_text = parent && has_text(node);
  for (xmlNode *child = node->children; child; child = child->next) {
    if (child->type == XML_ELEMENT_NODE || (child->type == XML_TEXT_NODE && lists_text)) {
      const RwField field = describe(xml, child);
      add(field, parent, find_number(xml, child, field.name), fields);
    }
  }
}

RwShape rw_xml_shape_at(const RwIndex *index, const RwPath *path) {
  g_autoptr(GArray) targets = rw_xml_select((const RwXmlIndex *)index, path, NULL);
  const RwXmlTarget *target = targets && targets->len > 0 ? &g_array_index(targets, RwXmlTarget, 0) : NULL;
  return target && !target->attribute.name.data && xmlFirstElementChild(target->node) ? RW_SHAPE_RECORD
                                                                                      : RW_SHAPE_TEXT;
}
