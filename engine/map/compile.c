#include "engine/core/error.h"
#include "engine/core/focus.h"
#include "engine/map/private.h"
#include "engine/map/transformer.h"
#include "engine/model/project-formats.h"

#include <glib/gi18n.h>

#define MOST_RULES 100000U

typedef struct Site Site;

/* Where in a map a rule stands. Each loop is taken to be at its first item. */
struct Site {
  const RwProject *project;
  const RwMap *map;
  const RwFile *file;
  const Site *caller;
  const char *const *source_focus;
  const char *const *target_focus;
  GHashTable *flaws;
  guint *count;
};

static void rule_free(RwMapRule *rule) {
  g_clear_pointer(&rule->source, rw_path_free);
  g_clear_pointer(&rule->value, rw_template_free);
  g_clear_pointer(&rule->condition, rw_condition_free);
  g_ptr_array_unref(rule->transformers);
  g_ptr_array_unref(rule->rules);
  g_free(rule);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwMapRule, rule_free)

void rw_map_note_flaw(GHashTable *flaws, const RwOutline *node, const GError *error) {
  if (!g_hash_table_contains(flaws, node->address))
    g_hash_table_insert(flaws, g_strdup(node->address), g_strdup(error->message));
}

typedef enum {
  ONE,
  LIST,
  ANY,
} Wanted;

static gboolean check_path(const RwFormat *format, const char *const *focus, const char *written,
                           Wanted wanted, GError **error) {
  g_autofree char *text = rw_focus_apply(focus, written);
  g_autoptr(RwPath) path = rw_path_parse(format, text, error);
  if (!path || wanted == ANY)
    return path != NULL;
  if (wanted == LIST && (!path->many || rw_path_find_list(text, 0) != strlen(text)))
    return rw_fail(error, RW_ERROR_INVALID,
                   _("“%s” must end in a wildcard, and be within a for-each for any other that it has"),
                   written);
  return wanted == LIST || !path->many ||
         rw_fail(error, RW_ERROR_INVALID,
                 _("“%s” is a list. Put the rule in a for-each, or give a number for the wildcard"), written);
}

static gboolean compile_settings(const Site *site, RwMapRule *rule, GError **error) {
  const RwScope *scope = &site->map->scope;
  const char *value = rw_outline_get(rule->node, "value");
  const char *condition = rw_outline_get(rule->node, "when");
  const Wanted wanted = rule->kind == RW_MAP_EACH ? LIST : rule->kind == RW_MAP_DROP ? ANY : ONE;
  if (rule->kind == RW_MAP_LINK && rule->from && value)
    return rw_fail(error, RW_ERROR_INVALID, _("A link has a source or a constant, and not both"));
  if ((rule->from && !check_path(scope->format, site->source_focus, rule->from, wanted, error)) ||
      (rule->to && !check_path(site->map->target, site->target_focus, rule->to, wanted, error)))
    return FALSE;

  rule->source = rule->from ? rw_path_parse(scope->format, rule->from, error) : NULL;
  if (rule->from && !rule->source)
    return FALSE;
  rule->value = value ? rw_template_compile(value, scope, error) : NULL;
  if (value && !rule->value)
    return FALSE;
  rule->condition = condition ? rw_condition_compile(condition, scope, error) : NULL;
  return !condition || rule->condition;
}

static RwMapRule *compile_rule(const Site *site, const RwOutline *node, GError **error);

static gboolean compile_transformers(const Site *site, const RwMapRule *rule, GError **error) {
  for (guint i = 0; i < rule->node->children->len; i++) {
    RwTransformer *transformer =
        rw_transformer_new(rw_outline_child(rule->node, i),
                           (RwTransformerSite){site->project, site->file->path, &site->map->scope}, error);
    if (!transformer)
      return FALSE;
    g_ptr_array_add(rule->transformers, transformer);
  }
  return TRUE;
}

static GStrv enter_list(const RwFormat *format, const char *const *focus, const char *list) {
  g_autofree char *first = list ? rw_path_bind(format, list, 0) : NULL;
  return list ? rw_focus_extend(focus, list, first) : g_strdupv((char **)focus);
}

static gboolean compile_children(const Site *site, const RwMapRule *rule, GError **error) {
  g_auto(GStrv) source_focus = enter_list(site->map->scope.format, site->source_focus, rule->from);
  g_auto(GStrv) target_focus = enter_list(site->map->target, site->target_focus, rule->to);
  Site inner = *site;
  inner.source_focus = (const char *const *)source_focus;
  inner.target_focus = (const char *const *)target_focus;

  for (guint i = 0; i < rule->node->children->len; i++) {
    g_autoptr(GError) flaw = NULL;
    RwMapRule *child = compile_rule(&inner, rw_outline_child(rule->node, i), site->flaws ? &flaw : error);
    if (child)
      g_ptr_array_add(rule->rules, child);
    else if (flaw)
      rw_map_note_flaw(site->flaws, rw_outline_child(rule->node, i), flaw);
    else
      return FALSE;
  }
  return TRUE;
}

static gboolean compile_call(const Site *site, const RwMapRule *rule, GError **error) {
  const char *name = rw_outline_get(rule->node, "map");
  g_autofree char *path = rw_path_resolve(site->file->path, name);
  const RwFile *file = rw_project_find_file(site->project, path);
  if (!file || file->kind != RW_FILE_MAP || !file->outline)
    return rw_fail(error, RW_ERROR_INVALID, _("The project has no map “%s” that can be read"), name);
  for (const Site *outer = site; outer; outer = outer->caller)
    if (outer->file == file)
      return rw_fail(error, RW_ERROR_INVALID, _("%s would call itself"), path);
  if ((rule->from && !rw_outline_get(file->outline, "from-root")) ||
      (rule->to && !rw_outline_get(file->outline, "to-root")))
    return rw_fail(error, RW_ERROR_INVALID,
                   _("%s needs “from-root” and “to-root” to be called on other fields"), path);

  g_autoptr(GError) flaw = NULL;
  const Site inner = {site->project,      site->map,          file, site,
                      site->source_focus, site->target_focus, NULL, site->count};
  RwMapRule *root = compile_rule(&inner, file->outline, &flaw);
  if (root)
    g_ptr_array_add(rule->rules, root);
  return root || rw_fail(error, RW_ERROR_INVALID, "%s:%d: %s", path, flaw->code, flaw->message);
}

static gboolean fill_rule(const Site *site, RwMapRule *rule, GError **error) {
  static const char *const elements[] = {"map", "link", "each", "drop", "call"};
  const RwOutline *node = rule->node;
  if (!rw_map_get_settings(node->name) || (node->parent && rw_outline_is(node, "map")))
    return rw_fail(error, RW_ERROR_INVALID, _("<%s> is not one of link, each, drop and call"), node->name);
  if (++*site->count > MOST_RULES)
    return rw_fail(error, RW_ERROR_INVALID, _("With its submaps the map has more than %u rules"), MOST_RULES);
  while (!rw_outline_is(node, elements[rule->kind]))
    rule->kind++;
  if (!rw_outline_check_settings(node, rw_map_get_settings(node->name), error))
    return FALSE;
  if (rule->kind == RW_MAP_ROOT)
    return compile_children(site, rule, error);

  rule->from = rw_outline_get(node, "from");
  rule->to = rw_outline_get(node, "to");
  if (rule->kind > RW_MAP_EACH && node->children->len > 0)
    return rw_fail(error, RW_ERROR_INVALID, _("<%s> cannot hold other elements"), node->name);
  return compile_settings(site, rule, error) &&
         (rule->kind == RW_MAP_CALL   ? compile_call
          : rule->kind == RW_MAP_LINK ? compile_transformers
                                      : compile_children)(site, rule, error);
}

static void set_line(GError *error, guint line) {
  if (error->domain != RW_LINE_ERROR) {
    error->domain = RW_LINE_ERROR;
    error->code = (int)line;
  }
}

static RwMapRule *compile_rule(const Site *site, const RwOutline *node, GError **error) {
  g_autoptr(RwMapRule) rule = g_new(RwMapRule, 1);
  *rule = (RwMapRule){.file = site->file,
                      .node = node,
                      .transformers = g_ptr_array_new_with_free_func((GDestroyNotify)rw_transformer_free),
                      .rules = g_ptr_array_new_with_free_func((GDestroyNotify)rule_free)};
  GError *flaw = NULL;
  if (fill_rule(site, rule, &flaw))
    return g_steal_pointer(&rule);
  set_line(flaw, node->line);
  g_propagate_error(error, flaw);
  return NULL;
}

static gboolean choose_formats(RwMap *map, const RwProject *project, const RwFile *file, GError **error) {
  const RwOutline *root = file->outline;
  if (!rw_outline_check_settings(root, rw_map_get_settings("map"), error))
    return FALSE;
  map->scope.format = rw_project_find_format(
      project, file->path, rw_outline_get(root, "from") ? rw_outline_get(root, "from") : "hl7", error);
  map->target = map->scope.format
                    ? rw_project_find_format(project, file->path, rw_outline_get(root, "to"), error)
                    : NULL;
  map->starts_as_source = rw_outline_says(root, "start", "source");
  if (map->target && !map->target->assemble)
    return rw_fail(error, RW_ERROR_INVALID, _("A message in the format “%s” has no fields"),
                   _(map->target->title));
  return map->target &&
         (!map->starts_as_source || map->target == map->scope.format ||
          rw_fail(error, RW_ERROR_INVALID,
                  _("A map can start from a copy of its source only if the two formats are the same")));
}

RwMap *rw_map_new(const RwProject *project, const RwFile *file, GHashTable *variables, GHashTable *flaws,
                  GError **error) {
  g_autoptr(RwMap) map = g_new0(RwMap, 1);
  GError *flaw = NULL;
  guint count = 0;
  map->scope.variables = variables;
  if (choose_formats(map, project, file, &flaw))
    map->root =
        compile_rule(&(Site){project, map, file, .flaws = flaws, .count = &count}, file->outline, &flaw);
  if (map->root)
    return g_steal_pointer(&map);
  set_line(flaw, file->outline->line);
  g_propagate_error(error, flaw);
  return NULL;
}

void rw_map_free(RwMap *map) {
  g_clear_pointer(&map->root, rule_free);
  g_free(map);
}
