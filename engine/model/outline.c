#include "engine/model/outline.h"

#include "engine/core/xml.h"

static void node_free(RwOutline *node) {
  g_array_unref(node->attributes);
  g_ptr_array_unref(node->children);
  g_free(node);
}

static RwOutline *read_node(xmlNode *element, const RwOutline *parent, const char *address,
                            GStringChunk *strings) {
  RwOutline *node = g_new(RwOutline, 1);
  *node = (RwOutline){g_string_chunk_insert_const(strings, rw_xml_name(element)),
                      g_string_chunk_insert(strings, address),
                      rw_xml_line(element),
                      g_array_new(FALSE, FALSE, sizeof(RwPair)),
                      g_ptr_array_new_with_free_func((GDestroyNotify)node_free),
                      parent,
                      strings};

  for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next) {
    const char *name = (const char *)attribute->name;
    if (!attribute->ns)
      g_array_append_vals(node->attributes,
                          &(RwPair){g_string_chunk_insert_const(strings, name),
                                    g_string_chunk_insert(strings, rw_xml_get(element, name)), node->line},
                          1);
  }
  RW_XML_FOR_EACH (child, element) {
    g_autofree char *inner = g_strdup_printf("%s%s%u", address, *address ? "." : "", node->children->len);
    g_ptr_array_add(node->children, read_node(child, node, inner, strings));
  }
  return node;
}

RwOutline *rw_outline_parse(const char *path, GBytes *bytes, const char *root_name, GPtrArray *problems) {
  g_autoptr(GError) error = NULL;
  guint line = 0;
  g_autoptr(xmlDoc) document = rw_xml_parse(bytes, root_name, &line, &error);
  if (document)
    return read_node(xmlDocGetRootElement(document), NULL, "", g_string_chunk_new(512));
  rw_problems_add_error(problems, "broken-file", (RwPlace){.file = path, .line = line}, "%s", error->message);
  return NULL;
}

void rw_outline_free(RwOutline *root) {
  g_string_chunk_free(root->strings);
  node_free(root);
}

const char *rw_outline_get(const RwOutline *node, const char *attribute) {
  for (guint i = 0; i < node->attributes->len; i++)
    if (g_str_equal(g_array_index(node->attributes, RwPair, i).name, attribute))
      return g_array_index(node->attributes, RwPair, i).value;
  return NULL;
}

const RwOutline *rw_outline_find(const RwOutline *root, const char *address) {
  while (root && address && *address) {
    char *rest = NULL;
    const guint64 place = g_ascii_strtoull(address, &rest, 10);
    root = rest > address && place < root->children->len ? rw_outline_child(root, (guint)place) : NULL;
    address = rest + (*rest == '.');
  }
  return address ? root : NULL;
}
