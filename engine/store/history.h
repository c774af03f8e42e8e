#pragma once

#include "engine/store/store.h"

/* What people ask of a store. Each function returns a new array that owns its rows. */

/* Where a message's copies ended; of several, the last in this list. */
typedef enum {
  RW_STATE_DISCARDED,
  RW_STATE_DELIVERED,
  RW_STATE_HANDLED, /* it failed somewhere, and an error path took it */
  RW_STATE_WAITING,
  RW_STATE_IN_ERROR_QUEUE,
} RwMessageState;

typedef struct {
  gint64 id;
  gint64 received_at;
  char *route;
  char *input;
  char *summary;
  guint64 size;
  RwMessageState state;
} RwMessageRow;

/* RwMessageRow, newest first. */
GPtrArray *rw_history_list_messages(RwStore *store, guint limit, GError **error);

typedef struct {
  int parent; /* its place in the array, or RW_NO_STEP */
  char *route;
  char *component;
  RwArrival arrival;
  RwOutcome outcome;
  gboolean still_waiting;
  gint64 at;
  gint64 duration;    /* nanoseconds */
  char *note;         /* nullable */
  RwMessage *message; /* as the component left it; NULL where the store does not keep that */
} RwTraceStep;

/* RwTraceStep, in the order in which they were taken. Empty if the message is no longer kept. */
GPtrArray *rw_history_trace(RwStore *store, gint64 message, GError **error);

typedef struct {
  gint64 id;
  gint64 message_id;
  gint64 at;
  char *route;
  char *component;
  gboolean is_fault; /* of the engine or the filter, and not of the message */
  char *cause;
  char *summary;
} RwErrorRow;

typedef enum {
  RW_OLDEST_FIRST,
  RW_NEWEST_FIRST,
} RwOrder;

/* RwErrorRow. @after is the id of the last row of the page before, or 0. */
GPtrArray *rw_history_list_errors(RwStore *store, RwOrder order, gint64 after, guint limit, GError **error);
