/* The searchable lists of what can be added or connected to at a spot. */

#include "engine/model/edit-graph.h"
#include "ui/canvas/private.h"
#include "ui/widgets/rows.h"

#include <glib/gi18n.h>

#define WIDTH 300
#define MOST_ROWS 60U

static void offer(const RwCanvas *self, const char *query, RwRowWriter *rows, RwRow row, const char *aside) {
  const RwKind kind = rw_canvas_get_row_kind(self, &row);
  row.aside = aside ? aside : rw_kind_get_title(kind);
  if (rows->count < MOST_ROWS && (!self->spot.from || kind != RW_KIND_INPUT) &&
      (!self->spot.connector || kind == RW_KIND_FILTER) && rw_query_matches(query, row.title, row.aside) &&
      rw_canvas_can_add_row(self, &row, NULL))
    rw_rows_write(rows, row);
}

static void list_additions(GtkWidget *owner, const char *query, RwRowWriter *rows) {
  const RwCanvas *self = RW_CANVAS(owner);
  for (guint i = 0; rw_descriptor_list()[i]; i++)
    offer(self, query, rows, rw_row_for_descriptor(i), NULL);
  const GPtrArray *files = rw_project_get_files(self->scene->project);
  for (guint i = 0; i < files->len; i++) {
    const RwFile *file = files->pdata[i];
    if (file->route)
      offer(self, query, rows, rw_row_for_file(file), file->route->is_point ? _("Shared point") : _("Route"));
  }
}

static RwEnds ends_to(const RwCanvas *self, const char *id) {
  const RwConnector *moved = rw_route_find_connector(self->scene->route, self->spot.connector);
  return moved ? (RwEnds){moved->from->id, moved->port, id} : (RwEnds){self->spot.from, self->spot.port, id};
}

static void list_targets(GtkWidget *owner, const char *query, RwRowWriter *rows) {
  const RwCanvas *self = RW_CANVAS(owner);
  const RwRoute *route = self->scene->route;
  for (guint i = 0; i < route->components->len && rows->count < MOST_ROWS; i++) {
    const RwComponent *component = route->components->pdata[i];
    RwRow row = rw_row_for_component(route, component);
    row.aside = _("In this route");
    if (rw_query_matches(query, row.title, NULL) &&
        rw_route_can_connect(route, ends_to(self, component->id), NULL))
      rw_rows_write(rows, row);
  }
  if (self->spot.from)
    list_additions(owner, query, rows);
}

static void choose(GtkWidget *owner, const RwRow *row) {
  RwCanvas *self = RW_CANVAS(owner);
  if (row->place.subject)
    rw_canvas_connect(self, self->spot.connector, ends_to(self, row->place.subject));
  else
    rw_canvas_add_row(self, row, &self->spot);
}

static void show(RwCanvas *self, RwSpot spot, const RwPicker *picker) {
  rw_spot_clear(&self->spot);
  self->spot = spot;
  const RwPoint at = rw_canvas_to_widget(self, spot.centre);
  const graphene_point_t point = {(float)CLAMP(at.x, 1, gtk_widget_get_width(GTK_WIDGET(self)) - 2),
                                  (float)CLAMP(at.y, 1, gtk_widget_get_height(GTK_WIDGET(self)) - 2)};
  rw_popup_picker(picker, GTK_WIDGET(self), (RwAnchor){GTK_WIDGET(self), &point});
}

void rw_canvas_quick_add(RwCanvas *self, RwSpot spot) {
  show(self, spot, &(RwPicker){_("Add a component"), WIDTH, list_additions, choose});
}

void rw_canvas_pick_target(RwCanvas *self, RwSpot spot) {
  spot.inserts = FALSE;
  show(self, spot, &(RwPicker){_("Connect to"), WIDTH, list_targets, choose});
}
