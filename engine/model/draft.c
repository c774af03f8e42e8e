#include "engine/model/draft.h"

char *rw_draft_identify(const xmlNode *node) {
  RwKind kind;
  if (rw_kind_from_string((const char *)node->name, &kind))
    return g_strdup(rw_xml_get(node, "id"));
  RwEnds ends = {rw_xml_get(node, "from"), RW_PORT_OUT, rw_xml_get(node, "to")};
  const char *port = rw_xml_get(node, "port");
  if (!rw_xml_is(node, "connector") || !ends.from || !ends.to ||
      (port && !rw_port_from_string(port, &ends.port)))
    return NULL;
  return rw_ends_to_key(ends);
}

const RwDescriptor *rw_draft_get_descriptor(const xmlNode *node) {
  RwKind kind;
  return rw_kind_from_string((const char *)node->name, &kind)
             ? rw_descriptor_find(kind, rw_xml_get(node, "type"))
             : NULL;
}

void rw_draft_register(RwDraft *draft, xmlNode *node) {
  g_autofree char *subject = rw_draft_identify(node);
  if (subject && !g_hash_table_contains(draft->subjects, subject))
    g_hash_table_insert(draft->subjects, g_steal_pointer(&subject), node);
}

RwDraft *rw_draft_new(xmlDoc *document) {
  RwDraft *draft = g_new(RwDraft, 1);
  *draft = (RwDraft){document, xmlDocGetRootElement(document),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  RW_XML_FOR_EACH (node, draft->root) {
    rw_draft_register(draft, node);
    if (!rw_xml_is(node, "layout"))
      continue;
    RW_XML_FOR_EACH (at, node)
      if (rw_xml_is(at, "at") && rw_xml_get(at, "id"))
        g_hash_table_insert(draft->positions, g_strdup(rw_xml_get(at, "id")), at);
  }
  return draft;
}

void rw_draft_free(RwDraft *draft) {
  g_hash_table_unref(draft->subjects);
  g_hash_table_unref(draft->positions);
  xmlFreeDoc(draft->document);
  g_free(draft);
}

static int rank_of(const xmlNode *node) {
  static const char *const order[] = {"variable", "environment", "input", "filter", "output", "connector"};
  for (int rank = 0; rank < (int)G_N_ELEMENTS(order); rank++)
    if (rw_xml_is(node, order[rank]))
      return rank;
  return (int)G_N_ELEMENTS(order) + rw_xml_is(node, "layout");
}

/* Within a rank the order stays, since that of connectors is the order in which they get a message. */
static int compare_ranks(const xmlNode *a, const xmlNode *b) {
  return rank_of(a) - rank_of(b);
}

static int compare_ids(const xmlNode *a, const xmlNode *b) {
  return g_strcmp0(rw_xml_get(a, "id"), rw_xml_get(b, "id"));
}

static void order_component(xmlNode *node, const RwDescriptor *descriptor) {
  for (guint i = rw_descriptor_count_settings(descriptor); i-- > 0;)
    rw_xml_order_attributes(node, (const char *const[]){descriptor->settings[i].key, NULL});
  rw_xml_order_attributes(node, rw_component_attributes);
}

GBytes *rw_draft_write(RwDraft *draft) {
  if (rw_xml_is(draft->root, "route"))
    rw_xml_order_attributes(draft->root, rw_route_attributes);
  rw_xml_sort_children(draft->root, compare_ranks);
  RW_XML_FOR_EACH (node, draft->root) {
    const RwDescriptor *descriptor = rw_draft_get_descriptor(node);
    if (descriptor)
      order_component(node, descriptor);
    else if (rw_xml_is(node, "connector"))
      rw_xml_order_attributes(node, rw_connector_attributes);
    else if (rw_xml_is(node, "layout"))
      rw_xml_sort_children(node, compare_ids);
  }
  return rw_xml_write(draft->document);
}
