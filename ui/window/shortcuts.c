/* The shortcuts window, written from the tables of commands so that it cannot fall behind them. */

#include "ui/window/private.h"

#include <glib/gi18n.h>

G_GNUC_PRINTF(2, 3) static void add_markup(GString *xml, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
  va_end(arguments);
  g_string_append(xml, markup);
}

static void add_group(GString *xml, const RwCommandGroup *group) {
  add_markup(xml, "<child><object class='GtkShortcutsGroup'><property name='title'>%s</property>",
             _(group->title));
  for (const RwCommand *command = group->commands; command->name; command++) {
    g_autofree char *accelerator = rw_command_get_accelerator(command);
    if (accelerator)
      add_markup(xml,
                 "<child><object class='GtkShortcutsShortcut'><property name='title'>%s</property>"
                 "<property name='accelerator'>%s</property></object></child>",
                 _(command->title), accelerator);
  }
  g_string_append(xml, "</object></child>");
}

/* GTK 4.8 can fill this window only from XML. */
void rw_window_show_shortcuts(GtkWidget *owner, int unused) {
  g_autoptr(GString) xml =
      g_string_new("<interface><object class='GtkShortcutsWindow' id='window'><child>"
                   "<object class='GtkShortcutsSection'><property name='max-height'>12</property>"
                   "<property name='section-name'>all</property>");
  for (const RwCommandGroup *const *group = rw_window_command_groups; *group; group++)
    add_group(xml, *group);
  add_group(xml, &rw_tree_commands);
  for (const RwCommandGroup *const *group = rw_canvas_command_groups; *group; group++)
    add_group(xml, *group);
  g_string_append(xml, "</object></child></object></interface>");

  g_autoptr(GtkBuilder) builder = gtk_builder_new_from_string(xml->str, (gssize)xml->len);
  GtkWindow *window = GTK_WINDOW(gtk_builder_get_object(builder, "window"));
  g_object_set(window, "transient-for", owner, "modal", TRUE, "destroy-with-parent", TRUE, "hide-on-close",
               FALSE, NULL);
  gtk_window_present(window);
}
