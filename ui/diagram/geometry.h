#pragma once

#include <glib.h>
#include <math.h>

typedef struct {
  double x;
  double y;
} RwPoint;

typedef struct {
  double x;
  double y;
  double width;
  double height;
} RwRect;

static inline double rw_point_distance(RwPoint a, RwPoint b) {
  return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/* @share of the way from @a to @b. */
static inline RwPoint rw_point_mix(RwPoint a, RwPoint b, double share) {
  return (RwPoint){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static inline RwRect rw_rect_between(RwPoint a, RwPoint b) {
  return (RwRect){MIN(a.x, b.x), MIN(a.y, b.y), fabs(a.x - b.x), fabs(a.y - b.y)};
}

static inline RwRect rw_rect_around(RwPoint centre, double width, double height) {
  return (RwRect){centre.x - width / 2, centre.y - height / 2, width, height};
}

static inline double rw_rect_right(RwRect rect) {
  return rect.x + rect.width;
}

static inline double rw_rect_bottom(RwRect rect) {
  return rect.y + rect.height;
}

static inline RwPoint rw_rect_centre(RwRect rect) {
  return (RwPoint){rect.x + rect.width / 2, rect.y + rect.height / 2};
}

static inline RwRect rw_rect_grow(RwRect rect, double margin) {
  return (RwRect){rect.x - margin, rect.y - margin, rect.width + 2 * margin, rect.height + 2 * margin};
}

static inline RwRect rw_rect_union(RwRect a, RwRect b) {
  return rw_rect_between(
      (RwPoint){MIN(a.x, b.x), MIN(a.y, b.y)},
      (RwPoint){MAX(rw_rect_right(a), rw_rect_right(b)), MAX(rw_rect_bottom(a), rw_rect_bottom(b))});
}

/* Touching is not overlapping. */
static inline gboolean rw_rect_overlaps(RwRect a, RwRect b) {
  return a.x < rw_rect_right(b) && b.x < rw_rect_right(a) && a.y < rw_rect_bottom(b) &&
         b.y < rw_rect_bottom(a);
}

static inline gboolean rw_rect_contains(RwRect rect, RwPoint point) {
  return rw_rect_overlaps(rect, (RwRect){point.x, point.y, 0, 0});
}

/* A line is an array of two or more RwPoint. */

static inline RwPoint rw_line_point(const GArray *line, guint i) {
  return g_array_index(line, RwPoint, i);
}

RwRect rw_line_bounds(const GArray *line);
double rw_line_length(const GArray *line);
RwPoint rw_line_point_at(const GArray *line, double distance);
double rw_line_distance_to(const GArray *line, RwPoint point);
