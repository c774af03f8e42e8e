#include "ui/widgets/pane.h"
#include "ui/widgets/popups.h"

typedef struct {
  RwPicker picker;
  GtkWidget *owner;
  GtkPopover *popover;
  GtkEditable *entry;
  GtkWidget *view;
  GtkStack *stack;
  RwList list;
} State;

static void select_row(const State *state, guint position) {
  if (!rw_rows_get(G_LIST_MODEL(state->list.store), position))
    return;
  gtk_single_selection_set_selected(state->list.selection, position);
  gtk_widget_activate_action(state->view, "list.scroll-to-item", "u", position);
}

static void refill(const State *state) {
  RwRowWriter rows = {.store = state->list.store};
  state->picker.fill(state->owner, gtk_editable_get_text(state->entry), &rows);
  rw_rows_finish(&rows);
  gtk_stack_set_visible_child_name(state->stack, rows.count > 0 ? "list" : "empty");
  select_row(state, 0);
}

static void choose(const State *state, guint position) {
  g_autoptr(RwItem) item = g_list_model_get_item(G_LIST_MODEL(state->list.store), position);
  if (!item)
    return;
  g_autoptr(GtkPopover) alive = g_object_ref(state->popover);
  gtk_popover_popdown(state->popover);
  state->picker.choose(state->owner, rw_item_get_row(item));
}

static gboolean on_key(const State *state, guint key) {
  const guint selected = gtk_single_selection_get_selected(state->list.selection);
  if (key == GDK_KEY_Down || key == GDK_KEY_Up)
    select_row(state, key == GDK_KEY_Down ? selected + 1 : selected - 1);
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    choose(state, selected);
  else if (key == GDK_KEY_Escape)
    gtk_popover_popdown(state->popover);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

void rw_popup_picker(const RwPicker *picker, GtkWidget *owner, RwAnchor anchor) {
  g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(RW_RESOURCE_PATH "/ui/picker.ui");
  GtkWidget *view = GTK_WIDGET(gtk_builder_get_object(builder, "view"));
  State *state = g_new(State, 1);
  *state = (State){*picker,
                   owner,
                   GTK_POPOVER(gtk_builder_get_object(builder, "popover")),
                   GTK_EDITABLE(gtk_builder_get_object(builder, "entry")),
                   view,
                   GTK_STACK(gtk_builder_get_object(builder, "stack")),
                   rw_list_attach(view)};
  g_object_set_data_full(G_OBJECT(state->popover), "state", state, g_free);
  g_object_set(state->entry, "placeholder-text", picker->placeholder, "width-request", picker->width, NULL);
  rw_widget_set_name(GTK_WIDGET(state->entry), picker->placeholder);
  rw_list_show_rows(GTK_LIST_VIEW(view), NULL, NULL);
  g_signal_connect_swapped(state->entry, "changed", G_CALLBACK(refill), state);
  g_signal_connect_swapped(view, "activate", G_CALLBACK(choose), state);
  g_signal_connect_swapped(gtk_builder_get_object(builder, "keys"), "key-pressed", G_CALLBACK(on_key), state);
  refill(state);
  rw_popup_show(state->popover, anchor);
  gtk_widget_grab_focus(GTK_WIDGET(state->entry));
}
