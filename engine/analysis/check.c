#include "engine/analysis/check.h"

#include "engine/runtime/plan.h"

#include <glib/gi18n.h>

static gboolean is_silenced(const RwProject *project, const RwProblem *problem) {
  const RwRoute *route = rw_project_find_route(project, problem->place.file);
  if (!route || problem->severity == RW_SEVERITY_ERROR)
    return FALSE;
  const RwComponent *component = rw_route_find_component(route, problem->place.subject);
  const RwConnector *connector = rw_route_find_connector(route, problem->place.subject);
  g_autofree char *list = g_strjoin(" ", route->silenced,
                                    component   ? component->silenced
                                    : connector ? connector->silenced
                                                : "",
                                    NULL);
  g_auto(GStrv) rules = g_strsplit_set(list, " ,", -1);
  return g_strv_contains((const char *const *)rules, problem->rule);
}

static void check_route(const RwRoute *route, GPtrArray *problems) {
  for (guint i = 0; i < route->components->len; i++) {
    const RwComponent *component = route->components->pdata[i];
    if (component->kind != RW_KIND_OUTPUT && component->outgoing->len == 0)
      rw_problems_add_error(problems, "dead-end", rw_component_place(component, route, NULL),
                            _("“%s” leads nowhere, so its messages would fail. Connect it to an output"),
                            component->name);
  }
  if (!route->error_handler && route->components->len > 0)
    g_ptr_array_add(
        problems,
        rw_problem_new(RW_SEVERITY_ADVICE, "no-error-handler",
                       (RwPlace){route->path, route->line, NULL, "error-handler"},
                       _("The route has no error handler, so failed messages wait in the Error Queue")));
}

GPtrArray *rw_check_project(RwProject *project, GHashTable *variables) {
  GPtrArray *problems = rw_problems_new();
  g_autoptr(RwPlan) plan = rw_plan_new(project, variables, rw_endpoints_get_live(), problems);
  const GPtrArray *routes = rw_project_get_routes(project);
  for (guint i = 0; i < routes->len; i++)
    check_route(routes->pdata[i], problems);
  for (guint i = problems->len; i-- > 0;)
    if (is_silenced(project, problems->pdata[i]))
      g_ptr_array_remove_index(problems, i);
  rw_problems_sort(problems);
  return problems;
}
