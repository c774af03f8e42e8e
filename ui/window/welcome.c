/* What a window shows before it has a project. */

#include "ui/document/starters.h"
#include "ui/window/application.h"
#include "ui/window/private.h"

#include <glib/gi18n.h>

typedef void (*Opener)(RwWindow *window, const char *name);

static void on_activated(AdwActionRow *row, const Opener *open) {
  (*open)(RW_WINDOW(gtk_widget_get_root(GTK_WIDGET(row))), g_object_get_data(G_OBJECT(row), "name"));
}

static void add_row(GtkBuilder *builder, const char *group, RwStarter starter, const Opener *open) {
  GObject *parent = gtk_builder_get_object(builder, group);
  AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE,
                                   "title-lines", 1, "subtitle-lines", 1, "icon-name", starter.icon, NULL);
  g_object_set(row, "title", starter.title, "subtitle", starter.summary, NULL);
  g_object_set_data_full(G_OBJECT(row), "name", g_strdup(starter.name), g_free);
  g_signal_connect(row, "activated", G_CALLBACK(on_activated), (Opener *)open);
  adw_preferences_group_add(ADW_PREFERENCES_GROUP(parent), GTK_WIDGET(row));
  gtk_widget_set_visible(GTK_WIDGET(parent), TRUE);
}

static void add_starters(GtkBuilder *builder, const char *group, const RwStarter *starter,
                         const Opener *open) {
  for (; starter->name; starter++)
    add_row(builder, group, (RwStarter){starter->name, _(starter->title), _(starter->summary), starter->icon},
            open);
}

GtkWidget *rw_welcome_new(void) {
  static const Opener openers[] = {rw_window_open, rw_window_open_example, rw_window_new_project};
  g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(RW_RESOURCE_PATH "/ui/welcome.ui");
  g_auto(GStrv) recent = g_settings_get_strv(rw_application_get_settings(), "recent-projects");
  for (char **folder = recent; *folder; folder++) {
    g_autofree char *name = g_filename_display_basename(*folder);
    add_row(builder, "recent", (RwStarter){*folder, name, *folder, "folder-symbolic"}, &openers[0]);
  }
  add_starters(builder, "examples", rw_examples, &openers[1]);
  add_starters(builder, "templates", rw_templates, &openers[2]);
  return GTK_WIDGET(g_object_ref(gtk_builder_get_object(builder, "page")));
}
