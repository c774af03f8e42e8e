#include "engine/model/fragment.h"

#include "engine/analysis/layout.h"
#include "engine/core/limits.h"
#include "engine/model/draft.h"
#include "engine/model/edit.h"

#include <glib/gi18n.h>

static void copy_script(const RwProject *project, const RwRoute *route, const RwComponent *component,
                        xmlNode *root) {
  g_autofree char *path = rw_component_find_script(component, route);
  const RwFile *file = rw_project_find_file(project, path);
  if (!file || file->kind != RW_FILE_SCRIPT || file->problems->len > 0)
    return;
  const RwSpan span = rw_span_of_bytes(file->bytes);
  g_autofree char *text = g_strndup(span.data, span.size);
  g_autofree char *name = g_path_get_basename(path);
  xmlNode *node = rw_xml_add(root, "file");
  rw_xml_set(node, "for", component->id);
  rw_xml_set(node, "name", name);
  rw_xml_set_text(node, text);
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
  RW_XML_FOR_EACH (node, draft->root) {
    const char *id = rw_xml_get(node, "id");
    if (rw_xml_is(node, "connector")
            ? !is_chosen(subjects, rw_xml_get(node, "from")) || !is_chosen(subjects, rw_xml_get(node, "to"))
            : !is_chosen(subjects, id) || g_hash_table_lookup(draft->subjects, id) != node)
      continue;
    rw_xml_add_copy(root, node);
    if (id && g_hash_table_contains(draft->positions, id))
      rw_xml_add_copy(layout, g_hash_table_lookup(draft->positions, id));
    if (rw_route_find_component(route, id))
      copy_script(project, route, rw_route_find_component(route, id), root);
  }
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
  GHashTable *ids; /* old → new */
} Paste;

/* Whatever name the text gives a script, it is written beside the route, under a name of our making. */
static void paste_script(const Paste *paste, const RwComponent *component, xmlNode *node) {
  const RwSetting *setting = rw_descriptor_find_setting_of_type(component->descriptor, RW_SETTING_SCRIPT);
  const xmlNode *file = setting ? rw_xml_find(paste->source->root, "file", "for", component->id) : NULL;
  if (!file)
    return;
  g_autofree char *wanted = g_strdup(rw_xml_get(file, "name") ? rw_xml_get(file, "name") : component->id);
  if (g_str_has_suffix(wanted, ".js"))
    wanted[strlen(wanted) - strlen(".js")] = '\0';
  g_autofree char *slug = rw_make_slug(wanted);
  g_autofree char *folder = rw_path_get_folder(paste->path);
  g_autofree char *stem = g_build_filename(folder, slug, NULL);
  g_autofree char *path = rw_transaction_make_path(paste->transaction, stem, ".js");
  g_autofree char *name = g_path_get_basename(path);
  g_autofree char *text = rw_xml_get_text(file);
  rw_edit_set_text(paste->transaction, path, text);
  rw_xml_set(node, setting->key, name);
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
  g_autoptr(GBytes) bytes = g_bytes_new_static(fragment, strlen(fragment));
  g_autoptr(GPtrArray) ignored = rw_problems_new();
  g_autoptr(RwRoute) part = g_bytes_get_size(bytes) <= RW_MAX_PROJECT_FILE_SIZE
                                ? rw_route_parse("fragment" RW_ROUTE_SUFFIX, bytes, ignored)
                                : NULL;
  if (!part || part->components->len + part->notes->len == 0)
    rw_transaction_refuse(transaction, _("The clipboard holds no components"));
  RwDraft *target = rw_transaction_open(transaction, route);
  if (!target || !part)
    return added;

  guint line = 0;
  g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
  const Paste paste = {transaction, route, target, rw_draft_new(rw_xml_parse(bytes, "route", &line, NULL)),
                       ids};
  paste_all(&paste, part, corner, added);
  rw_draft_free(paste.source);
  return added;
}
