#pragma once

#include "engine/model/descriptor.h"
#include "ui/diagram/obstacles.h"

/* How near a connector may come to a card that it passes. */
#define RW_CLEARANCE 6.0

/* The corners of a short path of level and upright runs, with few bends, that leaves @start in the direction
 * of @port, keeps @margin from the obstacles, and reaches @end from the left. A new array of RwPoint, or NULL
 * if none is found soon. */
GArray *rw_find_detour(const RwObstacles *obstacles, RwPoint start, RwPort port, RwPoint end, double margin);
