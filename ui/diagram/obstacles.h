#pragma once

#include "ui/diagram/geometry.h"

/* A set of rectangles that can be asked quickly what lies in an area. */
typedef struct RwObstacles RwObstacles;

RwObstacles *rw_obstacles_new(void);
void rw_obstacles_free(RwObstacles *obstacles);

void rw_obstacles_add(RwObstacles *obstacles, RwRect rect);

gboolean rw_obstacles_block(const RwObstacles *obstacles, RwRect area);
/* A new array of the RwRect that overlap @area. One may come more than once. */
GArray *rw_obstacles_list(const RwObstacles *obstacles, RwRect area);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwObstacles, rw_obstacles_free)
