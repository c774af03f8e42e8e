/* Fetching what the engine reports. */

#include "ui/document/session-private.h"

#define READING_MILLISECONDS 100
#define BUSY_LISTING_INTERVAL G_TIME_SPAN_SECOND
#define NEVER G_MAXUINT64

typedef struct {
  RwJob job;
  guint run;
  guint64 known_revision;
  guint64 listed_revision;
  gboolean listing_due;
  gint64 followed;
  RwStatistics *statistics;
  GPtrArray *messages;
  GPtrArray *errors;
  GPtrArray *trace;
} Reading;

/* While messages pour in, the lists are fetched less often than the figures. */
static void run_reading(RwJob *job) {
  Reading *reading = (Reading *)job;
  RwSession *self = RW_SESSION(job->owner);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->engine_lock);
  if (!self->engine)
    return;
  const RwEngineInterface *engine = RW_ENGINE_GET_IFACE(self->engine);
  reading->statistics = engine->read_statistics(self->engine);
  const guint64 revision = reading->statistics->revision;
  if (revision == reading->listed_revision || (!reading->listing_due && revision != reading->known_revision))
    return;
  reading->messages = engine->list_messages(self->engine, RW_LISTED_MESSAGES, &job->error);
  reading->errors = job->error ? NULL : engine->list_errors(self->engine, RW_LISTED_MESSAGES, &job->error);
  if (reading->followed && !job->error)
    reading->trace = engine->trace(self->engine, reading->followed, &job->error);
}

static void take(GPtrArray **slot, GPtrArray **rows) {
  g_clear_pointer(slot, g_ptr_array_unref);
  *slot = g_steal_pointer(rows);
}

static void accept(RwSession *self, Reading *reading) {
  const guint64 revision = reading->statistics->revision;
  if (reading->messages || reading->job.error) {
    self->listed_revision = revision;
    self->listed_at = g_get_monotonic_time();
  }
  if (!self->statistics || self->statistics->revision != revision) {
    g_clear_pointer(&self->statistics, rw_statistics_unref);
    self->statistics = g_steal_pointer(&reading->statistics);
    g_signal_emit_by_name(self, "changed");
  }
  if (reading->job.error)
    rw_document_tell(self->document, "%s", reading->job.error->message);
  if (reading->errors) {
    take(&self->messages, &reading->messages);
    take(&self->errors, &reading->errors);
    g_signal_emit_by_name(self, "listed");
  }
  if (reading->trace && reading->followed == self->followed) {
    take(&self->trace, &reading->trace);
    g_signal_emit_by_name(self, "traced");
  }
}

static void start_reading(RwSession *self);

static void on_reading_due(gpointer data) {
  RW_SESSION(data)->timer = 0;
  start_reading(data);
}

static void finish_reading(RwJob *job) {
  Reading *reading = (Reading *)job;
  RwSession *self = RW_SESSION(job->owner);
  if (reading->statistics && reading->run == self->run && self->state != RW_SESSION_STARTING)
    accept(self, reading);
  g_clear_pointer(&reading->statistics, rw_statistics_unref);
  g_clear_pointer(&reading->messages, g_ptr_array_unref);
  g_clear_pointer(&reading->errors, g_ptr_array_unref);
  g_clear_pointer(&reading->trace, g_ptr_array_unref);

  if (self->reading_wanted)
    start_reading(self);
  else if (self->state != RW_SESSION_STOPPED && !self->timer)
    self->timer = g_timeout_add_once(READING_MILLISECONDS, on_reading_due, self);
}

static void start_reading(RwSession *self) {
  if (rw_worker_is_busy(self->reads))
    return;
  const gboolean afresh = self->reading_wanted;
  self->reading_wanted = FALSE;
  rw_worker_push(self->reads,
                 RW_JOB((Reading){.job = {.run = run_reading, .finish = finish_reading},
                                  .run = self->run,
                                  .known_revision = self->statistics ? self->statistics->revision : NEVER,
                                  .listed_revision = afresh ? NEVER : self->listed_revision,
                                  .listing_due = afresh || g_get_monotonic_time() - self->listed_at >
                                                               BUSY_LISTING_INTERVAL,
                                  .followed = self->followed}));
}

void rw_session_read(RwSession *self) {
  self->reading_wanted = TRUE;
  start_reading(self);
}

void rw_session_forget_readings(RwSession *self) {
  g_clear_pointer(&self->statistics, rw_statistics_unref);
  g_clear_pointer(&self->messages, g_ptr_array_unref);
  g_clear_pointer(&self->errors, g_ptr_array_unref);
  g_clear_pointer(&self->trace, g_ptr_array_unref);
  self->followed = 0;
}

gboolean rw_session_is_settled(RwSession *self) {
  return !rw_worker_is_busy(self->commands) && !rw_worker_is_busy(self->reads) &&
         (!self->statistics || self->statistics->revision == self->listed_revision);
}

const RwStatistics *rw_session_get_statistics(RwSession *self) {
  return self->statistics;
}

const RwStatistics *rw_session_get_overlay(RwSession *self) {
  return self->overlay_hidden ? NULL : self->statistics;
}

void rw_session_show_overlay(RwSession *self, gboolean shown) {
  self->overlay_hidden = !shown;
  g_signal_emit_by_name(self, "changed");
}

const GPtrArray *rw_session_get_messages(RwSession *self) {
  return self->messages;
}

const GPtrArray *rw_session_get_errors(RwSession *self) {
  return self->errors;
}

void rw_session_follow(RwSession *self, gint64 message) {
  if (self->followed == message)
    return;
  self->followed = message;
  if (message) {
    rw_session_read(self);
  } else {
    g_clear_pointer(&self->trace, g_ptr_array_unref);
    g_signal_emit_by_name(self, "traced");
  }
}

gint64 rw_session_get_followed(RwSession *self) {
  return self->followed;
}

GPtrArray *rw_session_get_trace(RwSession *self) {
  return self->trace;
}

GHashTable *rw_session_list_lit(RwSession *self, const RwRoute *route) {
  static const RwPort ports[] = {[RW_ARRIVAL_OUT] = RW_PORT_OUT,
                                 [RW_ARRIVAL_NO_MATCH] = RW_PORT_NO_MATCH,
                                 [RW_ARRIVAL_ERROR] = RW_PORT_ERROR};
  if (!self->trace)
    return NULL;
  GHashTable *lit = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < self->trace->len; i++) {
    const RwTraceStep *step = self->trace->pdata[i];
    if (!g_str_equal(step->route, route->id))
      continue;
    g_hash_table_add(lit, g_strdup(step->component));
    if (step->parent != RW_NO_STEP && step->arrival < G_N_ELEMENTS(ports))
      g_hash_table_add(
          lit, rw_ends_to_key((RwEnds){((const RwTraceStep *)self->trace->pdata[step->parent])->component,
                                       ports[step->arrival], step->component}));
  }
  if (g_hash_table_size(lit) == 0)
    g_clear_pointer(&lit, g_hash_table_unref);
  return lit;
}
