#pragma once

/* Offline runs of one route, `main`, whose input is `in`. What these return lasts until the test ends. */

#include "engine/store/history.h"
#include "engine/testing/offline.h"
#include "tests/support/support.h"

/* Pieces of a route. */
#define IN "<input id='in' type='mllp-server'/>"
#define NO_OP(id) "<filter id='" id "' type='no-op'/>"
#define SCRIPT(id) "<filter id='" id "' type='javascript' script='" id ".js'/>"
#define OUT(id) "<output id='" id "' type='mllp-client' port='$(LabPort)'/>"
#define SINK(id) "<output id='" id "' type='sink'/>"
#define LINK(from, to) "<connector from='" from "' to='" to "'/>"
#define WHEN(from, to, condition) "<connector from='" from "' to='" to "' when=\"" condition "\"/>"
#define NO_MATCH(from, to) "<connector from='" from "' port='no-match' to='" to "'/>"
#define ON_ERROR(from, to) "<connector from='" from "' port='error' to='" to "'/>"

/* Writes the source of SCRIPT(@id). */
void rw_rig_write_script(const char *id, const char *source);

RwOffline *rw_rig_new(const char *route_attributes, const char *body);
/* Starts again on the same store, with this route. */
void rw_rig_restart(RwOffline *rig, const char *route_attributes, const char *body);

/* Injects a message, and does the work that is due at once. */
void rw_rig_send(RwOffline *rig, const char *text);

/* The MSH-10 of each message that @output has accepted, with spaces between. */
const char *rw_rig_accepted(RwOffline *rig, const char *output);
const RwMessage *rw_rig_last_accepted(RwOffline *rig, const char *output);

const RwFigures *rw_rig_figures(RwOffline *rig, const char *subject);
/* The ledger as a sentence, once it is seen to balance. */
const char *rw_rig_ledger(RwOffline *rig);

/* The Error Queue's one entry. */
const RwErrorRow *rw_rig_only_error(RwOffline *rig);
/* RwTraceStep. */
const GPtrArray *rw_rig_trace(RwOffline *rig, gint64 message);
/* A trace on one line, such as “in > check check:failed !> errors:queued”. Before each step stands how
 * it was reached: > out, ?> No Match, !> Error, ^> the handler, and nothing within a component. */
const char *rw_rig_path(RwOffline *rig, gint64 message);
