#pragma once

#include "engine/model/edit.h"

/* Edits of how components are joined. Routes, components and connectors are those of the transaction's base.
 * Returned strings are newly allocated. */

/* Whether @connector may have @ends instead of its own. The error says why not. */
gboolean rw_route_can_reconnect(const RwRoute *route, const RwConnector *connector, RwEnds ends,
                                GError **error);
/* The connector keeps its label, its condition and its place in the order. Returns its new key. */
char *rw_edit_reconnect(RwTransaction *transaction, const char *route, const char *key, RwEnds ends);

/* Puts the filter @id between the two ends of @connector, whose condition stays before it. */
void rw_edit_splice(RwTransaction *transaction, const char *route, const RwConnector *connector,
                    const char *id);

/* Whether @filter can go, and all that led to it lead on instead, with no condition and no copy of a message
 * lost. The error says why not. */
gboolean rw_route_can_bypass(const RwRoute *route, const RwComponent *filter, GError **error);
void rw_edit_bypass(RwTransaction *transaction, const RwRoute *route, const RwComponent *filter);

/* Whether @route may be joined to @target, a shared point or another route. The error says why not. */
gboolean rw_route_can_use(const RwRoute *route, const RwRoute *target, GError **error);
/* Adds the input or output that joins them, and returns its id. A chained route gets an input for other
 * routes if it has none. */
char *rw_edit_use(RwTransaction *transaction, const RwRoute *route, const RwRoute *target,
                  RwPosition position);

/* The input by which other routes' messages enter @route; NULL if it has none. */
const RwComponent *rw_route_find_entrance(const RwRoute *route);
void rw_edit_add_entrance(RwTransaction *transaction, const RwRoute *route);
