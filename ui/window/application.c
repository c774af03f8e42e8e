#include "ui/window/application.h"

#include "config.h"
#include "ui/diagram/icons.h"
#include "ui/window/window.h"

#include <gtksourceview/gtksource.h>

/* A build that is not installed has its schema beside the program. */
GSettings *rw_application_get_settings(void) {
  static GSettings *settings;
  if (settings)
    return settings;
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(program ? program : "");
  g_autofree char *built = g_build_filename(folder, "..", "data", NULL);
  g_autoptr(GSettingsSchemaSource) source =
      g_settings_schema_source_new_from_directory(built, NULL, FALSE, NULL);
  g_autoptr(GSettingsSchema) schema =
      source ? g_settings_schema_source_lookup(source, RW_APP_ID, FALSE) : NULL;
  settings = schema ? g_settings_new_full(schema, NULL, NULL) : g_settings_new(RW_APP_ID);
  return settings;
}

static void on_startup(GApplication *application) {
  gtk_source_init();
  g_type_ensure(GTK_SOURCE_TYPE_VIEW);
  gtk_source_language_manager_append_search_path(gtk_source_language_manager_get_default(),
                                                 "resource://" RW_RESOURCE_PATH "/languages");
  gtk_window_set_default_icon_name(RW_APP_ID);
}

static void on_activate(GtkApplication *application) {
  GtkWindow *window = gtk_application_get_active_window(application);
  gtk_window_present(window ? window : GTK_WINDOW(rw_window_new(application)));
}

static void on_open(GtkApplication *application, GFile **files, int count) {
  on_activate(application);
  for (int i = 0; i < count; i++)
    rw_window_open(RW_WINDOW(gtk_application_get_active_window(application)), g_file_peek_path(files[i]));
}

AdwApplication *rw_application_new(GApplicationFlags flags) {
  AdwApplication *application = adw_application_new(RW_APP_ID, flags | G_APPLICATION_HANDLES_OPEN);
  g_signal_connect(application, "startup", G_CALLBACK(on_startup), NULL);
  g_signal_connect(application, "activate", G_CALLBACK(on_activate), NULL);
  g_signal_connect(application, "open", G_CALLBACK(on_open), NULL);
  return application;
}
