/* A* over the lines that run beside the nearby obstacles. */

#include "ui/diagram/detour.h"

#define REACH 240.0
#define BEND_COST 48.0
#define HASTE 1.25 /* overestimates what is left, which finds a good path sooner than the best */
#define MOST_STEPS 6000U

typedef enum {
  RIGHT,
  DOWN,
  LEFT,
  UP,
  N_HEADINGS,
} Heading;

typedef struct Step Step;

struct Step {
  guint column;
  guint row;
  Heading heading;
  double cost;
  double estimate;
  const Step *previous;
};

typedef struct {
  const RwObstacles *obstacles;
  GArray *xs; /* double, ascending */
  GArray *ys;
  RwPoint goal;
  Step *steps; /* MOST_STEPS of them */
  guint n_steps;
  GSequence *open;
  GHashTable *closed;
} Search;

static int compare_numbers(const double *a, const double *b) {
  return (*a > *b) - (*a < *b);
}

static GArray *list_lines(const GArray *rects, gboolean upright, double margin, double from, double to) {
  GArray *lines = g_array_new(FALSE, FALSE, sizeof(double));
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_array_append_vals(lines, (const double[]){from, to}, from == to ? 1 : 2);
  for (guint i = 0; i < 2 * rects->len; i++) {
    const RwRect rect = rw_rect_grow(g_array_index(rects, RwRect, i / 2), margin);
    const double edges[2][2] = {{rect.y, rw_rect_bottom(rect)}, {rect.x, rw_rect_right(rect)}};
    const double line = round(edges[upright != FALSE][i % 2]);
    if (line != from && line != to && g_hash_table_add(seen, GINT_TO_POINTER((int)line)))
      g_array_append_val(lines, line);
  }
  g_array_sort(lines, (GCompareFunc)compare_numbers);
  return lines;
}

static guint find_line(GArray *lines, double value) {
  guint place = 0;
  g_array_binary_search(lines, &value, (GCompareFunc)compare_numbers, &place);
  return place;
}

static RwPoint point_of(const Search *search, const Step *step) {
  return (RwPoint){g_array_index(search->xs, double, step->column),
                   g_array_index(search->ys, double, step->row)};
}

static gpointer key_of(const Search *search, const Step *step) {
  return GSIZE_TO_POINTER(((gsize)step->column * search->ys->len + step->row) * N_HEADINGS + step->heading);
}

static int compare_steps(const Step *a, const Step *b, gpointer unused) {
  return a->estimate != b->estimate ? compare_numbers(&a->estimate, &b->estimate) : (a < b) - (a > b);
}

static void open_step(Search *search, Step step) {
  const RwPoint at = point_of(search, &step);
  const int bends = step.heading != RIGHT ? 1 : at.y != search->goal.y ? 2 : 0;
  step.estimate =
      step.cost + bends * BEND_COST + HASTE * (fabs(at.x - search->goal.x) + fabs(at.y - search->goal.y));
  search->steps[search->n_steps] = step;
  g_sequence_insert_sorted(search->open, &search->steps[search->n_steps++], (GCompareDataFunc)compare_steps,
                           NULL);
}

static void try_heading(Search *search, const Step *from, Heading heading) {
  Step next = {from->column + (heading == RIGHT) - (heading == LEFT),
               from->row + (heading == DOWN) - (heading == UP),
               heading,
               from->cost,
               0,
               from};
  if (heading == (from->heading + 2) % N_HEADINGS || next.column >= search->xs->len ||
      next.row >= search->ys->len || g_hash_table_contains(search->closed, key_of(search, &next)))
    return;
  const RwRect run = rw_rect_between(point_of(search, from), point_of(search, &next));
  if (rw_obstacles_block(search->obstacles, rw_rect_grow(run, RW_CLEARANCE)))
    return;
  next.cost += run.width + run.height + (heading == from->heading ? 0 : BEND_COST);
  open_step(search, next);
}

static const Step *run(Search *search) {
  while (!g_sequence_is_empty(search->open) && search->n_steps + N_HEADINGS < MOST_STEPS) {
    GSequenceIter *best = g_sequence_get_begin_iter(search->open);
    const Step *step = g_sequence_get(best);
    g_sequence_remove(best);
    if (rw_point_distance(point_of(search, step), search->goal) == 0 && step->heading != LEFT)
      return step;
    if (!g_hash_table_add(search->closed, key_of(search, step)))
      continue;
    for (Heading heading = 0; heading < N_HEADINGS; heading++)
      try_heading(search, step, heading);
  }
  return NULL;
}

static GArray *list_corners(const Search *search, const Step *last, RwPoint start, RwPoint end) {
  GArray *corners = g_array_new(FALSE, FALSE, sizeof(RwPoint));
  g_array_append_val(corners, end);
  Heading leaving = RIGHT;
  for (const Step *step = last; step; leaving = step->heading, step = step->previous) {
    const RwPoint corner = point_of(search, step);
    if (step->heading != leaving)
      g_array_prepend_val(corners, corner);
  }
  return g_array_prepend_val(corners, start);
}

GArray *rw_find_detour(const RwObstacles *obstacles, RwPoint start, RwPort port, RwPoint end, double margin) {
  static const Heading headings[RW_N_PORTS] = {RIGHT, UP, DOWN};
  const Heading heading = headings[port];
  const RwPoint first = {start.x + margin * (heading == RIGHT),
                         start.y + margin * ((heading == DOWN) - (heading == UP))};
  const RwPoint goal = {end.x - margin - RW_CLEARANCE, end.y};
  if (rw_obstacles_block(obstacles, rw_rect_around(goal, 2 * RW_CLEARANCE, 2 * RW_CLEARANCE)))
    return NULL;

  g_autoptr(GArray) near = rw_obstacles_list(obstacles, rw_rect_grow(rw_rect_between(first, goal), REACH));
  g_autoptr(GArray) xs = list_lines(near, TRUE, margin + RW_CLEARANCE, first.x, goal.x);
  g_autoptr(GArray) ys = list_lines(near, FALSE, margin, first.y, goal.y);
  g_autofree Step *steps = g_new(Step, MOST_STEPS);
  g_autoptr(GSequence) open = g_sequence_new(NULL);
  g_autoptr(GHashTable) closed = g_hash_table_new(NULL, NULL);
  Search search = {obstacles, xs, ys, goal, steps, 0, open, closed};
  open_step(&search, (Step){find_line(xs, first.x), find_line(ys, first.y), heading, 0, 0, NULL});
  const Step *last = run(&search);
  return last ? list_corners(&search, last, start, end) : NULL;
}
