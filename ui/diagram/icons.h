#pragma once

#include "ui/diagram/geometry.h"

#include <cairo.h>

#define RW_RESOURCE_PATH "/org/routewright/Routewright"

/* Draws one of our own symbolic icons in the current source, filling the square @box. */
void rw_icon_draw(cairo_t *cr, const char *name, RwRect box);
