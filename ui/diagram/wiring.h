#pragma once

#include "engine/model/descriptor.h"
#include "ui/diagram/obstacles.h"

/* The line of a connector from a @port at @start to the left side of a card at @end: a curve where that is
 * free, else a path around the cards. Lines with another @track keep another distance from the cards, so that
 * they do not hide each other. A new array of RwPoint. */
GArray *rw_wire_line(const RwObstacles *cards, RwPoint start, RwPort port, RwPoint end, guint track);

/* The same where nothing is in the way. */
GArray *rw_wire_direct_line(RwPoint start, RwPort port, RwPoint end);

/* Finds a place on @line for a tag of that size which covers none of @taken. It looks first at @share of the
 * line's length. */
gboolean rw_wire_place_tag(const GArray *line, double share, double width, double height,
                           const RwObstacles *taken, RwRect *place);
