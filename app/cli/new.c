#include "app/cli/command.h"
#include "engine/core/error.h"

#include <glib/gi18n.h>

static RwExit run(const RwCommand *command, GStrv *arguments) {
  g_autofree char *name = NULL;
  const GOptionEntry options[] = {
      {"name", 'n', 0, G_OPTION_ARG_STRING, &name, N_("The project’s name, if not that of its folder"),
       N_("NAME")},
      G_OPTION_ENTRY_NULL,
  };
  if (!rw_command_parse(command, arguments, options, 1, 1))
    return RW_EXIT_TROUBLE;
  g_autoptr(GError) error = NULL;
  g_autoptr(RwProject) project = rw_project_create((*arguments)[1], name, &error);
  if (g_error_matches(error, RW_ERROR, RW_ERROR_CONFLICT))
    return rw_command_fail("%s", error->message);
  if (!project)
    return rw_command_fail("%s: %s", (*arguments)[1], error->message);
  g_autofree char *folder = g_filename_display_name(rw_project_get_folder(project));
  g_print(_("Created the project “%s” in %s\n"), rw_project_get_name(project), folder);
  return RW_EXIT_OK;
}

const RwCommand rw_new_command = {"new", N_("FOLDER"), N_("Create an empty project"), run};
