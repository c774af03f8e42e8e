/* Starting, stopping and feeding the engine. */

#include "engine/analysis/behaviour.h"
#include "engine/core/limits.h"
#include "engine/model/disk.h"
#include "engine/model/secrets.h"
#include "engine/runtime/local-engine.h"
#include "engine/testing/stand-ins.h"
#include "ui/document/session-private.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(RwSession, rw_session, G_TYPE_OBJECT)

static void finalize(GObject *object) {
  RwSession *self = RW_SESSION(object);
  g_clear_handle_id(&self->timer, g_source_remove);
  rw_session_forget_readings(self);
  g_clear_object(&self->engine);
  g_clear_pointer(&self->project, rw_project_unref);
  g_object_unref(self->document);
  g_free(self->environment);
  g_free(self->failure);
  rw_worker_free(self->commands);
  rw_worker_free(self->reads);
  g_mutex_clear(&self->engine_lock);
  G_OBJECT_CLASS(rw_session_parent_class)->finalize(object);
}

static void rw_session_class_init(RwSessionClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  rw_add_signal(class, "changed");
  rw_add_signal(class, "listed");
  rw_add_signal(class, "traced");
}

static void rw_session_init(RwSession *self) {
  self->commands = rw_worker_new(G_OBJECT(self));
  self->reads = rw_worker_new(G_OBJECT(self));
  g_mutex_init(&self->engine_lock);
}

static void forget_failure(RwSession *self) {
  if (rw_set_text(&self->failure, NULL))
    g_signal_emit_by_name(self, "changed");
}

RwSession *rw_session_new(RwDocument *document) {
  RwSession *self = g_object_new(RW_TYPE_SESSION, NULL);
  self->document = g_object_ref(document);
  rw_connect(document, "changed", forget_failure, self);
  return self;
}

RwDocument *rw_session_get_document(RwSession *self) {
  return self->document;
}

RwSessionState rw_session_get_state(RwSession *self) {
  return self->state;
}

gboolean rw_session_is_live(RwSession *self) {
  return self->live;
}

const char *rw_session_get_failure(RwSession *self) {
  return self->failure;
}

gboolean rw_session_is_on(RwSession *self) {
  return self->state == RW_SESSION_STARTING || self->state == RW_SESSION_RUNNING;
}

gboolean rw_session_is_stale(RwSession *self) {
  return rw_session_is_on(self) &&
         (g_strcmp0(self->environment, rw_document_get_environment(self->document)) != 0 ||
          !rw_projects_behave_alike(self->project, rw_document_get_project(self->document)));
}

static void begin_change(RwSession *self, RwSessionState state, RwJob *job) {
  self->state = state;
  self->changes_under_way++;
  rw_worker_push(self->commands, job);
  g_signal_emit_by_name(self, "changed");
}

static void end_change(RwSession *self, RwSessionState state) {
  if (--self->changes_under_way == 0)
    self->state = state;
  rw_session_read(self);
  g_signal_emit_by_name(self, "changed");
}

typedef struct {
  RwJob job;
  RwProject *project;
  char *environment;
  gboolean live;
} Start;

static void swap_engine(RwSession *self, RwEngine *engine) {
  g_mutex_lock(&self->engine_lock);
  g_autoptr(RwEngine) old = self->engine;
  self->engine = engine;
  g_mutex_unlock(&self->engine_lock);
}

/* Stand-ins get a store in memory, so that nothing they were given can later go out for real. */
static void run_start(RwJob *job) {
  const Start *start = (const Start *)job;
  RwSession *self = RW_SESSION(job->owner);
  swap_engine(self, NULL);
  g_autoptr(GHashTable) variables =
      rw_manifest_resolve_variables(rw_project_get_manifest(start->project), start->environment, &job->error);
  if (!variables ||
      (start->live && !rw_secrets_reveal(start->project, start->environment, variables, &job->error)))
    return;
  g_autofree char *store =
      start->live ? rw_default_store_folder(start->project, "designer", start->environment) : NULL;
  g_autoptr(GPtrArray) problems = rw_problems_new();
  const RwLaunch launch = {start->project,
                           variables,
                           start->live ? rw_endpoints_get_live() : rw_endpoints_get_stand_ins(),
                           store,
                           {RW_KEEP_EVERY_STEP, start->live ? RW_DEFAULT_STORE_CAP : RW_MEMORY_STORE_CAP}};
  swap_engine(self, rw_local_engine_start(&launch, problems, &job->error));
}

static void finish_start(RwJob *job) {
  RwSession *self = RW_SESSION(job->owner);
  rw_project_unref(((Start *)job)->project);
  g_free(((Start *)job)->environment);
  rw_set_text(&self->failure, job->error ? job->error->message : NULL);
  self->run++;
  rw_session_forget_readings(self);
  end_change(self, job->error ? RW_SESSION_STOPPED : RW_SESSION_RUNNING);
  g_signal_emit_by_name(self, "listed");
  g_signal_emit_by_name(self, "traced");
}

void rw_session_start(RwSession *self, gboolean live) {
  g_clear_pointer(&self->project, rw_project_unref);
  g_clear_pointer(&self->failure, g_free);
  self->project = rw_project_ref(rw_document_get_project(self->document));
  self->live = live;
  rw_set_text(&self->environment, rw_document_get_environment(self->document));
  begin_change(self, RW_SESSION_STARTING,
               RW_JOB((Start){{.run = run_start, .finish = finish_start},
                              rw_project_ref(self->project),
                              g_strdup(self->environment),
                              live}));
}

static void run_stop(RwJob *job) {
  RwEngine *engine = RW_SESSION(job->owner)->engine;
  if (engine)
    RW_ENGINE_GET_IFACE(engine)->stop(engine);
}

static void finish_stop(RwJob *job) {
  end_change(RW_SESSION(job->owner), RW_SESSION_STOPPED);
}

void rw_session_stop(RwSession *self) {
  if (rw_session_is_on(self))
    begin_change(self, RW_SESSION_STOPPING, RW_JOB((RwJob){.run = run_stop, .finish = finish_stop}));
}

typedef struct {
  RwJob job;
  RwProject *project;
  const RwRoute *route; /* these two are borrowed from the project */
  const RwComponent *input;
  GPtrArray *files;
  gboolean ran;
  guint count;
} Send;

/* A file that cannot be read does not keep the others back. */
static void run_send(RwJob *job) {
  Send *send = (Send *)job;
  RwEngine *engine = RW_SESSION(job->owner)->engine;
  send->ran = engine != NULL;
  if (!send->files)
    send->files = rw_project_list_samples(send->project, send->route);
  for (guint i = 0; engine && i < send->files->len; i++)
    RW_ENGINE_GET_IFACE(engine)->inject_file(engine, (RwAddress){send->route->id, send->input->id},
                                             send->files->pdata[i], &send->count,
                                             job->error ? NULL : &job->error);
}

static void finish_send(RwJob *job) {
  const Send *send = (const Send *)job;
  RwSession *self = RW_SESSION(job->owner);
  if (job->error)
    rw_document_tell(self->document, "%s", job->error->message);
  else if (send->files->len == 0)
    rw_document_tell(
        self->document,
        _("There are no samples. Put files in the project’s “samples” folder, or drop one on an input"));
  else if (send->ran)
    rw_document_tell(self->document,
                     ngettext("Sent %u message to “%s”", "Sent %u messages to “%s”", send->count),
                     send->count, send->input->name);
  g_ptr_array_unref(send->files);
  rw_project_unref(send->project);
  rw_session_read(self);
}

void rw_session_send(RwSession *self, const RwRoute *route, const RwComponent *input, GPtrArray *files) {
  if (!rw_session_is_on(self) || (!self->live && rw_session_is_stale(self)))
    rw_session_start(self, FALSE);
  rw_worker_push(self->commands, RW_JOB((Send){{.run = run_send, .finish = finish_send},
                                               rw_project_ref(rw_document_get_project(self->document)),
                                               route,
                                               input,
                                               files ? g_ptr_array_ref(files) : NULL,
                                               FALSE,
                                               0}));
}

typedef struct {
  RwJob job;
  char *route;
  char *output;
} Skip;

static void run_skip(RwJob *job) {
  const Skip *skip = (const Skip *)job;
  RwEngine *engine = RW_SESSION(job->owner)->engine;
  if (engine)
    RW_ENGINE_GET_IFACE(engine)->skip(engine, (RwAddress){skip->route, skip->output}, &job->error);
}

static void finish_skip(RwJob *job) {
  RwSession *self = RW_SESSION(job->owner);
  rw_document_tell(self->document, "%s",
                   job->error ? job->error->message : _("The message is in the Error Queue"));
  g_free(((Skip *)job)->route);
  g_free(((Skip *)job)->output);
  rw_session_read(self);
}

void rw_session_skip(RwSession *self, RwAddress output) {
  rw_worker_push(self->commands, RW_JOB((Skip){{.run = run_skip, .finish = finish_skip},
                                               g_strdup(output.route),
                                               g_strdup(output.component)}));
}
