#include "engine/model/edit-outline.h"

#include "engine/model/draft.h"

#include <glib/gi18n.h>

static xmlNode *find_child(xmlNode *parent, guint64 place) {
  RW_XML_FOR_EACH (child, parent)
    if (place-- == 0)
      return child;
  return NULL;
}

static xmlNode *find(RwTransaction *transaction, const char *path, const char *address) {
  xmlNode *node = rw_transaction_find(transaction, path, NULL);
  g_auto(GStrv) places = g_strsplit(address, ".", -1);
  for (char **place = places; node && *place; place++)
    node = find_child(node, g_ascii_strtoull(*place, NULL, 10));
  if (!node)
    rw_transaction_refuse(transaction, _("%s has no “%s”"), path, address);
  return node;
}

static char *address_of(xmlNode *node) {
  if (!node || node->parent->type != XML_ELEMENT_NODE)
    return g_strdup("");
  guint place = 0;
  for (xmlNode *before = node; (before = xmlPreviousElementSibling(before));)
    place++;
  g_autofree char *outer = address_of(node->parent);
  return g_strdup_printf("%s%s%u", outer, *outer ? "." : "", place);
}

char *rw_edit_outline_add(RwTransaction *transaction, const char *path, const char *parent, guint place,
                          const char *name, const char *const *attributes) {
  xmlNode *outer = find(transaction, path, parent);
  xmlNode *next = outer ? find_child(outer, place) : NULL;
  xmlNode *node = outer ? rw_xml_add(outer, name) : NULL;
  if (next)
    xmlAddPrevSibling(next, node);
  for (; node && attributes && *attributes; attributes += 2)
    rw_xml_set(node, attributes[0], attributes[1]);
  return address_of(node);
}

void rw_edit_outline_set(RwTransaction *transaction, const char *path, const char *address,
                         const char *attribute, const char *value) {
  xmlNode *node = find(transaction, path, address);
  if (node)
    rw_xml_set(node, attribute, value);
}

void rw_edit_outline_remove(RwTransaction *transaction, const char *path, const char *address) {
  g_return_if_fail(*address);
  rw_xml_remove(find(transaction, path, address));
}

char *rw_edit_outline_shift(RwTransaction *transaction, const char *path, const char *address,
                            gboolean forwards) {
  xmlNode *node = find(transaction, path, address);
  xmlNode *other = !node ? NULL : forwards ? xmlNextElementSibling(node) : xmlPreviousElementSibling(node);
  if (other)
    (forwards ? xmlAddNextSibling : xmlAddPrevSibling)(other, node);
  return address_of(node);
}
