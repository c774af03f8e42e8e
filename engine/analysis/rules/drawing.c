/* How well a route reads. Positions are blamed only for what Tidy Layout would mend. */

#include "engine/analysis/layout.h"
#include "engine/analysis/rules/review.h"

#include <glib/gi18n.h>

#define MOST_COMPONENTS 30U
#define MOST_CONNECTORS_TO_COMPARE 500U

typedef struct {
  RwPosition from;
  RwPosition to;
} Stroke;

static Stroke stroke_of(const RwConnector *connector, const GArray *positions) {
  const RwPosition from = g_array_index(positions, RwPosition, connector->from->number);
  return (Stroke){{from.x + RW_CARD_WIDTH, from.y},
                  g_array_index(positions, RwPosition, connector->to->number)};
}

static gboolean is_backward(const RwConnector *connector, const GArray *positions) {
  const Stroke stroke = stroke_of(connector, positions);
  return stroke.to.x < stroke.from.x - RW_CARD_WIDTH;
}

static int side_of(Stroke stroke, RwPosition point) {
  const gint64 area = (gint64)(stroke.to.x - stroke.from.x) * (point.y - stroke.from.y) -
                      (gint64)(stroke.to.y - stroke.from.y) * (point.x - stroke.from.x);
  return (area > 0) - (area < 0);
}

static gboolean cross(Stroke a, Stroke b) {
  return side_of(a, b.from) * side_of(a, b.to) < 0 && side_of(b, a.from) * side_of(b, a.to) < 0;
}

static guint count_crossings(const RwRoute *route, const GArray *positions) {
  guint count = 0;
  for (guint i = 0; i < route->connectors->len; i++)
    for (guint j = 0; j < i; j++)
      count += (guint)cross(stroke_of(route->connectors->pdata[i], positions),
                            stroke_of(route->connectors->pdata[j], positions));
  return count;
}

static void check_positions(const RwReview *review, const RwRoute *route) {
  g_autoptr(GArray) drawn = rw_layout_resolve(route);
  g_autoptr(GArray) tidy = rw_layout_tidy(route);
  for (guint i = 0; i < route->connectors->len; i++) {
    const RwConnector *connector = route->connectors->pdata[i];
    if (is_backward(connector, drawn) && !is_backward(connector, tidy))
      rw_review_report(review, "backward-connector", rw_connector_place(connector, route, NULL),
                       _("The connector from “%s” to “%s” runs from right to left"), connector->from->name,
                       connector->to->name);
  }

  const guint crossings =
      route->connectors->len <= MOST_CONNECTORS_TO_COMPARE ? count_crossings(route, drawn) : 0;
  if (crossings > 0 && crossings > count_crossings(route, tidy))
    rw_review_report(review, "crossing-connectors", (RwPlace){.file = route->path, .line = route->line},
                     ngettext("Connectors cross in %u place", "Connectors cross in %u places", crossings),
                     crossings);
}

void rw_review_drawing(const RwReview *review) {
  const GPtrArray *routes = rw_project_get_routes(review->project);
  for (guint i = 0; i < routes->len; i++) {
    const RwRoute *route = routes->pdata[i];
    check_positions(review, route);
    if (route->components->len > MOST_COMPONENTS)
      rw_review_report(review, "large-route", (RwPlace){.file = route->path, .line = route->line},
                       _("The route has %u components, and more than %u are hard to read"),
                       route->components->len, MOST_COMPONENTS);
  }
}
