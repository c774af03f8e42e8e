#include "app/cli/command.h"
#include "engine/analysis/overview.h"
#include "engine/core/error.h"
#include "engine/model/disk.h"
#include "ui/diagram/picture.h"
#include "ui/manual/manual.h"

#include <glib/gi18n.h>

/* Borrowed; NULL if no route, or more than one, goes by @name. */
static const char *find_route(const RwProject *project, const char *name, GError **error) {
  const GPtrArray *routes = rw_project_get_routes(project);
  if (!name)
    return routes->len == 1 ? ((const RwRoute *)routes->pdata[0])->path : RW_OVERVIEW_PATH;

  const char *found = NULL;
  guint count = 0;
  for (guint i = 0; i < routes->len; i++) {
    const RwRoute *route = routes->pdata[i];
    if (g_str_equal(route->id, name) || g_str_equal(route->path, name))
      return route->path;
    if (g_str_equal(route->name, name) && ++count == 1)
      found = route->path;
  }
  if (count != 1)
    rw_fail(error, RW_ERROR_INVALID,
            count == 0 ? _("The project has no route “%s”")
                       : _("Several routes are called “%s”. Give the id or the file"),
            name);
  return count == 1 ? found : NULL;
}

static gboolean write_document(RwProject *project, GHashTable *variables, const char *route,
                               const char *output, GError **error) {
  RwPictureKind kind = RW_PICTURE_PNG;
  if (!route && !rw_picture_kind_of(output, &kind, NULL))
    return rw_manual_write(project, variables, output, error);
  const char *path = find_route(project, route, error);
  return path && rw_picture_save_route(project, path, variables, NULL, output, error);
}

/* A document that leaves a route out must not pass for a whole one. */
static RwExit report_broken_files(const RwProject *project, const char *project_argument) {
  g_autofree char *folder = rw_command_name_folder(project_argument);
  const GPtrArray *files = rw_project_get_files(project);
  RwExit status = RW_EXIT_OK;
  for (guint i = 0; i < files->len; i++) {
    const RwFile *file = files->pdata[i];
    if (rw_file_is_broken(file)) {
      g_autofree char *line = rw_problem_to_string(file->problems->pdata[0], folder);
      g_printerr("%s\n", line);
      status = RW_EXIT_FINDINGS;
    }
  }
  return status;
}

static RwExit run(const RwCommand *command, GStrv *arguments) {
  g_autofree char *output = NULL;
  g_autofree char *route = NULL;
  g_auto(RwVariableOptions) chosen = {0};
  const GOptionEntry options[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
       N_("A folder for HTML pages, or a .svg, .png or .pdf file for one diagram"), N_("PATH")},
      {"route", 'r', 0, G_OPTION_ARG_STRING, &route,
       N_("The route to draw, by id, name or file. Without it, the only route or the overview"), N_("ROUTE")},
      RW_VARIABLE_OPTION_ENTRIES(chosen),
      G_OPTION_ENTRY_NULL,
  };
  if (!rw_command_parse(command, arguments, options, 1, 1))
    return RW_EXIT_TROUBLE;
  if (!output || !*output)
    return rw_command_fail(_("Say where to write, such as “-o manual” or “-o route.svg”"));

  g_autoptr(GError) error = NULL;
  g_autoptr(RwProject) project = rw_project_load((*arguments)[1], &error);
  g_autoptr(GHashTable) variables = project ? rw_variable_options_resolve(&chosen, project, &error) : NULL;
  if (!variables)
    return rw_command_fail("%s", error->message);
  const RwExit status = report_broken_files(project, (*arguments)[1]);
  return write_document(project, variables, route, output, &error) ? status
                                                                   : rw_command_fail("%s", error->message);
}

const RwCommand rw_doc_command = {"doc", N_("PROJECT -o PATH"),
                                  N_("Write a project as HTML, or a route as SVG, PNG or PDF"), run};
