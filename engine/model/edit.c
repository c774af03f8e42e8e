#include "engine/model/edit.h"

#include "engine/core/error.h"
#include "engine/formats/formats.h"
#include "engine/model/draft.h"

#include <glib/gi18n.h>

#define LONGEST_SLUG 48

char *rw_make_slug(const char *name) {
  g_autofree char *ascii = g_str_to_ascii(name, "C");
  GString *slug = g_string_new(NULL);
  for (const char *at = ascii; *at && slug->len < LONGEST_SLUG; at++) {
    if (!g_ascii_isalnum(*at))
      continue;
    if (slug->len > 0 && !g_ascii_isalnum(at[-1]))
      g_string_append_c(slug, '-');
    g_string_append_c(slug, g_ascii_tolower(*at));
  }
  if (slug->len == 0)
    g_string_append(slug, "untitled");
  return g_string_free(slug, FALSE);
}

/* The random suffix keeps two branches from making the same id. */
static char *make_id(const char *stem) {
  static const char alphabet[] = "23456789abcdefghjkmnpqrstuvwxyz";
  GString *id = g_string_append_c(g_string_new(stem), '-');
  for (int i = 0; i < 5; i++)
    g_string_append_c(id, alphabet[g_random_int_range(0, sizeof alphabet - 1)]);
  return g_string_free(id, FALSE);
}

static xmlNode *find_subject(RwTransaction *transaction, const char *route, const char *subject) {
  RwDraft *draft = rw_transaction_open(transaction, route);
  xmlNode *node = !draft ? NULL : subject ? g_hash_table_lookup(draft->subjects, subject) : draft->root;
  if (draft && !node)
    rw_transaction_fail(transaction,
                        g_error_new(RW_ERROR, RW_ERROR_INVALID, _("%s has no “%s”"), route, subject));
  return node;
}

char *rw_edit_add_route(RwTransaction *transaction, const char *folder, const char *name) {
  g_autofree char *slug = rw_make_slug(name);
  g_autofree char *id = make_id(slug);
  g_autofree char *stem = g_build_filename(folder, slug, NULL);
  char *path = g_strconcat(stem, RW_ROUTE_SUFFIX, NULL);
  for (guint number = 2; rw_transaction_has_file(transaction, path); number++) {
    g_free(path);
    path = g_strdup_printf("%s-%u%s", stem, number, RW_ROUTE_SUFFIX);
  }
  xmlNode *root = rw_transaction_create(transaction, path, "route")->root;
  rw_xml_set(root, "id", id);
  rw_xml_set(root, "name", name);
  rw_xml_set(root, "format", rw_format_get_default()->name);
  return path;
}

static char *make_name(RwDraft *draft, const RwDescriptor *descriptor) {
  const char *element = rw_kind_to_string(descriptor->kind);
  char *name = g_strdup(_(descriptor->title));
  for (guint number = 2; rw_xml_find(draft->root, element, "name", name); number++) {
    g_free(name);
    name = g_strdup_printf("%s %u", _(descriptor->title), number);
  }
  return name;
}

static void add_script(RwTransaction *transaction, const char *route, xmlNode *node, const char *key) {
  g_autofree char *name = g_strconcat(rw_xml_get(node, "id"), ".js", NULL);
  g_autofree char *path = rw_route_resolve_file(&(RwRoute){.path = route}, name);
  rw_xml_set(node, key, name);
  rw_edit_set_text(transaction, path, "const message = output.append(input[0]);\n");
}

char *rw_edit_add_component(RwTransaction *transaction, const char *route, const RwDescriptor *descriptor,
                            RwPosition position) {
  RwDraft *draft = rw_transaction_open(transaction, route);
  char *id = make_id(descriptor->type);
  if (!draft)
    return id;
  while (g_hash_table_contains(draft->subjects, id)) {
    g_free(id);
    id = make_id(descriptor->type);
  }
  g_autofree char *name = make_name(draft, descriptor);
  xmlNode *node = rw_xml_add(draft->root, rw_kind_to_string(descriptor->kind));
  rw_xml_set(node, "id", id);
  rw_xml_set(node, "type", descriptor->type);
  rw_xml_set(node, "name", name);
  rw_draft_register(draft, node);
  for (const RwSetting *setting = descriptor->settings; setting && setting->key; setting++)
    if (setting->type == RW_SETTING_SCRIPT)
      add_script(transaction, route, node, setting->key);
  rw_edit_move(transaction, route, id, position);
  return id;
}

static guint count_script_users(const RwProject *project, const char *script) {
  const GPtrArray *routes = rw_project_get_routes(project);
  guint count = 0;
  for (guint i = 0; i < routes->len; i++) {
    const RwRoute *route = routes->pdata[i];
    for (guint j = 0; j < route->components->len; j++) {
      g_autofree char *used = rw_component_find_script(route->components->pdata[j], route);
      count += g_strcmp0(used, script) == 0;
    }
  }
  return count;
}

static void remove_own_script(RwTransaction *transaction, const char *path, const char *id) {
  const RwProject *project = rw_transaction_get_base(transaction);
  const RwRoute *route = rw_project_find_route(project, path);
  const RwComponent *component = route ? rw_route_find_component(route, id) : NULL;
  g_autofree char *script = component ? rw_component_find_script(component, route) : NULL;
  if (script && rw_file_kind_of(script) == RW_FILE_SCRIPT && count_script_users(project, script) == 1)
    rw_transaction_put_file(transaction, script, NULL);
}

static void remove_element(RwDraft *draft, xmlNode *node) {
  g_autofree char *subject = rw_draft_identify(node);
  if (subject && g_hash_table_lookup(draft->subjects, subject) == node)
    g_hash_table_remove(draft->subjects, subject);
  rw_xml_remove(node);
}

static void remove_references(RwDraft *draft, const char *id) {
  for (xmlNode *node = xmlFirstElementChild(draft->root), *next = NULL; node; node = next) {
    next = xmlNextElementSibling(node);
    if (rw_xml_is(node, "connector") &&
        (g_strcmp0(rw_xml_get(node, "from"), id) == 0 || g_strcmp0(rw_xml_get(node, "to"), id) == 0))
      remove_element(draft, node);
  }
  if (g_strcmp0(rw_xml_get(draft->root, "error-handler"), id) == 0)
    rw_xml_set(draft->root, "error-handler", NULL);
  rw_xml_remove(g_hash_table_lookup(draft->positions, id));
  g_hash_table_remove(draft->positions, id);
}

void rw_edit_remove(RwTransaction *transaction, const char *route, const char *subject) {
  RwDraft *draft = rw_transaction_open(transaction, route);
  xmlNode *node = draft ? g_hash_table_lookup(draft->subjects, subject) : NULL;
  if (!node)
    return;
  if (!rw_xml_is(node, "connector")) {
    remove_references(draft, subject);
    remove_own_script(transaction, route, subject);
  }
  remove_element(draft, node);
}

static void set_number(xmlNode *node, const char *attribute, int number) {
  char text[16];
  g_snprintf(text, sizeof text, "%d", number);
  rw_xml_set(node, attribute, text);
}

void rw_edit_move(RwTransaction *transaction, const char *route, const char *id, RwPosition position) {
  if (!find_subject(transaction, route, id))
    return;
  RwDraft *draft = rw_transaction_open(transaction, route);
  xmlNode *at = g_hash_table_lookup(draft->positions, id);
  if (!at) {
    xmlNode *layout = xmlLastElementChild(draft->root);
    if (!rw_xml_is(layout, "layout"))
      layout = rw_xml_find(draft->root, "layout", NULL, NULL);
    at = rw_xml_add(layout ? layout : rw_xml_add(draft->root, "layout"), "at");
    rw_xml_set(at, "id", id);
    g_hash_table_insert(draft->positions, g_strdup(id), at);
  }
  set_number(at, "x", position.x);
  set_number(at, "y", position.y);
}

static void set_ends(xmlNode *node, RwEnds ends) {
  rw_xml_set(node, "from", ends.from);
  rw_xml_set(node, "port", ends.port == RW_PORT_OUT ? NULL : rw_port_to_string(ends.port));
  rw_xml_set(node, "to", ends.to);
}

char *rw_edit_connect(RwTransaction *transaction, const char *route, RwEnds ends) {
  char *key = rw_ends_to_key(ends);
  if (!find_subject(transaction, route, ends.from) || !find_subject(transaction, route, ends.to))
    return key;
  RwDraft *draft = rw_transaction_open(transaction, route);
  if (!g_hash_table_contains(draft->subjects, key)) {
    xmlNode *node = rw_xml_add(draft->root, "connector");
    set_ends(node, ends);
    rw_draft_register(draft, node);
  }
  return key;
}

void rw_edit_set(RwTransaction *transaction, const char *route, const char *subject, const char *key,
                 const char *value) {
  xmlNode *node = find_subject(transaction, route, subject);
  if (!node)
    return;
  const RwDescriptor *descriptor = rw_draft_get_descriptor(node);
  const RwSetting *setting = descriptor ? rw_descriptor_find_setting(descriptor, key) : NULL;
  const gboolean is_default = !value || !*value || (setting && g_strcmp0(value, setting->default_value) == 0);
  rw_xml_set(node, key, is_default ? NULL : value);
}

void rw_edit_set_property(RwTransaction *transaction, const char *route, const char *id, guint row,
                          const RwPair *pair) {
  xmlNode *component = find_subject(transaction, route, id);
  if (!component)
    return;
  xmlNode *found = NULL;
  RW_XML_FOR_EACH (child, component)
    if (!found && rw_xml_is(child, "property") && row-- == 0)
      found = child;
  if (!pair) {
    rw_xml_remove(found);
    return;
  }
  if (!found)
    found = rw_xml_add(component, "property");
  rw_xml_set(found, "name", pair->name);
  rw_xml_set(found, "value", pair->value);
}

void rw_edit_set_text(RwTransaction *transaction, const char *path, const char *text) {
  g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
  rw_transaction_put_file(transaction, path, bytes);
}
