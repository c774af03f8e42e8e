#include "engine/model/fragment.h"

#include "engine/analysis/layout.h"
#include "engine/core/limits.h"
#include "engine/expr/operand.h"
#include "engine/model/draft.h"
#include "engine/model/edit.h"
#include "engine/model/references.h"

#include <glib/gi18n.h>

static void copy_script(const RwProject *project, const RwRoute *route, const RwComponent *component,
                        xmlNode *root) {
  g_autofree char *path = rw_component_find_script(component, route);
  const RwFile *file = rw_project_find_file(project, path);
  if (!file || !rw_file_kind_is_attachable(file->kind) || file->problems->len > 0)
    return;
  const RwSpan span = rw_span_of_bytes(file->bytes);
  g_autofree char *text = g_strndup(span.data, span.size);
  g_autofree char *name = g_path_get_basename(path);
  xmlNode *node = rw_xml_add(root, "file");
  rw_xml_set(node, "for", component->id);
  rw_xml_set(node, "name", name);
  g_autofree char *encoded = rw_xml_can_hold(text) ? NULL : g_base64_encode((const guchar *)text, span.size);
  rw_xml_set(node, "encoding", encoded ? "base64" : NULL);
  rw_xml_set_text(node, encoded ? encoded : text);
}

static void add_variable(xmlNode *root, const char *name, RwSecret secret, const char *value) {
  xmlNode *node = rw_xml_add(root, "variable");
  rw_xml_set(node, "name", name);
  rw_xml_set(node, "secret", rw_secret_to_string(secret));
  rw_xml_set(node, "value", secret ? NULL : value);
}

static void copy_variables(const RwManifest *manifest, const GArray *uses, xmlNode *root) {
  g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < uses->len; i++) {
    const RwUse *use = &g_array_index(uses, RwUse, i);
    if (use->kind == RW_USE_VARIABLE && use->name)
      g_hash_table_add(named, use->name);
  }
  for (guint i = 0; i < manifest->variables->len; i++) {
    const RwVariable *variable = &g_array_index(manifest->variables, RwVariable, i);
    if (g_hash_table_contains(named, variable->name))
      add_variable(root, variable->name, variable->secret, variable->value);
  }
}

static gboolean is_chosen(GHashTable *subjects, const char *id) {
  return id && g_hash_table_contains(subjects, id);
}

char *rw_fragment_copy(RwProject *project, const RwRoute *route, GHashTable *subjects) {
  g_autoptr(RwTransaction) scratch = rw_transaction_new(project);
  rw_edit_pin(scratch, route);
  const RwDraft *draft = rw_transaction_open(scratch, route->path);
  g_autoptr(xmlDoc) document = rw_xml_new("route");
  xmlNode *root = xmlDocGetRootElement(document);
  xmlNode *layout = rw_xml_add(root, "layout");
  g_autoptr(GArray) uses = rw_uses_new();
  RW_XML_FOR_EACH (node, draft ? draft->root : NULL) {
    const char *id = rw_xml_get(node, "id");
    if (rw_xml_is(node, "connector")
            ? !is_chosen(subjects, rw_xml_get(node, "from")) || !is_chosen(subjects, rw_xml_get(node, "to"))
            : !is_chosen(subjects, id) || g_hash_table_lookup(draft->subjects, id) != node)
      continue;
    rw_xml_add_copy(root, node);
    if (id && g_hash_table_contains(draft->positions, id))
      rw_xml_add_copy(layout, g_hash_table_lookup(draft->positions, id));
    g_autofree char *subject = rw_draft_identify(node);
    const RwComponent *component = rw_route_find_component(route, subject);
    const RwConnector *connector = rw_route_find_connector(route, subject);
    if (component) {
      copy_script(project, route, component, root);
      rw_component_list_uses(project, route, component, uses);
    } else if (connector) {
      rw_connector_list_uses(route, connector, uses);
    }
  }
  copy_variables(rw_project_get_manifest(project), uses, root);
  if (route->error_handler && is_chosen(subjects, route->error_handler->id))
    rw_xml_set(root, "error-handler", route->error_handler->id);
  g_autoptr(GBytes) bytes = rw_xml_write(document);
  return g_strndup(rw_span_of_bytes(bytes).data, g_bytes_get_size(bytes));
}

typedef struct {
  RwTransaction *transaction;
  const char *path;
  RwDraft *target;
  RwDraft *source;
  GHashTable *ids;     /* old → new */
  GHashTable *scripts; /* likewise their names, so that components which shared a script still do */
} Paste;

static GBytes *read_script(const xmlNode *file) {
  char *text = rw_xml_get_text(file);
  gsize size = strlen(text);
  if (g_strcmp0(rw_xml_get(file, "encoding"), "base64") == 0 && size > 1)
    g_base64_decode_inplace(text, &size);
  return g_bytes_new_take(text, size);
}

/* Whatever name the text gives a script, it is written beside the route, under a name of our making. */
static char *write_script(const Paste *paste, const xmlNode *file, const char *suffix) {
  g_autofree char *wanted = g_strdup(rw_xml_get(file, rw_xml_get(file, "name") ? "name" : "for"));
  wanted[rw_path_find_suffix(wanted) - wanted] = '\0';
  g_autofree char *slug = rw_make_slug(wanted);
  g_autofree char *folder = rw_path_get_folder(paste->path);
  g_autofree char *stem = g_build_filename(folder, slug, NULL);
  g_autofree char *path = rw_transaction_make_path(paste->transaction, stem, suffix);
  g_autoptr(GBytes) bytes = read_script(file);
  rw_transaction_put_file(paste->transaction, path, bytes);
  return g_path_get_basename(path);
}

static void paste_script(const Paste *paste, const RwComponent *component, xmlNode *node) {
  const RwSetting *setting = rw_descriptor_find_setting_of_type(component->descriptor, RW_SETTING_FILE);
  const xmlNode *file = setting ? rw_xml_find(paste->source->root, "file", "for", component->id) : NULL;
  if (!file)
    return;
  const char *written = rw_component_get_setting(component, setting->key);
  const char *old_name = written ? written : component->id;
  if (!g_hash_table_contains(paste->scripts, old_name))
    g_hash_table_insert(paste->scripts, (char *)old_name, write_script(paste, file, setting->suffix));
  rw_xml_set(node, setting->key, g_hash_table_lookup(paste->scripts, old_name));
}

static void paste_variables(const Paste *paste) {
  RW_XML_FOR_EACH (node, paste->source->root) {
    const char *name = rw_xml_is(node, "variable") ? rw_xml_get(node, "name") : NULL;
    xmlNode *root = name && rw_name_is_valid(name)
                        ? rw_transaction_find(paste->transaction, RW_MANIFEST_PATH, NULL)
                        : NULL;
    if (!root || rw_xml_find(root, "variable", "name", name))
      continue;
    RwSecret secret;
    rw_secret_from_string(rw_xml_get(node, "secret"), &secret);
    add_variable(root, name, secret, rw_xml_get(node, "value"));
  }
}

static char *paste_item(const Paste *paste, const char *old_id, const RwComponent *component,
                        RwPosition position) {
  g_autofree char *stem = rw_make_slug(component ? component->type : "note");
  g_autofree char *name = component ? rw_draft_make_name(paste->target, component->name) : NULL;
  char *id = rw_draft_make_id(paste->target, stem);
  xmlNode *node = rw_xml_add_copy(paste->target->root, g_hash_table_lookup(paste->source->subjects, old_id));
  rw_xml_set(node, "id", id);
  rw_xml_set(node, "name", name);
  rw_draft_register(paste->target, node);
  g_hash_table_insert(paste->ids, (char *)old_id, id);
  rw_edit_move(paste->transaction, paste->path, id, position);
  if (component)
    paste_script(paste, component, node);
  return id;
}

static void paste_all(const Paste *paste, const RwRoute *part, RwPosition corner, GPtrArray *added) {
  g_autoptr(GArray) positions = rw_layout_resolve(part);
  RwPosition least = {G_MAXINT, G_MAXINT};
  for (guint i = 0; i < positions->len; i++) {
    const RwPosition at = g_array_index(positions, RwPosition, i);
    least = (RwPosition){MIN(least.x, at.x), MIN(least.y, at.y)};
  }
  for (guint i = 0; i < positions->len; i++) {
    const RwPosition at = g_array_index(positions, RwPosition, i);
    const RwComponent *component = i < part->components->len ? part->components->pdata[i] : NULL;
    const char *id =
        component ? component->id : ((const RwNote *)part->notes->pdata[i - part->components->len])->id;
    g_ptr_array_add(added, paste_item(paste, id, component,
                                      (RwPosition){at.x - least.x + corner.x, at.y - least.y + corner.y}));
  }
  for (guint i = 0; i < part->connectors->len; i++) {
    const RwConnector *connector = part->connectors->pdata[i];
    xmlNode *node =
        rw_xml_add_copy(paste->target->root, g_hash_table_lookup(paste->source->subjects, connector->key));
    rw_draft_set_ends(paste->target, node,
                      (RwEnds){g_hash_table_lookup(paste->ids, connector->from->id), connector->port,
                               g_hash_table_lookup(paste->ids, connector->to->id)});
  }
  if (part->error_handler && !rw_xml_get(paste->target->root, "error-handler"))
    rw_xml_set(paste->target->root, "error-handler",
               g_hash_table_lookup(paste->ids, part->error_handler->id));
}

GPtrArray *rw_edit_paste(RwTransaction *transaction, const char *route, const char *fragment,
                         RwPosition corner) {
  GPtrArray *added = g_ptr_array_new_with_free_func(g_free);
  const char *start = fragment + strspn(fragment, " \t\r\n");
  g_autoptr(GBytes) bytes = g_bytes_new_static(start, strlen(start));
  g_autoptr(GPtrArray) ignored = rw_problems_new();
  g_autoptr(RwRoute) part = g_bytes_get_size(bytes) <= RW_MAX_PROJECT_FILE_SIZE
                                ? rw_route_parse("fragment" RW_ROUTE_SUFFIX, bytes, ignored)
                                : NULL;
  if (!part || part->components->len + part->notes->len == 0)
    rw_transaction_refuse(transaction, _("The clipboard holds no components"));
  if (rw_file_kind_of(route) != RW_FILE_ROUTE)
    rw_transaction_refuse(transaction, _("Components can be pasted only into a route"));
  RwDraft *target = rw_transaction_open(transaction, route);
  if (!target || !part)
    return added;

  guint line = 0;
  g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) scripts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  const Paste paste = {transaction, route,  target, rw_draft_new(rw_xml_parse(bytes, "route", &line, NULL)),
                       ids,         scripts};
  paste_all(&paste, part, corner, added);
  paste_variables(&paste);
  rw_draft_free(paste.source);
  return added;
}
