/* The rules, drawn between the two trees. */
#include "ui/canvas/canvas.h"
#include "ui/diagram/theme.h"
#include "ui/document/signals.h"
#include "ui/panes/mapper/private.h"

#include <glib/gi18n.h>
#include <math.h>

#define END_RADIUS 3.0
#define REACH 9.0

typedef struct {
  const RwOutline *rule;
  const RwMapField *source;
  double from; /* the heights of its ends */
  double to;
  gboolean has_from;
  gboolean has_to;
} Line;

static gboolean is_in_sight(const RwMapper *self, double y) {
  return y >= 0 && y <= gtk_widget_get_height(GTK_WIDGET(self->lines));
}

/* FALSE if none of its ends can be seen. A rule with one end is a short stub. */
static gboolean place_line(const RwMapper *self, const RwOutline *rule, Line *line) {
  const RwMapField *target = rw_map_side_find(self->preview->view.target, rw_outline_get(rule, "to"));
  *line = (Line){
      rule, rw_map_side_find(self->preview->view.source, rw_outline_get(rule, "from")), 0, 0, FALSE, FALSE};
  line->has_from =
      line->source && rw_field_tree_locate(self->source, line->source, GTK_WIDGET(self->lines), &line->from);
  line->has_to = target && rw_field_tree_locate(self->target, target, GTK_WIDGET(self->lines), &line->to);
  line->from = line->has_from ? line->from : line->to;
  line->to = line->has_to ? line->to : line->from;
  return (line->has_from || line->has_to) && (is_in_sight(self, line->from) || is_in_sight(self, line->to));
}

static void trace(cairo_t *cr, const Line *line, double width) {
  const double start = line->has_from ? END_RADIUS + 1 : width * 0.7;
  const double end = line->has_to ? width - END_RADIUS - 1 : width * 0.3;
  cairo_new_path(cr);
  cairo_move_to(cr, start, line->from);
  cairo_curve_to(cr, start + (end - start) * 0.45, line->from, start + (end - start) * 0.45, line->to, end,
                 line->to);
}

/* A few words for what a line alone does not show. */
static char *write_badge(const RwOutline *rule) {
  const char *kind = rw_outline_is(rule, "each")     ? _("each")
                     : rw_outline_is(rule, "drop")   ? _("drop")
                     : rw_outline_is(rule, "call")   ? _("submap")
                     : !rw_outline_get(rule, "from") ? _("constant")
                                                     : NULL;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  if (rw_outline_get(rule, "when"))
    g_strv_builder_add(builder, _("if"));
  if (kind)
    g_strv_builder_add(builder, kind);
  if (rw_outline_is(rule, "link") && rule->children->len > 0)
    g_strv_builder_add(builder, rule->children->len == 1 ? rw_outline_child(rule, 0)->name : "ƒ");
  g_auto(GStrv) words = g_strv_builder_end(builder);
  return g_strjoinv(" · ", words);
}

static void paint_badge(cairo_t *cr, GtkWidget *area, const Line *line, RwColour fill, RwColour ink) {
  g_autofree char *text = write_badge(line->rule);
  if (!*text)
    return;
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(area, text);
  g_autoptr(PangoAttrList) small = pango_attr_list_new();
  pango_attr_list_insert(small, pango_attr_scale_new(0.72));
  pango_layout_set_attributes(layout, small);
  int width = 0;
  int height = 0;
  pango_layout_get_pixel_size(layout, &width, &height);

  const double radius = height / 2.0 + 1;
  const double x = line->has_to ? gtk_widget_get_width(area) - 16 - width : 16;
  cairo_new_path(cr);
  cairo_arc(cr, x + 3, line->to, radius, G_PI_2, 3 * G_PI_2);
  cairo_arc(cr, x + width - 3, line->to, radius, -G_PI_2, G_PI_2);
  rw_colour_use(cr, fill, 1);
  cairo_fill(cr);
  rw_colour_use(cr, ink, 1);
  cairo_move_to(cr, x, round(line->to - height / 2.0));
  pango_cairo_show_layout(cr, layout);
}

typedef enum {
  PLAIN_LINES,
  PLAIN_BADGES,
  LIT,
  N_LAYERS,
} Layer;

static void paint_line(RwMapper *self, cairo_t *cr, const RwTheme *theme, const Line *line, Layer layer) {
  const gboolean is_selected = line->rule == rw_mapper_get_rule(self);
  const gboolean is_lit = is_selected || (self->source_is_chosen && line->source &&
                                          line->source == rw_field_tree_get_selected(self->source));
  const gboolean is_wrong = g_hash_table_contains(self->preview->flaws, line->rule->address);
  const RwColour colour = is_wrong                            ? theme->error
                          : is_lit                            ? theme->accent
                          : rw_outline_is(line->rule, "each") ? theme->kinds[RW_KIND_OUTPUT]
                                                              : theme->dim_text;
  const double width = gtk_widget_get_width(GTK_WIDGET(self->lines));
  if (is_lit != (layer == LIT))
    return;

  if (layer != PLAIN_BADGES) {
    const gboolean is_whole = is_in_sight(self, line->from) && is_in_sight(self, line->to);
    trace(cr, line, width);
    cairo_set_dash(cr, (const double[]){5, 4}, rw_outline_is(line->rule, "each") ? 2 : 0, 0);
    cairo_set_line_width(cr, is_selected ? 2.5 : 1.5);
    rw_colour_use(cr, colour, is_lit || is_wrong ? 1 : is_whole ? 0.75 : 0.25);
    cairo_stroke(cr);
    if (line->has_from)
      cairo_arc(cr, END_RADIUS + 1, line->from, END_RADIUS, 0, 2 * G_PI);
    cairo_new_sub_path(cr);
    if (line->has_to)
      cairo_arc(cr, width - END_RADIUS - 1, line->to, END_RADIUS, 0, 2 * G_PI);
    rw_colour_use(cr, colour, 1);
    cairo_fill(cr);
  }
  const gboolean is_strong = is_selected || is_wrong;
  if (layer != PLAIN_LINES)
    paint_badge(cr, GTK_WIDGET(self->lines), line,
                is_strong ? colour : rw_colour_mix(theme->background, colour, 0.2),
                is_strong ? theme->on_colour : theme->text);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer mapper) {
  RwMapper *self = mapper;
  const RwTheme theme = rw_canvas_get_theme();
  rw_colour_use(cr, theme.background, 1);
  cairo_paint(cr);
  g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Line));
  Line line;
  for (guint i = 0; self->preview && i < self->rules->len; i++)
    if (place_line(self, self->rules->pdata[i], &line))
      g_array_append_val(lines, line);
  for (Layer layer = 0; layer < N_LAYERS; layer++)
    for (guint i = 0; i < lines->len; i++)
      paint_line(self, cr, &theme, &g_array_index(lines, Line, i), layer);
}

/* Of the lines under the pointer, the one after that which is selected, so that clicks go through them. */
static void on_pressed(RwMapper *self, int count, double x, double y) {
  cairo_surface_t *surface = cairo_recording_surface_create(CAIRO_CONTENT_ALPHA, NULL);
  cairo_t *cr = cairo_create(surface);
  cairo_set_line_width(cr, 2 * REACH);
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_SQUARE);
  g_autoptr(GPtrArray) hits = g_ptr_array_new();
  Line line;
  for (guint i = 0; self->preview && i < self->rules->len; i++) {
    if (!place_line(self, self->rules->pdata[i], &line))
      continue;
    trace(cr, &line, gtk_widget_get_width(GTK_WIDGET(self->lines)));
    if (cairo_in_stroke(cr, x, y))
      g_ptr_array_add(hits, self->rules->pdata[i]);
  }
  cairo_destroy(cr);
  cairo_surface_destroy(surface);

  guint place = hits->len - 1;
  g_ptr_array_find(hits, rw_mapper_get_rule(self), &place);
  self->source_is_chosen = FALSE;
  gtk_widget_grab_focus(GTK_WIDGET(self->lines));
  rw_mapper_select(self,
                   hits->len > 0 ? ((const RwOutline *)hits->pdata[(place + 1) % hits->len])->address : NULL);
}

static gboolean redraw(GtkWidget *area, GdkFrameClock *clock, gpointer unused) {
  gtk_widget_queue_draw(area);
  return G_SOURCE_REMOVE;
}

/* Once more in the next frame, since rows that are new have no size in this one. */
static void on_moved(GtkWidget *area) {
  gtk_widget_queue_draw(area);
  gtk_widget_add_tick_callback(area, redraw, NULL, NULL);
}

void rw_mapper_attach_lines(RwMapper *self) {
  GtkGesture *click = gtk_gesture_click_new();
  gtk_drawing_area_set_draw_func(self->lines, draw, self, NULL);
  gtk_widget_add_controller(GTK_WIDGET(self->lines), GTK_EVENT_CONTROLLER(click));
  rw_connect(click, "pressed", on_pressed, self);
  rw_connect(self->source, "moved", on_moved, self->lines);
  rw_connect(self->target, "moved", on_moved, self->lines);
  rw_connect(adw_style_manager_get_default(), "notify", gtk_widget_queue_draw, self->lines);
}
