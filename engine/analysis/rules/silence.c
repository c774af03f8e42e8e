/* A rule is silenced by the “silence” attribute of a component, a connector, a route or a variable. A script
 * that belongs to no component says so in a comment. */

#include "engine/analysis/rules.h"
#include "engine/core/span.h"
#include "engine/model/edit-variables.h"
#include "engine/model/edit.h"

#define COMMENT "// silence: "

/* At most one is set. */
typedef struct {
  const RwRoute *route;
  const RwVariable *variable;
  const RwFile *script;
} Owner;

static const RwRoute *find_script_owner(const RwProject *project, RwPlace place) {
  const GPtrArray *routes = rw_project_get_routes(project);
  for (guint i = 0; place.subject && i < routes->len; i++) {
    const RwComponent *component = rw_route_find_component(routes->pdata[i], place.subject);
    g_autofree char *script = component ? rw_component_find_script(component, routes->pdata[i]) : NULL;
    if (g_strcmp0(script, place.file) == 0)
      return routes->pdata[i];
  }
  return NULL;
}

static Owner find_owner(const RwProject *project, const RwProblem *problem) {
  const RwPlace place = problem->place;
  const RwFile *file = rw_project_find_file(project, place.file);
  if (!file || rw_file_is_broken(file) || rw_rule_find(problem->rule)->weight == RW_RULE_FATAL)
    return (Owner){0};
  if (file->manifest)
    return (Owner){.variable =
                       place.subject ? rw_manifest_find_variable(file->manifest, place.subject) : NULL};
  if (file->route)
    return (Owner){.route = !place.subject || rw_route_has(file->route, place.subject) ? file->route : NULL};

  const RwRoute *route = find_script_owner(project, place);
  return (Owner){.route = route, .script = route ? NULL : file};
}

static gboolean names(const char *list, const char *rule) {
  g_auto(GStrv) rules = g_strsplit_set(list ? list : "", " ,\r", -1);
  return g_strv_contains((const char *const *)rules, rule);
}

static char *read_text(const RwFile *script) {
  return g_strndup(rw_span_of_bytes(script->bytes).data, g_bytes_get_size(script->bytes));
}

static gboolean comment_names(const RwFile *script, const char *rule) {
  g_autofree char *text = read_text(script);
  for (const char *at = strstr(text, COMMENT); at; at = strstr(at + 1, COMMENT)) {
    g_autofree char *line = g_strndup(at, strcspn(at, "\n"));
    if (names(line, rule))
      return TRUE;
  }
  return FALSE;
}

gboolean rw_problem_is_silenced(const RwProject *project, const RwProblem *problem) {
  const Owner owner = find_owner(project, problem);
  if (owner.route)
    return names(owner.route->silenced, problem->rule) ||
           names(rw_route_read(owner.route, problem->place.subject, "silence"), problem->rule);
  return owner.variable ? names(owner.variable->silenced, problem->rule)
                        : owner.script && comment_names(owner.script, problem->rule);
}

gboolean rw_problem_can_silence(const RwProject *project, const RwProblem *problem) {
  const Owner owner = find_owner(project, problem);
  return owner.route || owner.variable || owner.script;
}

void rw_edit_silence_problem(RwTransaction *transaction, const RwProblem *problem) {
  const Owner owner = find_owner(rw_transaction_get_base(transaction), problem);
  if (owner.route) {
    rw_edit_silence(transaction, owner.route->path, problem->place.subject, problem->rule);
  } else if (owner.variable) {
    rw_edit_silence_variable(transaction, owner.variable->name, problem->rule);
  } else if (owner.script) {
    g_autofree char *before = read_text(owner.script);
    g_autofree char *after =
        g_strconcat(before, g_str_has_suffix(before, "\n") ? "" : "\n", COMMENT, problem->rule, "\n", NULL);
    rw_edit_set_text(transaction, owner.script->path, after);
  }
}
