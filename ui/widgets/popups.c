#include "ui/widgets/popups.h"

#include "ui/widgets/pane.h"

/* Not at once, since a menu closes before its action runs and needs its parent to find that. */
static gboolean take_down(gpointer popover) {
  if (gtk_widget_get_parent(popover))
    gtk_widget_unparent(popover);
  return G_SOURCE_REMOVE;
}

static void on_closed(GtkPopover *popover) {
  g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, take_down, g_object_ref(popover), g_object_unref);
}

static void restore_focus(GtkWidget *focus) {
  gtk_widget_grab_focus(focus);
}

void rw_popup_show(GtkPopover *popover, RwAnchor anchor) {
  const GdkRectangle at = anchor.point ? (GdkRectangle){(int)anchor.point->x, (int)anchor.point->y, 1, 1}
                                       : (GdkRectangle){gtk_widget_get_width(anchor.parent) / 2, 0, 1, 1};
  GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(anchor.parent));
  gtk_widget_set_parent(GTK_WIDGET(popover), anchor.parent);
  gtk_popover_set_has_arrow(popover, FALSE);
  gtk_popover_set_pointing_to(popover, &at);
  g_signal_connect(popover, "closed", G_CALLBACK(on_closed), NULL);
  if (focus)
    rw_connect(popover, "closed", restore_focus, focus);
  rw_connect(anchor.parent, "unrealize", take_down, popover);
  gtk_popover_popup(popover);
}

void rw_popup_menu(GMenuModel *menu, RwAnchor anchor) {
  GtkWidget *popover = gtk_popover_menu_new_from_model(menu);
  /* To the side, a menu slides up where there is no room below. */
  g_object_set(popover, "position", GTK_POS_RIGHT, "valign", GTK_ALIGN_START, NULL);
  rw_popup_show(GTK_POPOVER(popover), anchor);
}

typedef struct {
  GtkPopover *popover;
  GtkEditable *entry;
  GtkWidget *owner;
  void (*accept)(GtkWidget *owner, const char *name, const char *context);
  char *context;
} Prompt;

static void prompt_free(Prompt *prompt) {
  g_free(prompt->context);
  g_free(prompt);
}

static void on_accept(const Prompt *prompt) {
  g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(prompt->entry)));
  if (!*name)
    return;
  g_autoptr(GtkPopover) alive = g_object_ref(prompt->popover);
  gtk_popover_popdown(prompt->popover);
  prompt->accept(prompt->owner, name, prompt->context);
}

void rw_popup_prompt(const RwPrompt *prompt, GtkWidget *owner, RwAnchor anchor) {
  g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(RW_RESOURCE_PATH "/ui/prompt.ui");
  Prompt *state = g_new(Prompt, 1);
  *state = (Prompt){GTK_POPOVER(gtk_builder_get_object(builder, "popover")),
                    GTK_EDITABLE(gtk_builder_get_object(builder, "entry")), owner, prompt->accept,
                    g_strdup(prompt->context)};
  GObject *button = gtk_builder_get_object(builder, "button");
  g_object_set_data_full(G_OBJECT(state->popover), "state", state, (GDestroyNotify)prompt_free);
  g_object_set(gtk_builder_get_object(builder, "title"), "label", prompt->title, NULL);
  g_object_set(button, "label", prompt->verb, NULL);
  gtk_editable_set_text(state->entry, prompt->initial);
  rw_widget_set_name(GTK_WIDGET(state->entry), prompt->title);
  g_signal_connect_swapped(state->entry, "activate", G_CALLBACK(on_accept), state);
  g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_accept), state);
  rw_popup_show(state->popover, anchor);
  gtk_widget_grab_focus(GTK_WIDGET(state->entry));
}
