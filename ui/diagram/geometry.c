#include "ui/diagram/geometry.h"

RwRect rw_line_bounds(const GArray *line) {
  RwRect bounds = rw_rect_around(rw_line_point(line, 0), 0, 0);
  for (guint i = 1; i < line->len; i++)
    bounds = rw_rect_union(bounds, rw_rect_around(rw_line_point(line, i), 0, 0));
  return bounds;
}

double rw_line_length(const GArray *line) {
  double length = 0;
  for (guint i = 1; i < line->len; i++)
    length += rw_point_distance(rw_line_point(line, i - 1), rw_line_point(line, i));
  return length;
}

RwPoint rw_line_point_at(const GArray *line, double distance) {
  for (guint i = 1; i < line->len; i++) {
    const double step = rw_point_distance(rw_line_point(line, i - 1), rw_line_point(line, i));
    if (distance < step)
      return rw_point_mix(rw_line_point(line, i - 1), rw_line_point(line, i), MAX(distance, 0) / step);
    distance -= step;
  }
  return rw_line_point(line, line->len - 1);
}

double rw_line_distance_to(const GArray *line, RwPoint point) {
  double nearest = G_MAXDOUBLE;
  for (guint i = 1; i < line->len; i++) {
    const RwPoint a = rw_line_point(line, i - 1);
    const RwPoint b = rw_line_point(line, i);
    const double square = (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
    const double share =
        square > 0 ? ((point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y)) / square : 0;
    const double distance = rw_point_distance(point, rw_point_mix(a, b, CLAMP(share, 0, 1)));
    nearest = MIN(nearest, distance);
  }
  return nearest;
}
