/* What scripts name that is not there, and what is there that nothing names. */

#include "engine/analysis/rules/review.h"

#include <glib/gi18n.h>

typedef struct {
  GHashTable *variables; /* a set of names */
  GHashTable *scripts;   /* a set of paths */
  gboolean any_variable; /* a script computes a name, so any may be used */
  gboolean any_library;
} Used;

static void note_uses(const RwReview *review, const char *script, const GArray *uses, Used *used) {
  for (guint i = 0; i < uses->len; i++) {
    const RwUse *use = &g_array_index(uses, RwUse, i);
    used->any_variable |= use->kind == RW_USE_VARIABLE && !use->name;
    used->any_library |= use->kind == RW_USE_LIBRARY && !use->name;
    if (use->kind == RW_USE_VARIABLE && use->name)
      g_hash_table_add(used->variables, g_strdup(use->name));
    const RwFile *library = use->kind == RW_USE_LIBRARY && use->name
                                ? rw_project_find_library(review->project, script, use->name)
                                : NULL;
    if (library)
      g_hash_table_add(used->scripts, g_strdup(library->path));
  }
}

/* Settings and conditions are checked when they are compiled. A script's strings are only looked at here. */
static void check_script_use(const RwReview *review, const RwStation *station, const RwUse *use) {
  const RwPlace place = rw_use_place(use, station->component->id);
  if (use->kind == RW_USE_VARIABLE &&
      !rw_manifest_find_variable(rw_project_get_manifest(review->project), use->name))
    rw_review_report(review, "unknown-variable", place, _("The project has no variable “%s”"), use->name);
  if (use->kind != RW_USE_FIELD || rw_path_is_library(use->file))
    return;

  g_autoptr(GError) error = NULL;
  g_autoptr(RwPath) path = rw_path_parse(
      rw_project_get_format_before(review->project, station->route, station->component), use->name, &error);
  if (!path)
    rw_review_report(review, "bad-path", place, "%s", error->message);
}

static void visit(const RwReview *review, const RwStation *station, Used *used) {
  g_autofree char *script = rw_component_find_script(station->component, station->route);
  g_autoptr(GArray) conditions = rw_uses_new();
  for (guint i = 0; i < station->component->outgoing->len; i++)
    rw_connector_list_uses(station->route, station->component->outgoing->pdata[i], conditions);
  note_uses(review, script, conditions, used);
  note_uses(review, script, station->uses, used);

  for (guint i = 0; i < station->uses->len; i++) {
    const RwUse *use = &g_array_index(station->uses, RwUse, i);
    if (use->name && rw_file_kind_of(use->file) == RW_FILE_SCRIPT)
      check_script_use(review, station, use);
  }
}

static void report_unused(const RwReview *review, const Used *used) {
  const GArray *variables = rw_project_get_manifest(review->project)->variables;
  for (guint i = 0; !used->any_variable && i < variables->len; i++) {
    const RwVariable *variable = &g_array_index(variables, RwVariable, i);
    if (!g_hash_table_contains(used->variables, variable->name))
      rw_review_report(review, "unused", (RwPlace){RW_MANIFEST_PATH, variable->line, variable->name, NULL},
                       _("Nothing uses the variable “%s”"), variable->name);
  }

  const GPtrArray *files = rw_project_get_files(review->project);
  for (guint i = 0; i < files->len; i++) {
    const RwFile *file = files->pdata[i];
    if (file->kind == RW_FILE_SCRIPT && !g_hash_table_contains(used->scripts, file->path) &&
        !(used->any_library && rw_path_is_library(file->path)))
      rw_review_report(review, "unused", (RwPlace){.file = file->path}, _("Nothing uses the script %s"),
                       file->path);
  }

  for (guint i = 0; i < review->flow->stations->len; i++) {
    const RwStation *station = review->flow->stations->pdata[i];
    const RwComponent *component = station->component;
    if (station->route->is_point && station->ways[RW_UPSTREAM]->len + station->ways[RW_DOWNSTREAM]->len == 0)
      rw_review_report(review, "unused", rw_station_place(station, NULL),
                       _("No route uses the shared point “%s”"), component->name);
    else if (component->kind == RW_KIND_INPUT && rw_component_get_junction(component) == RW_JUNCTION_ROUTE &&
             station->ways[RW_UPSTREAM]->len == 0)
      rw_review_report(review, "unused", rw_station_place(station, NULL), _("No route is chained to “%s”"),
                       station->route->name);
  }
}

/* The sink's users are related if each gets messages from some place that the first does. */
static void check_shared_sink(const RwReview *review, const RwStation *sink) {
  g_autoptr(GHashTable) sources = NULL;
  for (guint i = 0; i < sink->ways[RW_UPSTREAM]->len; i++) {
    RwStation *user = rw_station_get_way(sink, RW_UPSTREAM, i)->station;
    g_autoptr(GPtrArray) start = g_ptr_array_new();
    g_ptr_array_add(start, user);
    g_autoptr(GHashTable) own = rw_flow_reach(start, RW_UPSTREAM);
    if (!sources) {
      sources = g_steal_pointer(&own);
      continue;
    }

    const RwRoute *first = rw_station_get_way(sink, RW_UPSTREAM, 0)->station->route;
    gboolean related = user->route == first;
    g_autoptr(GList) stations = g_hash_table_get_keys(own);
    for (const GList *link = stations; link; link = link->next)
      related |= g_hash_table_contains(sources, link->data);
    if (!related)
      rw_review_report(review, "shared-sink", rw_station_place(user, NULL),
                       _("The sink “%s” also takes the unrelated messages of “%s”"), sink->component->name,
                       first->name);
  }
}

static gboolean has_broken_file(const RwProject *project) {
  const GPtrArray *files = rw_project_get_files(project);
  for (guint i = 0; i < files->len; i++)
    if (rw_problems_count(((const RwFile *)files->pdata[i])->problems, RW_SEVERITY_ERROR) > 0)
      return TRUE;
  return FALSE;
}

void rw_review_usage(const RwReview *review) {
  g_autoptr(GHashTable) variables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) scripts = rw_project_list_used_scripts(review->project);
  Used used = {variables, scripts, FALSE, FALSE};
  for (guint i = 0; i < review->flow->stations->len; i++) {
    const RwStation *station = review->flow->stations->pdata[i];
    visit(review, station, &used);
    if (station->route->is_point && rw_descriptor_is_sink(station->component->descriptor))
      check_shared_sink(review, station);
  }

  /* What could not be read may use anything. */
  if (!has_broken_file(review->project))
    report_unused(review, &used);
}
