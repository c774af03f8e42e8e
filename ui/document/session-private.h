#pragma once

#include "ui/document/session.h"
#include "ui/document/worker.h"

struct _RwSession {
  GObject parent;
  RwDocument *document;
  RwSessionState state;
  gboolean live;
  char *failure;
  RwProject *project; /* as it was started */
  char *environment;
  guint changes_under_way; /* starts and stops */

  /* Only `commands` replaces the engine, and `reads` uses it only under the lock. So figures keep coming
   * while a large file is fed in, and an old engine has let go of its store before a new one opens it. */
  RwWorker *commands;
  RwWorker *reads;
  GMutex engine_lock;
  RwEngine *engine;

  guint run; /* counts starts, so that a late reading of an earlier run is dropped */
  guint timer;
  gboolean reading_wanted;
  gboolean overlay_hidden;
  RwStatistics *statistics;
  guint64 listed_revision;
  gint64 listed_at;
  GPtrArray *messages;
  GPtrArray *errors;
  gint64 followed;
  GPtrArray *trace;
};

/* Reads everything afresh, and goes on reading for as long as the engine runs. */
void rw_session_read(RwSession *self);
void rw_session_forget_readings(RwSession *self);
