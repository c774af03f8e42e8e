#include "engine/model/edit-variables.h"

#include "engine/expr/operand.h"
#include "engine/model/draft.h"

#include <glib/gi18n.h>

static xmlNode *find_root(RwTransaction *transaction) {
  return rw_transaction_find(transaction, RW_MANIFEST_PATH, NULL);
}

static xmlNode *find_named(RwTransaction *transaction, const char *element, const char *name) {
  xmlNode *root = find_root(transaction);
  xmlNode *node = root ? rw_xml_find(root, element, "name", name) : NULL;
  if (!node)
    rw_transaction_refuse(transaction, _("%s has no “%s”"), RW_MANIFEST_PATH, name);
  return node;
}

static xmlNode *add_named(xmlNode *parent, const char *element, const char *name) {
  xmlNode *node = rw_xml_add(parent, element);
  rw_xml_set(node, "name", name);
  return node;
}

static xmlNode *add_new(RwTransaction *transaction, const char *element, const char *name) {
  xmlNode *root = find_root(transaction);
  if (!rw_name_is_valid(name))
    rw_transaction_refuse(transaction, _("A name is made of letters, digits, “-”, “_” and “.”"));
  else if (root && rw_xml_find(root, element, "name", name))
    rw_transaction_refuse(transaction, _("The name “%s” is taken"), name);
  else if (root)
    return add_named(root, element, name);
  return NULL;
}

void rw_edit_add_variable(RwTransaction *transaction, const char *name, const char *value) {
  xmlNode *node = add_new(transaction, "variable", name);
  if (node)
    rw_xml_set(node, "value", value);
}

void rw_edit_add_environment(RwTransaction *transaction, const char *name) {
  add_new(transaction, "environment", name);
}

static void drop_from_environments(const xmlNode *variable, const char *name) {
  RW_XML_FOR_EACH (node, variable->parent)
    for (xmlNode *value;
         rw_xml_is(node, "environment") && (value = rw_xml_find(node, "variable", "name", name));)
      rw_xml_remove(value);
}

void rw_edit_remove_variable(RwTransaction *transaction, const char *name) {
  xmlNode *node = find_named(transaction, "variable", name);
  if (node)
    drop_from_environments(node, name);
  rw_xml_remove(node);
}

void rw_edit_remove_environment(RwTransaction *transaction, const char *name) {
  rw_xml_remove(find_named(transaction, "environment", name));
}

void rw_edit_set_variable(RwTransaction *transaction, const char *name, const char *environment,
                          const char *value) {
  xmlNode *variable = find_named(transaction, "variable", name);
  xmlNode *parent = environment ? find_named(transaction, "environment", environment) : NULL;
  if (!variable || (environment && !parent))
    return;
  xmlNode *node = parent ? rw_xml_find(parent, "variable", "name", name) : variable;
  if (parent && !value)
    rw_xml_remove(node);
  else
    rw_xml_set(node ? node : add_named(parent, "variable", name),
               rw_xml_get(variable, "secret") ? "from" : "value", value);
}

void rw_edit_set_secret(RwTransaction *transaction, const char *name, RwSecret secret) {
  xmlNode *node = find_named(transaction, "variable", name);
  if (!node || (!secret && !rw_xml_get(node, "secret")))
    return;
  drop_from_environments(node, name);
  rw_xml_set(node, "secret", rw_secret_to_string(secret));
  rw_xml_set(node, "value", secret ? NULL : "");
  rw_xml_set(node, "from", NULL);
}

void rw_edit_silence_variable(RwTransaction *transaction, const char *name, const char *rule) {
  rw_draft_silence(find_named(transaction, "variable", name), rule);
}
