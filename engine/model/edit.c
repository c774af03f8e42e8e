#include "engine/model/edit.h"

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

xmlNode *rw_transaction_find(RwTransaction *transaction, const char *path, const char *subject) {
  RwDraft *draft = rw_transaction_open(transaction, path);
  xmlNode *node = !draft ? NULL : subject ? g_hash_table_lookup(draft->subjects, subject) : draft->root;
  if (draft && !node)
    rw_transaction_refuse(transaction, _("%s has no “%s”"), path, subject);
  return node;
}

static void add_script(RwTransaction *transaction, const char *route, xmlNode *node,
                       const RwSetting *setting) {
  g_autofree char *name = g_strconcat(rw_xml_get(node, "id"), setting->suffix, NULL);
  g_autofree char *path = rw_path_resolve(route, name);
  rw_xml_set(node, setting->key, name);
  rw_edit_set_text(transaction, path, setting->starter);
}

char *rw_edit_add_component(RwTransaction *transaction, const char *route, const RwDescriptor *descriptor,
                            RwPosition position) {
  RwDraft *draft = rw_transaction_open(transaction, route);
  char *id = rw_draft_make_id(draft, descriptor->type);
  if (!draft)
    return id;
  g_autofree char *name = rw_draft_make_name(draft, _(descriptor->title));
  xmlNode *node = rw_xml_add(draft->root, rw_kind_to_string(descriptor->kind));
  rw_xml_set(node, "id", id);
  rw_xml_set(node, "type", descriptor->type);
  rw_xml_set(node, "name", name);
  rw_draft_register(draft, node);
  for (const RwSetting *setting = descriptor->settings; setting && setting->key; setting++)
    if (setting->starter)
      add_script(transaction, route, node, setting);
  if (rw_file_kind_of(route) == RW_FILE_ROUTE)
    rw_edit_move(transaction, route, id, position);
  return id;
}

char *rw_edit_add_note(RwTransaction *transaction, const char *route, const char *text, RwPosition position) {
  RwDraft *draft = rw_transaction_open(transaction, route);
  char *id = rw_draft_make_id(draft, "note");
  if (!draft)
    return id;
  xmlNode *node = rw_xml_add(draft->root, "note");
  rw_xml_set(node, "id", id);
  rw_xml_set_text(node, text);
  rw_draft_register(draft, node);
  rw_edit_move(transaction, route, id, position);
  return id;
}

static gboolean is_named_by_broken_route(const RwProject *project, const char *script) {
  g_autofree char *name = g_path_get_basename(script);
  const GPtrArray *files = rw_project_get_files(project);
  for (guint i = 0; i < files->len; i++) {
    const RwFile *file = files->pdata[i];
    if (file->kind != RW_FILE_ROUTE || file->route || !file->bytes)
      continue;
    const RwSpan text = rw_span_of_bytes(file->bytes);
    if (memmem(text.data, text.size, name, strlen(name)))
      return TRUE;
  }
  return FALSE;
}

gboolean rw_script_has_other_user(const RwProject *project, const char *script, const RwRoute *route,
                                  const RwComponent *except) {
  const GPtrArray *routes = rw_project_get_routes(project);
  for (guint i = 0; i < routes->len; i++) {
    const RwRoute *other = routes->pdata[i];
    for (guint j = 0; (except || other != route) && j < other->components->len; j++) {
      g_autofree char *used = rw_component_find_script(other->components->pdata[j], other);
      if (other->components->pdata[j] != except && g_strcmp0(used, script) == 0)
        return TRUE;
    }
  }
  return rw_path_is_library(script) || is_named_by_broken_route(project, script);
}

static char *find_script(const char *route, const xmlNode *node) {
  const RwSetting *setting =
      rw_descriptor_find_setting_of_type(rw_draft_get_descriptor(node), RW_SETTING_FILE);
  const char *name = setting ? rw_xml_get(node, setting->key) : NULL;
  return name ? rw_path_resolve(route, name) : NULL;
}

/* The draft speaks for its own route, since the same transaction may have removed the other users. */
static void remove_own_script(RwTransaction *transaction, const char *path, const xmlNode *component) {
  g_autofree char *script = find_script(path, component);
  if (!script || !rw_file_kind_is_attachable(rw_file_kind_of(script)))
    return;
  RW_XML_FOR_EACH (other, component->parent) {
    g_autofree char *used = other != component ? find_script(path, other) : NULL;
    if (g_strcmp0(used, script) == 0)
      return;
  }
  const RwProject *project = rw_transaction_get_base(transaction);
  if (!rw_script_has_other_user(project, script, rw_project_find_route(project, path), NULL))
    rw_transaction_put_file(transaction, script, NULL);
}

static void remove_references(RwDraft *draft, const char *id) {
  for (xmlNode *node = xmlFirstElementChild(draft->root), *next = NULL; node; node = next) {
    next = xmlNextElementSibling(node);
    if (rw_xml_is(node, "connector") &&
        (g_strcmp0(rw_xml_get(node, "from"), id) == 0 || g_strcmp0(rw_xml_get(node, "to"), id) == 0))
      rw_draft_remove(draft, node);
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
    remove_own_script(transaction, route, node);
  }
  rw_draft_remove(draft, node);
}

static void set_number(xmlNode *node, const char *attribute, int number) {
  char text[16];
  g_snprintf(text, sizeof text, "%d", number);
  rw_xml_set(node, attribute, text);
}

void rw_edit_move(RwTransaction *transaction, const char *route, const char *id, RwPosition position) {
  if (!rw_transaction_find(transaction, route, id))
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

gboolean rw_transaction_check_ends(RwTransaction *transaction, const char *path, RwEnds ends) {
  const xmlNode *from = rw_transaction_find(transaction, path, ends.from);
  const xmlNode *to = rw_transaction_find(transaction, path, ends.to);
  if (!from || !to)
    return FALSE;
  const RwDescriptor *descriptor = rw_draft_get_descriptor(from);
  RwKind kind;
  if (from != to && rw_kind_from_string(rw_xml_name(from), &kind) &&
      (!descriptor || rw_descriptor_has_port(descriptor, ends.port)) &&
      rw_kind_from_string(rw_xml_name(to), &kind) && kind != RW_KIND_INPUT)
    return TRUE;
  rw_transaction_refuse(transaction, _("The %s port of “%s” cannot be connected to “%s”"),
                        rw_port_get_title(ends.port), ends.from, ends.to);
  return FALSE;
}

char *rw_edit_connect(RwTransaction *transaction, const char *route, RwEnds ends) {
  char *key = rw_ends_to_key(ends);
  if (!rw_transaction_check_ends(transaction, route, ends))
    return key;
  RwDraft *draft = rw_transaction_open(transaction, route);
  if (!g_hash_table_contains(draft->subjects, key))
    rw_draft_set_ends(draft, rw_xml_add(draft->root, "connector"), ends);
  return key;
}

static void set_note(xmlNode *owner, const char *text) {
  if (rw_xml_is(owner, "note")) {
    rw_xml_set_text(owner, text ? text : "");
    return;
  }
  xmlNode *note = rw_xml_find(owner, "note", "id", NULL);
  if (text && *text)
    rw_xml_set_text(note ? note : rw_xml_add(owner, "note"), text);
  else
    rw_xml_remove(note);
}

void rw_edit_silence(RwTransaction *transaction, const char *route, const char *subject, const char *rule) {
  rw_draft_silence(rw_transaction_find(transaction, route, subject), rule);
}

void rw_edit_set(RwTransaction *transaction, const char *route, const char *subject, const char *key,
                 const char *value) {
  xmlNode *node = rw_transaction_find(transaction, route, subject);
  if (!node)
    return;
  if (g_str_equal(key, "note")) {
    set_note(node, value);
    return;
  }
  const RwDescriptor *descriptor = rw_draft_get_descriptor(node);
  const RwSetting *setting = descriptor ? rw_descriptor_find_setting(descriptor, key) : NULL;
  const gboolean is_default = !value || !*value || (setting && g_strcmp0(value, setting->default_value) == 0);
  rw_xml_set(node, key, is_default ? NULL : value);
}

void rw_edit_set_property(RwTransaction *transaction, const char *route, const char *id, guint row,
                          const RwPair *pair) {
  xmlNode *component = rw_transaction_find(transaction, route, id);
  const RwSetting *setting =
      component ? rw_descriptor_find_setting_of_type(rw_draft_get_descriptor(component), RW_SETTING_ROWS)
                : NULL;
  if (!setting)
    return;
  xmlNode *found = NULL;
  RW_XML_FOR_EACH (child, component)
    if (!found && rw_xml_is(child, setting->key) && row-- == 0)
      found = child;
  if (!pair) {
    rw_xml_remove(found);
    return;
  }
  if (!found)
    found = rw_xml_add(component, setting->key);
  rw_xml_set(found, setting->rows->name.attribute, pair->name);
  if (setting->rows->value.attribute)
    rw_xml_set(found, setting->rows->value.attribute, pair->value);
}

void rw_edit_set_text(RwTransaction *transaction, const char *path, const char *text) {
  g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
  rw_transaction_put_file(transaction, path, bytes);
}
