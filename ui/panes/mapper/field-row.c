#include "ui/panes/mapper/field-row.h"

#include "ui/document/signals.h"
#include "ui/widgets/lists.h"

#include <glib/gi18n.h>

void rw_field_row_write(RwRowWriter *rows, const RwMapField *field, int depth, RwFold fold) {
  static const char *const icons[] = {NULL, "pan-end-symbolic", "pan-down-symbolic"};
  g_autofree char *name =
      g_strconcat(*field->name ? field->name : _("item"), field->repeats ? " ⋆" : "", NULL);
  g_autofree char *tooltip =
      g_strconcat(field->pattern, field->title ? "\n" : "", field->title ? field->title : "",
                  field->value ? "\n" : "", field->value, NULL);
  rw_rows_write(rows, (RwRow){.icon = icons[fold],
                              .title = name,
                              .detail = field->title,
                              .aside = field->value,
                              .option = field->pattern,
                              .tooltip = tooltip,
                              .depth = depth});
}

static const char *pattern_of(GtkListItem *item) {
  return rw_item_get_row(gtk_list_item_get_item(item))->option;
}

/* As text, so that it can also be dropped into a condition or a constant. */
static GdkContentProvider *prepare_drag(GtkListItem *item, double x, double y, GtkDragSource *source) {
  g_autoptr(GdkPaintable) picture = gtk_widget_paintable_new(gtk_list_item_get_child(item));
  g_autoptr(GdkPaintable) still = gdk_paintable_get_current_image(picture);
  gtk_drag_source_set_icon(source, still, -12, -12);
  return gdk_content_provider_new_typed(G_TYPE_STRING, pattern_of(item));
}

static gboolean on_drop(GtkListItem *item, const GValue *value) {
  g_signal_emit_by_name(gtk_widget_get_ancestor(gtk_list_item_get_child(item), RW_TYPE_FIELD_TREE), "dropped",
                        g_value_get_string(value), pattern_of(item));
  return TRUE;
}

static void on_fold(GtkListItem *item, int count, double x, double y, GtkGesture *click) {
  if (!rw_item_get_row(gtk_list_item_get_item(item))->icon)
    return;
  gtk_gesture_set_state(click, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_activate_action(gtk_list_item_get_child(item), "list.activate-item", "u",
                             gtk_list_item_get_position(item));
}

static GtkWidget *add_label(GtkListItem *item, const char *property, const char *style) {
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "single-line-mode", TRUE,
                   "css-classes", (const char *[]){style, NULL}, NULL);
  rw_row_follow(item, property, label, "label");
  gtk_box_append(GTK_BOX(gtk_list_item_get_child(item)), label);
  return label;
}

static GtkWidget *set_up(GtkListItem *item) {
  GtkWidget *box =
      g_object_new(GTK_TYPE_BOX, "spacing", 6, "css-classes", (const char *[]){"line", NULL}, NULL);
  GtkWidget *arrow = g_object_new(GTK_TYPE_IMAGE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  GtkGesture *click = gtk_gesture_click_new();
  rw_connect(click, "pressed", on_fold, item);
  gtk_widget_add_controller(arrow, GTK_EVENT_CONTROLLER(click));
  rw_row_follow(item, "icon", arrow, "icon-name");
  rw_row_follow(item, "indent", arrow, "margin-start");
  rw_row_follow(item, "tooltip", box, "tooltip-text");
  gtk_box_append(GTK_BOX(box), arrow);
  gtk_list_item_set_child(item, box);
  add_label(item, "title", NULL);
  g_object_set(add_label(item, "detail", "dim-label"), "hexpand", TRUE, "max-width-chars", 1, NULL);
  g_object_set(add_label(item, "aside", "sample-value"), "max-width-chars", 22, NULL);
  return box;
}

static void set_up_source(GtkListItemFactory *factory, GtkListItem *item) {
  GtkDragSource *source = gtk_drag_source_new();
  rw_connect(source, "prepare", prepare_drag, item);
  gtk_widget_add_controller(set_up(item), GTK_EVENT_CONTROLLER(source));
}

static void set_up_target(GtkListItemFactory *factory, GtkListItem *item) {
  GtkDropTarget *target = gtk_drop_target_new(G_TYPE_STRING, GDK_ACTION_COPY);
  rw_connect(target, "drop", on_drop, item);
  gtk_widget_add_controller(set_up(item), GTK_EVENT_CONTROLLER(target));
}

void rw_field_rows_attach(GtkListView *view, RwTreeRole role) {
  g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
  g_signal_connect(factory, "setup", G_CALLBACK(role == RW_TREE_SOURCE ? set_up_source : set_up_target),
                   NULL);
  gtk_list_view_set_factory(view, factory);
}
