#pragma once

#include "engine/runtime/engine.h"
#include "ui/document/document.h"

/* The engine that runs a document, and the latest of what it reports. Every call returns at once. What the
 * getters return is borrowed, stays after a stop, and is NULL before the first run.
 *
 * Signals: “changed”, for the state or the statistics; “listed”, for the messages and errors; “traced”. */
#define RW_TYPE_SESSION (rw_session_get_type())
G_DECLARE_FINAL_TYPE(RwSession, rw_session, RW, SESSION, GObject)

#define RW_LISTED_MESSAGES 200U

typedef enum {
  RW_SESSION_STOPPED,
  RW_SESSION_STARTING,
  RW_SESSION_RUNNING,
  RW_SESSION_STOPPING,
} RwSessionState;

RwSession *rw_session_new(RwDocument *document);
RwDocument *rw_session_get_document(RwSession *self);

RwSessionState rw_session_get_state(RwSession *self);
/* Whether it is starting or running. */
gboolean rw_session_is_on(RwSession *self);
/* Whether the last run was, or the present one is, with real endpoints and a store on disk. */
gboolean rw_session_is_live(RwSession *self);
/* Whether the document has been changed in a way that would make the running engine behave otherwise. */
gboolean rw_session_is_stale(RwSession *self);
/* Whether it has nothing in hand, and has reported all that the engine did. */
gboolean rw_session_is_settled(RwSession *self);
/* Why the last start failed; NULL if it did not, or if there has been an edit since. */
const char *rw_session_get_failure(RwSession *self);

/* Runs the document as it is now, after stopping what runs. */
void rw_session_start(RwSession *self, gboolean live);
void rw_session_stop(RwSession *self);

/* Feeds @files (GFile), or with NULL the route's samples, to an input. If no engine runs, or one with
 * stand-ins lacks the latest edits, it starts one with stand-ins first. It never starts a live one. */
void rw_session_send(RwSession *self, const RwRoute *route, const RwComponent *input, GPtrArray *files);
void rw_session_skip(RwSession *self, RwAddress output);

/* NULL too while the overlay is switched off. */
const RwStatistics *rw_session_get_overlay(RwSession *self);
void rw_session_show_overlay(RwSession *self, gboolean shown);

const RwStatistics *rw_session_get_statistics(RwSession *self);
const GPtrArray *rw_session_get_messages(RwSession *self); /* RwMessageRow */
const GPtrArray *rw_session_get_errors(RwSession *self);   /* RwErrorRow */

/* Chooses the message whose path is shown; 0 for none. */
void rw_session_follow(RwSession *self, gint64 message);
gint64 rw_session_get_followed(RwSession *self);
GPtrArray *rw_session_get_trace(RwSession *self); /* RwTraceStep; NULL for none */
/* A new set of the ids and keys on that path within @route; NULL if no message is followed through it. */
GHashTable *rw_session_list_lit(RwSession *self, const RwRoute *route);
