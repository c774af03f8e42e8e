#include "ui/diagram/obstacles.h"

#define CELL_SIZE 256.0

struct RwObstacles {
  GArray *all;       /* RwRect */
  GHashTable *cells; /* cell → array of RwRect */
};

typedef struct {
  int left;
  int top;
  int right;
  int bottom;
} Cells;

static Cells cells_of(RwRect rect) {
  return (Cells){(int)floor(rect.x / CELL_SIZE), (int)floor(rect.y / CELL_SIZE),
                 (int)floor(rw_rect_right(rect) / CELL_SIZE), (int)floor(rw_rect_bottom(rect) / CELL_SIZE)};
}

static gpointer key_of(int column, int row) {
  return GUINT_TO_POINTER((guint)column * 65599U + (guint)row);
}

RwObstacles *rw_obstacles_new(void) {
  RwObstacles *obstacles = g_new(RwObstacles, 1);
  *obstacles = (RwObstacles){g_array_new(FALSE, FALSE, sizeof(RwRect)),
                             g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
  return obstacles;
}

void rw_obstacles_free(RwObstacles *obstacles) {
  g_array_unref(obstacles->all);
  g_hash_table_unref(obstacles->cells);
  g_free(obstacles);
}

void rw_obstacles_add(RwObstacles *obstacles, RwRect rect) {
  g_array_append_val(obstacles->all, rect);
  const Cells cells = cells_of(rect);
  for (int column = cells.left; column <= cells.right; column++) {
    for (int row = cells.top; row <= cells.bottom; row++) {
      GArray *cell = g_hash_table_lookup(obstacles->cells, key_of(column, row));
      if (!cell) {
        cell = g_array_sized_new(FALSE, FALSE, sizeof(RwRect), 8);
        g_hash_table_insert(obstacles->cells, key_of(column, row), cell);
      }
      g_array_append_val(cell, rect);
    }
  }
}

/* With no array to add to, it stops at the first that it finds and returns TRUE. */
static gboolean search_among(const GArray *rects, RwRect area, GArray *found) {
  for (guint i = 0; rects && i < rects->len; i++) {
    if (!rw_rect_overlaps(g_array_index(rects, RwRect, i), area))
      continue;
    if (!found)
      return TRUE;
    g_array_append_val(found, g_array_index(rects, RwRect, i));
  }
  return FALSE;
}

static gboolean search(const RwObstacles *obstacles, RwRect area, GArray *found) {
  const Cells cells = cells_of(area);
  if ((cells.right - cells.left + 1.0) * (cells.bottom - cells.top + 1.0) * 4 > obstacles->all->len)
    return search_among(obstacles->all, area, found);
  for (int column = cells.left; column <= cells.right; column++)
    for (int row = cells.top; row <= cells.bottom; row++)
      if (search_among(g_hash_table_lookup(obstacles->cells, key_of(column, row)), area, found))
        return TRUE;
  return FALSE;
}

gboolean rw_obstacles_block(const RwObstacles *obstacles, RwRect area) {
  return search(obstacles, area, NULL);
}

GArray *rw_obstacles_list(const RwObstacles *obstacles, RwRect area) {
  GArray *found = g_array_new(FALSE, FALSE, sizeof(RwRect));
  search(obstacles, area, found);
  return found;
}
