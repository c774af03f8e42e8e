#include "ui/document/worker.h"

#include <gio/gio.h>

struct RwWorker {
  GObject *owner;
  GQueue jobs; /* its head is running */
};

RwWorker *rw_worker_new(GObject *owner) {
  RwWorker *worker = g_new(RwWorker, 1);
  *worker = (RwWorker){owner, G_QUEUE_INIT};
  return worker;
}

void rw_worker_free(RwWorker *worker) {
  g_free(worker);
}

static void launch(GObject *owner, RwJob *job, RwWorker *worker);

static void run(GTask *task, gpointer owner, gpointer data, GCancellable *cancellable) {
  RwJob *job = data;
  job->run(job);
  g_task_return_boolean(task, TRUE);
}

/* The task holds no reference to the owner, since its thread may be the last to drop the task. */
static void finish(GObject *unused, GAsyncResult *result, gpointer data) {
  RwWorker *worker = data;
  g_autofree RwJob *job = g_task_get_task_data(G_TASK(result));
  if (worker && g_queue_pop_head(&worker->jobs) && worker->jobs.head)
    launch(worker->owner, worker->jobs.head->data, worker);
  job->finish(job);
  g_clear_error(&job->error);
  g_object_unref(job->owner);
}

static void launch(GObject *owner, RwJob *job, RwWorker *worker) {
  job->owner = g_object_ref(owner);
  g_autoptr(GTask) task = g_task_new(NULL, NULL, finish, worker);
  g_task_set_task_data(task, job, NULL);
  g_task_run_in_thread(task, run);
}

void rw_worker_push(RwWorker *worker, RwJob *job) {
  g_queue_push_tail(&worker->jobs, job);
  if (worker->jobs.length == 1)
    launch(worker->owner, job, worker);
}

gboolean rw_worker_is_busy(const RwWorker *worker) {
  return worker->jobs.length > 0;
}

void rw_job_start(GObject *owner, RwJob *job) {
  launch(owner, job, NULL);
}
