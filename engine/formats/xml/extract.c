#include "engine/formats/xml/extract.h"

#include "engine/core/error.h"
#include "engine/formats/xml/private.h"

#include <glib/gi18n.h>

static void declare(const xmlNs *space, GString *out) {
  g_string_append_printf(out, " xmlns%s%s=\"", space->prefix ? ":" : "",
                         space->prefix ? (const char *)space->prefix : "");
  rw_xml_escape((const char *)space->href, '"', "UTF-8", out, NULL);
  g_string_append_c(out, '"');
}

/* Whether @markup, which inherits @space, must declare it to stand at @place, which may be NULL. Names
 * without a prefix take the default namespace that is there. */
static gboolean is_needed(const xmlNs *space, RwSpan markup, xmlNode *place) {
  if (!space->prefix)
    return FALSE;
  const xmlNs *there = place ? xmlSearchNs(place->doc, place, space->prefix) : NULL;
  g_autofree char *use = g_strconcat((const char *)space->prefix, ":", NULL);
  return !(there && xmlStrEqual(there->href, space->href)) &&
         memmem(markup.data, markup.size, use, strlen(use));
}

/* Unless @all, only those that it needs at @place. */
static void declare_inherited(const RwXmlIndex *index, xmlNode *element, gboolean all, xmlNode *place,
                              GString *out) {
  for (const xmlNode *above = element->parent; above->type == XML_ELEMENT_NODE; above = above->parent)
    for (const xmlNs *space = above->nsDef; space; space = space->next)
      if (xmlSearchNs(index->document, element, space->prefix) == space &&
          (all || is_needed(space, rw_xml_span(index, element), place)))
        declare(space, out);
}

static char *write_alone(const RwXmlIndex *index, xmlNode *element, gboolean declares_all) {
  const RwSpan whole = rw_xml_span(index, element);
  const char *after_name = rw_span_end(rw_xml_tag_name(index, element));
  GString *out = g_string_sized_new(whole.size);
  rw_string_append_span(out, rw_span_between(whole.data, after_name));
  declare_inherited(index, element, declares_all, NULL, out);
  rw_string_append_span(out, rw_span_between(after_name, rw_span_end(whole)));
  return g_string_free(out, FALSE);
}

static gboolean is_element(const RwXmlTarget *target) {
  return target->node && !target->attribute.name.data && target->node->type == XML_ELEMENT_NODE;
}

GPtrArray *rw_xml_extract(const RwMessage *message, const char *path, GError **error) {
  const RwXmlIndex *index = (const RwXmlIndex *)rw_message_get_index(message, error);
  g_autoptr(RwPath) parsed = index ? rw_path_parse(&rw_xml_format, path, error) : NULL;
  g_autoptr(GArray) targets = parsed ? rw_xml_select(index, parsed, error) : NULL;
  if (!targets)
    return NULL;
  g_autoptr(GPtrArray) elements = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < targets->len; i++) {
    const RwXmlTarget *target = &g_array_index(targets, RwXmlTarget, i);
    if (!is_element(target)) {
      rw_fail(error, RW_ERROR_INVALID, _("%s finds something that is not an element"), path);
      return NULL;
    }
    g_ptr_array_add(elements, write_alone(index, target->node, TRUE));
  }
  return g_steal_pointer(&elements);
}

typedef struct {
  const RwXmlIndex *index;
  xmlNode *node; /* NULL if there is no such element */
} Element;

static Element find_element(const RwMessage *message, const RwPath *path) {
  const RwXmlIndex *index = rw_format_get_base(rw_message_get_format(message)) == &rw_xml_format
                                ? (const RwXmlIndex *)rw_message_get_index(message, NULL)
                                : NULL;
  g_autofree char *text = index ? rw_message_apply_focus(message, path->text) : NULL;
  g_autoptr(RwPath) bound = text ? rw_path_parse(&rw_xml_format, text, NULL) : NULL;
  g_autoptr(GArray) targets = bound ? rw_xml_select(index, bound, NULL) : NULL;
  const RwXmlTarget *first = targets && targets->len > 0 ? &g_array_index(targets, RwXmlTarget, 0) : NULL;
  return (Element){index, first && is_element(first) ? first->node : NULL};
}

gboolean rw_xml_has_parts(const RwMessage *message, const RwPath *path) {
  const Element element = find_element(message, path);
  return element.node && (element.node->properties || xmlFirstElementChild(element.node));
}

char *rw_xml_extract_to_copy(const RwMessage *message, const RwPath *path) {
  const Element element = find_element(message, path);
  return element.node ? write_alone(element.index, element.node, FALSE) : NULL;
}

static gboolean has_attribute(Element element, RwSpan name) {
  for (RwXmlAttribute own = {0}; rw_xml_next_attribute(element.index, element.node, &own);)
    if (own.name.size == name.size && memcmp(own.name.data, name.data, name.size) == 0)
      return TRUE;
  return FALSE;
}

/* @to keeps its namespace declarations, on which its name may rest. */
static char *write_in_place_of(Element from, Element to) {
  const RwSpan name = rw_xml_tag_name(to.index, to.node);
  GString *out = g_string_new("<");
  rw_string_append_span(out, name);
  for (RwXmlAttribute own = {0}; rw_xml_next_attribute(to.index, to.node, &own);) {
    const gboolean declares = rw_span_is(own.name, "xmlns") || rw_span_has_prefix(own.name, "xmlns:");
    if (declares && !has_attribute(from, own.name))
      rw_string_append_span(g_string_append_c(out, ' '),
                            rw_span_between(own.name.data, rw_span_end(own.value) + 1));
  }
  declare_inherited(from.index, from.node, FALSE, to.node, out);

  const RwSpan content = rw_xml_content(from.index, from.node);
  rw_string_append_span(
      out, rw_span_between(rw_span_end(rw_xml_tag_name(from.index, from.node)), rw_span_end(content)));
  if (rw_span_end(content) < rw_span_end(rw_xml_span(from.index, from.node)))
    g_string_append_printf(out, "</%.*s>", (int)name.size, name.data);
  return g_string_free(out, FALSE);
}

RwMessage *rw_xml_copy(const RwMessage *source, const RwPath *from, RwMessage *target, const RwPath *to,
                       GError **error) {
  const Element original = find_element(source, from);
  g_return_val_if_fail(original.node, NULL);
  g_autofree char *text = xmlFirstElementChild(original.node) ? NULL : rw_xml_get_text(original.node);
  g_autoptr(RwMessage) made =
      find_element(target, to).node
          ? rw_message_ref(target)
          : rw_message_with_edit(target, &(RwEdit){RW_EDIT_SET, to, text ? text : ""}, error);
  if (!made)
    return NULL;
  const Element place = find_element(made, to);
  if (place.node) {
    g_autofree char *markup = write_in_place_of(original, place);
    return rw_message_with_edit(made, &(RwEdit){RW_EDIT_SET_RAW, to, markup}, error);
  }
  if (text)
    return g_steal_pointer(&made);
  rw_xml_fail_copying(from->text, to->text, error);
  return NULL;
}

gboolean rw_xml_fail_copying(const char *from, const char *to, GError **error) {
  return rw_fail(error, RW_ERROR_INVALID, _("%s has elements within it, which %s cannot hold"), from, to);
}
