#include "engine/formats/xml/extract.h"

#include "engine/core/error.h"
#include "engine/formats/xml/private.h"

#include <glib/gi18n.h>

static void declare_inherited(const RwXmlIndex *index, xmlNode *element, GString *out) {
  for (const xmlNode *above = element->parent; above->type == XML_ELEMENT_NODE; above = above->parent) {
    for (const xmlNs *space = above->nsDef; space; space = space->next) {
      if (xmlSearchNs(index->document, element, space->prefix) != space)
        continue;
      g_string_append_printf(out, " xmlns%s%s=\"", space->prefix ? ":" : "",
                             space->prefix ? (const char *)space->prefix : "");
      rw_xml_escape((const char *)space->href, '"', "UTF-8", out, NULL);
      g_string_append_c(out, '"');
    }
  }
}

static char *write_alone(const RwXmlIndex *index, xmlNode *element) {
  const RwSpan whole = rw_xml_span(index, element);
  const char *after_name = rw_span_end(rw_xml_tag_name(index, element));
  GString *out = g_string_sized_new(whole.size);
  rw_string_append_span(out, rw_span_between(whole.data, after_name));
  declare_inherited(index, element, out);
  rw_string_append_span(out, rw_span_between(after_name, rw_span_end(whole)));
  return g_string_free(out, FALSE);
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
    if (!target->node || target->attribute.name.data || target->node->type != XML_ELEMENT_NODE) {
      rw_fail(error, RW_ERROR_INVALID, _("%s finds something that is not an element"), path);
      return NULL;
    }
    g_ptr_array_add(elements, write_alone(index, target->node));
  }
  return g_steal_pointer(&elements);
}
