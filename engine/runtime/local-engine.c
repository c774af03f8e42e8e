#include "engine/runtime/local-engine.h"

#include "engine/model/disk.h"

struct _RwLocalEngine {
  GObject parent;
  RwClock *clock;
  RwStore *store;
  RwRuntime *runtime;
};

static void engine_init(RwEngineInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE(RwLocalEngine, rw_local_engine, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(RW_TYPE_ENGINE, engine_init))

static void stop(RwEngine *engine) {
  rw_runtime_stop(RW_LOCAL_ENGINE(engine)->runtime);
}

static gboolean inject_file(RwEngine *engine, RwAddress input, GFile *file, guint *count, GError **error) {
  return rw_runtime_inject_file(RW_LOCAL_ENGINE(engine)->runtime, input, file, count, error);
}

static gboolean skip(RwEngine *engine, RwAddress output, GError **error) {
  return rw_runtime_skip(RW_LOCAL_ENGINE(engine)->runtime, output, error);
}

static RwStatistics *read_statistics(RwEngine *engine) {
  return rw_runtime_read_statistics(RW_LOCAL_ENGINE(engine)->runtime);
}

static GPtrArray *list_messages(RwEngine *engine, guint limit, GError **error) {
  return rw_history_list_messages(RW_LOCAL_ENGINE(engine)->store, limit, error);
}

static GPtrArray *list_errors(RwEngine *engine, guint limit, GError **error) {
  return rw_history_list_errors(RW_LOCAL_ENGINE(engine)->store, RW_NEWEST_FIRST, 0, limit, error);
}

static GPtrArray *trace(RwEngine *engine, gint64 message, GError **error) {
  return rw_history_trace(RW_LOCAL_ENGINE(engine)->store, message, error);
}

static void engine_init(RwEngineInterface *interface) {
  interface->stop = stop;
  interface->inject_file = inject_file;
  interface->skip = skip;
  interface->read_statistics = read_statistics;
  interface->list_messages = list_messages;
  interface->list_errors = list_errors;
  interface->trace = trace;
}

static void finalize(GObject *object) {
  RwLocalEngine *self = RW_LOCAL_ENGINE(object);
  g_clear_pointer(&self->runtime, rw_runtime_free);
  g_clear_pointer(&self->store, rw_store_close);
  rw_clock_free(self->clock);
  G_OBJECT_CLASS(rw_local_engine_parent_class)->finalize(object);
}

static void rw_local_engine_class_init(RwLocalEngineClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
}

static void rw_local_engine_init(RwLocalEngine *self) {
  self->clock = rw_clock_new_system();
}

static void report_first_error(const GPtrArray *problems, GError **error) {
  for (guint i = 0; i < problems->len; i++) {
    const RwProblem *problem = problems->pdata[i];
    if (problem->severity == RW_SEVERITY_ERROR) {
      rw_fail(error, RW_ERROR_INVALID, "%s:%u: %s", problem->place.file, problem->place.line, problem->text);
      return;
    }
  }
}

RwEngine *rw_local_engine_start(const RwLaunch *launch, GPtrArray *problems, GError **error) {
  g_autoptr(RwPlan) plan = rw_plan_new(launch->project, launch->variables, launch->endpoints, problems);
  if (!plan) {
    report_first_error(problems, error);
    return NULL;
  }
  g_autoptr(RwLocalEngine) self = g_object_new(RW_TYPE_LOCAL_ENGINE, NULL);
  self->store = rw_store_open(launch->store_folder, &launch->store, error);
  if (self->store)
    self->runtime = rw_runtime_start(g_steal_pointer(&plan), self->clock, self->store, error);
  return self->runtime ? RW_ENGINE(g_steal_pointer(&self)) : NULL;
}

char *rw_default_store_folder(const RwProject *project, const char *host, const char *environment) {
  g_autofree char *state = rw_project_get_state_folder(project);
  g_autofree char *name = g_strjoin("-", host, environment, NULL);
  return g_build_filename(state, name, NULL);
}
