/* The rows of the tree, and its pointer and keys. */

#include "ui/widgets/viewer/private.h"

#define INDENT 14
#define MOST_INDENTS 12U
#define SHOWN_BYTES 120
#define LONGEST_READ 4096

static RwTwig twig_at(const RwViewer *self, guint position) {
  return position < self->twigs->len ? g_array_index(self->twigs, RwTwig, position) : (RwTwig){0};
}

static void toggle(RwViewer *self, guint position) {
  const RwTwig twig = twig_at(self, position);
  if (!twig.branch || rw_twig_get_field(twig)->shape < RW_SHAPE_RECORD)
    return;
  rw_lazy_list_select(self->rows, position, FALSE);
  rw_viewer_set_open(self, twig, !rw_viewer_is_open(self, twig));
  rw_viewer_grow(self);
}

static void on_arrow_pressed(RwViewer *self, int presses, double x, double y, GtkGesture *gesture) {
  GtkWidget *arrow = gtk_event_controller_get_widget(GTK_EVENT_CONTROLLER(gesture));
  const guint position = rw_lazy_list_locate(gtk_widget_get_parent(arrow)).position;
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  rw_lazy_list_select(self->rows, position, TRUE);
  toggle(self, position);
}

static GtkWidget *make_row(GtkWidget *owner, guint column) {
  GtkWidget *box =
      g_object_new(GTK_TYPE_BOX, "spacing", 6, "css-classes", (const char *[]){"line", NULL}, NULL);
  GtkWidget *arrow = g_object_new(GTK_TYPE_IMAGE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  GtkGesture *click = gtk_gesture_click_new();
  g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_arrow_pressed), owner);
  gtk_widget_add_controller(arrow, GTK_EVENT_CONTROLLER(click));
  gtk_box_append(GTK_BOX(box), arrow);
  gtk_box_append(GTK_BOX(box),
                 g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "xalign", 0.0, NULL));
  gtk_box_append(GTK_BOX(box),
                 g_object_new(GTK_TYPE_INSCRIPTION, "valign", GTK_ALIGN_CENTER, "hexpand", TRUE, "min-chars",
                              10, "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, "css-classes",
                              (const char *[]){"monospace", NULL}, NULL));
  return box;
}

/* A record or a long value shows the start of its text as it is written. */
static char *describe_value(const RwViewer *self, const RwField *field) {
  const gboolean is_read =
      field->shape < RW_SHAPE_RECORD && field->span.data && field->span.size <= LONGEST_READ;
  g_autofree char *value = is_read ? rw_message_read_field(self->viewing.message, field, NULL) : NULL;
  const RwSource source =
      value ? (RwSource){rw_span_of_string(value), "UTF-8"} : (RwSource){field->span, self->source.charset};
  g_auto(RwExcerpt) excerpt = rw_excerpt_make(source, 0, SHOWN_BYTES);
  return g_strconcat(g_strdelimit(excerpt.text, "\n\t", ' '), excerpt.end < source.span.size ? "…" : "",
                     NULL);
}

/* The items of an array have no names, so they go by their numbers. */
static char *describe_name(const RwViewer *self, RwTwig twig) {
  const RwField *field = rw_twig_get_field(twig);
  g_autofree char *name =
      *field->name
          ? g_utf8_make_valid(field->name, (gssize)strnlen(field->name, SHOWN_BYTES))
          : g_strdup_printf("[%u]",
                            twig.index + !rw_message_get_format(self->viewing.message)->counts_from_zero);
  return g_markup_printf_escaped("<b>%s</b>%s%s", name, field->title ? " " : "",
                                 field->title ? field->title : "");
}

static void show_row(GtkWidget *owner, GtkWidget *box, RwListCell cell) {
  const RwViewer *self = RW_VIEWER(owner);
  const RwTwig twig = twig_at(self, cell.position);
  if (!twig.branch)
    return;
  const gboolean is_leaf = rw_twig_get_field(twig)->shape < RW_SHAPE_RECORD;
  GtkWidget *arrow = gtk_widget_get_first_child(box);
  GtkWidget *inscription = gtk_widget_get_last_child(box);
  GtkLabel *label = GTK_LABEL(gtk_widget_get_next_sibling(arrow));
  g_autofree char *name = describe_name(self, twig);
  g_autofree char *value = describe_value(self, rw_twig_get_field(twig));
  const char *icon = is_leaf                         ? NULL
                     : rw_viewer_is_open(self, twig) ? "pan-down-symbolic"
                                                     : "pan-end-symbolic";
  if (g_strcmp0(gtk_image_get_icon_name(GTK_IMAGE(arrow)), icon) != 0)
    gtk_image_set_from_icon_name(GTK_IMAGE(arrow), icon);
  gtk_widget_set_margin_start(arrow, (int)MIN(rw_twig_get_depth(twig), MOST_INDENTS) * INDENT);
  if (!g_str_equal(gtk_label_get_label(label), name))
    gtk_label_set_markup(label, name);
  gtk_inscription_set_text(GTK_INSCRIPTION(inscription), value);
  rw_widget_set_name(inscription, value);
  (is_leaf ? gtk_widget_remove_css_class : gtk_widget_add_css_class)(inscription, "dim-label");
}

static void on_selected(RwViewer *self) {
  if (self->is_moving || !gtk_widget_get_root(GTK_WIDGET(self)))
    return;
  const RwTwig twig = twig_at(self, rw_lazy_list_get_selected(self->rows));
  self->sought = NULL;
  rw_viewer_show_path(self, twig.branch ? rw_twig_get_field(twig) : NULL);
  rw_viewer_mark(self, twig.branch ? rw_twig_get_field(twig)->span : (RwSpan){0}, TRUE);
}

/* Right opens a field. Left closes it, or goes to the one that it is in. */
static gboolean on_key(RwViewer *self, guint key) {
  guint position = rw_lazy_list_get_selected(self->rows);
  const RwTwig twig = twig_at(self, position);
  if (!twig.branch || (key != GDK_KEY_Left && key != GDK_KEY_Right))
    return GDK_EVENT_PROPAGATE;
  if (rw_viewer_is_open(self, twig) == (key == GDK_KEY_Left)) {
    toggle(self, position);
  } else if (key == GDK_KEY_Left && rw_twig_get_depth(twig) > 0) {
    while (rw_twig_get_depth(twig_at(self, position)) >= rw_twig_get_depth(twig))
      position--;
    rw_lazy_list_select(self->rows, position, TRUE);
  }
  return GDK_EVENT_STOP;
}

void rw_viewer_set_up_tree(RwViewer *self) {
  static const RwCellFuncs funcs = {make_row, show_row};
  self->rows = rw_lazy_list_attach(GTK_WIDGET(self->tree), &funcs, GTK_WIDGET(self));
  g_autoptr(GtkListItemFactory) factory = rw_lazy_list_new_factory(self->rows, 0);
  gtk_list_view_set_factory(self->tree, factory);
  GtkEventController *keys = gtk_event_controller_key_new();
  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  rw_connect(keys, "key-pressed", on_key, self);
  gtk_widget_add_controller(GTK_WIDGET(self->tree), keys);
  rw_connect(self->tree, "activate", toggle, self);
  rw_connect(rw_lazy_list_get_selection(self->rows), "notify::selected", on_selected, self);
}
