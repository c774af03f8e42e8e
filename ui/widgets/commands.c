#include "ui/widgets/commands.h"

static void activate(GSimpleAction *action, GVariant *parameter, GtkWidget *owner) {
  const RwCommand *command = g_object_get_data(G_OBJECT(action), "command");
  command->run(owner, command->argument);
}

/* One shortcut for each key, the first last, since that is the one that a menu then shows. */
static void add_keys(GtkShortcutController *shortcuts, const char *prefix, const RwCommand *command) {
  g_autofree char *name = g_strdup_printf("%s.%s", prefix, command->name);
  g_auto(GStrv) keys = g_strsplit(command->keys ? command->keys : "", "|", -1);
  for (guint i = g_strv_length(keys); i-- > 0;)
    gtk_shortcut_controller_add_shortcut(
        shortcuts, gtk_shortcut_new(gtk_shortcut_trigger_parse_string(keys[i]), gtk_named_action_new(name)));
}

void rw_commands_install(const RwCommandGroup *group, GtkWidget *owner, GActionMap *actions,
                         GtkPropagationPhase phase) {
  GtkEventController *shortcuts = gtk_shortcut_controller_new();
  gtk_event_controller_set_propagation_phase(shortcuts, phase);
  gtk_widget_add_controller(owner, shortcuts);
  for (const RwCommand *command = group->commands; command->name; command++) {
    g_autoptr(GSimpleAction) action = g_simple_action_new(command->name, NULL);
    g_object_set_data(G_OBJECT(action), "command", (RwCommand *)command);
    g_signal_connect_object(action, "activate", G_CALLBACK(activate), owner, 0);
    g_action_map_add_action(actions, G_ACTION(action));
    add_keys(GTK_SHORTCUT_CONTROLLER(shortcuts), group->prefix, command);
  }
}

void rw_commands_update(const RwCommandGroup *group, GtkWidget *owner, GActionMap *actions) {
  for (const RwCommand *command = group->commands; command->name; command++)
    if (command->is_enabled)
      g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, command->name)),
                                  command->is_enabled(owner));
}

char *rw_command_get_accelerator(const RwCommand *command) {
  return command->keys ? g_strndup(command->keys, strcspn(command->keys, "|")) : NULL;
}
