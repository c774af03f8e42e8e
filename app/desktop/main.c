#include "app/desktop/headless.h"
#include "config.h"
#include "engine/core/locale.h"
#include "ui/window/application.h"

#include <glib/gi18n.h>

int main(int argc, char **argv) {
  g_autofree char *picture = NULL;
  gboolean wants_version = FALSE;
  const GOptionEntry options[] = {
      {"picture", 0, 0, G_OPTION_ARG_FILENAME, &picture,
       N_("Open no window: run the samples, print the statistics, and draw them in this file"), N_("FILE")},
      {"version", 0, 0, G_OPTION_ARG_NONE, &wants_version, N_("Print the version"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  rw_locale_init();
  g_autoptr(GOptionContext) context = g_option_context_new(_("[PROJECT…]"));
  g_option_context_add_main_entries(context, options, GETTEXT_PACKAGE);
  g_option_context_set_ignore_unknown_options(context, TRUE);
  g_autoptr(GError) error = NULL;
  if (!g_option_context_parse(context, &argc, &argv, &error) ||
      (picture && !rw_run_headless(argc > 1 ? argv[1] : ".", picture, &error))) {
    g_printerr("%s\n", error->message);
    return 2;
  }
  if (wants_version)
    g_print("Routewright %s\n", RW_VERSION);
  if (wants_version || picture)
    return 0;

  g_autoptr(AdwApplication) application = rw_application_new(G_APPLICATION_DEFAULT_FLAGS);
  return g_application_run(G_APPLICATION(application), argc, argv);
}
