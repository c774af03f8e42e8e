#include "engine/analysis/check.h"
#include "app/cli/command.h"

#include <glib/gi18n.h>

static json_object *problem_to_json(const RwProblem *problem, const char *folder) {
  g_autofree char *file = g_build_filename(folder, problem->place.file, NULL);
  json_object *object = json_object_new_object();
  json_object_object_add(object, "file", rw_json_string(file));
  json_object_object_add(object, "line", json_object_new_int64(problem->place.line));
  json_object_object_add(object, "severity", rw_json_string(rw_severity_to_string(problem->severity)));
  json_object_object_add(object, "text", rw_json_string(problem->text));
  json_object_object_add(object, "rule", rw_json_string(problem->rule));
  json_object_object_add(object, "subject", rw_json_string(problem->place.subject));
  return object;
}

static RwExit run(const RwCommand *command, GStrv *arguments) {
  gboolean json = FALSE;
  g_auto(RwVariableOptions) chosen = {0};
  const GOptionEntry options[] = {
      RW_VARIABLE_OPTION_ENTRIES(chosen),
      {"json", 0, 0, G_OPTION_ARG_NONE, &json, N_("Print one JSON object a line"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!rw_command_parse(command, arguments, options, 1, 1))
    return RW_EXIT_TROUBLE;
  g_autoptr(GError) error = NULL;
  g_autoptr(RwProject) project = rw_project_load((*arguments)[1], &error);
  g_autoptr(GHashTable) variables = project ? rw_variable_options_resolve(&chosen, project, &error) : NULL;
  if (!variables)
    return rw_command_fail("%s", error->message);

  g_autofree char *folder = rw_command_name_folder((*arguments)[1]);
  g_autoptr(GPtrArray) problems = rw_check_project(project, variables);
  for (guint i = 0; i < problems->len; i++) {
    g_autofree char *line = rw_problem_to_string(problems->pdata[i], folder);
    if (json)
      rw_command_print_json(problem_to_json(problems->pdata[i], folder));
    else
      puts(line);
  }
  return rw_problems_count(problems, RW_SEVERITY_ERROR) > 0 ? RW_EXIT_FINDINGS : RW_EXIT_OK;
}

const RwCommand rw_check_command = {"check", N_("PROJECT"),
                                    N_("Report a project’s errors, and give design advice"), run};
