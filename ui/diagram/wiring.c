#include "ui/diagram/wiring.h"

#include "ui/diagram/detour.h"

#define CURVE_PIECES 24
#define CORNER_PIECES 6
#define CORNER_RADIUS 20.0
#define SHORTEST_STUB 12.0
#define TAG_STEP 10.0
#define MOST_TAG_TRIES 80

static GArray *line_from(RwPoint start) {
  return g_array_append_val(g_array_sized_new(FALSE, FALSE, sizeof(RwPoint), CURVE_PIECES + 1), start);
}

static void add_curve(GArray *line, RwPoint first_pull, RwPoint second_pull, RwPoint end, int pieces) {
  const RwPoint start = rw_line_point(line, line->len - 1);
  for (int i = 1; i <= pieces; i++) {
    const double t = (double)i / pieces;
    const RwPoint middle = rw_point_mix(first_pull, second_pull, t);
    const RwPoint point = rw_point_mix(rw_point_mix(rw_point_mix(start, first_pull, t), middle, t),
                                       rw_point_mix(middle, rw_point_mix(second_pull, end, t), t), t);
    g_array_append_val(line, point);
  }
}

static GArray *round_corners(const RwPoint *corners, guint count) {
  GArray *line = line_from(corners[0]);
  for (guint i = 1; i + 1 < count; i++) {
    const double before = rw_point_distance(corners[i - 1], corners[i]);
    const double after = rw_point_distance(corners[i], corners[i + 1]);
    const double radius = MIN(CORNER_RADIUS, MIN(before, after) / 2);
    const RwPoint in = rw_point_mix(corners[i], corners[i - 1], radius / before);
    const RwPoint out = rw_point_mix(corners[i], corners[i + 1], radius / after);
    g_array_append_val(line, in);
    add_curve(line, rw_point_mix(in, corners[i], 0.6), rw_point_mix(out, corners[i], 0.6), out,
              CORNER_PIECES);
  }
  return g_array_append_val(line, corners[count - 1]);
}

static double rise_of(RwPort port) {
  return port == RW_PORT_NO_MATCH ? -1 : port == RW_PORT_ERROR ? 1 : 0;
}

/* Whether the end lies where the port points, so that the line need not turn back. */
static gboolean lies_ahead(RwPoint start, RwPort port, RwPoint end) {
  return end.x - start.x >= 2 * SHORTEST_STUB &&
         (port == RW_PORT_OUT || (end.y - start.y) * rise_of(port) >= SHORTEST_STUB);
}

GArray *rw_wire_direct_line(RwPoint start, RwPort port, RwPoint end) {
  const gboolean ahead = lies_ahead(start, port, end);
  if (ahead && port != RW_PORT_OUT)
    return round_corners((const RwPoint[]){start, {start.x, end.y}, end}, 3);
  GArray *line = line_from(start);
  if (ahead && start.y == end.y)
    return g_array_append_val(line, end);
  const double pull = ahead ? (end.x - start.x) / 2 : MIN(rw_point_distance(start, end) / 2, 120);
  add_curve(line, (RwPoint){start.x + (port == RW_PORT_OUT ? pull : 0), start.y + pull * rise_of(port)},
            (RwPoint){end.x - pull, end.y}, end, CURVE_PIECES);
  return line;
}

/* The ends lie on their own cards, so the line is tried without them. */
static gboolean is_free(const GArray *line, const RwObstacles *cards) {
  const double inset = RW_CLEARANCE + 1;
  const RwPoint start = rw_line_point(line, 0);
  const RwPoint end = rw_line_point(line, line->len - 1);
  RwPoint previous = rw_line_point_at(line, inset);
  for (guint i = 1; i < line->len; i++) {
    RwPoint point = rw_line_point(line, i);
    if (rw_point_distance(point, start) < inset)
      continue;
    if (rw_point_distance(point, end) < 2 * inset)
      point.x = MIN(point.x, end.x - inset);
    if (rw_obstacles_block(cards, rw_rect_grow(rw_rect_between(previous, point), RW_CLEARANCE / 2)))
      return FALSE;
    previous = point;
  }
  return TRUE;
}

GArray *rw_wire_line(const RwObstacles *cards, RwPoint start, RwPort port, RwPoint end, guint track) {
  g_autoptr(GArray) direct = rw_wire_direct_line(start, port, end);
  if (lies_ahead(start, port, end) && is_free(direct, cards))
    return g_steal_pointer(&direct);
  g_autoptr(GArray) corners = rw_find_detour(cards, start, port, end, SHORTEST_STUB + 4 * (track % 3));
  return corners ? round_corners(&g_array_index(corners, RwPoint, 0), corners->len)
                 : g_steal_pointer(&direct);
}

gboolean rw_wire_place_tag(const GArray *line, double share, double width, double height,
                           const RwObstacles *taken, RwRect *place) {
  const double length = rw_line_length(line);
  for (int attempt = 0; attempt < MOST_TAG_TRIES; attempt++) {
    const int steps = attempt % 2 ? (attempt + 1) / 2 : -attempt / 2;
    const double distance = length * share + steps * MAX(TAG_STEP, length / MOST_TAG_TRIES);
    if (distance < 0 || distance > length)
      continue;
    *place = rw_rect_around(rw_line_point_at(line, distance), width, height);
    if (!rw_obstacles_block(taken, rw_rect_grow(*place, 2)))
      return TRUE;
  }
  return FALSE;
}
