#include "engine/runtime/committer.h"

typedef struct {
  const GPtrArray *passes;
  gboolean done;
  GError *error;
} Request;

struct RwCommitter {
  RwStore *store;
  RwCommittedFunc committed;
  RwRuntime *runtime;

  GMutex lock;
  GCond finished;
  gboolean writing;
  GPtrArray *requests; /* Request, on their callers' stacks */
  GPtrArray *posted;   /* RwPass */
};

RwCommitter *rw_committer_new(RwStore *store, RwCommittedFunc committed, RwRuntime *runtime) {
  RwCommitter *committer = g_new(RwCommitter, 1);
  *committer =
      (RwCommitter){store, committed, runtime, .requests = g_ptr_array_new(), .posted = rw_pass_array_new()};
  g_mutex_init(&committer->lock);
  g_cond_init(&committer->finished);
  return committer;
}

void rw_committer_free(RwCommitter *committer) {
  g_ptr_array_unref(committer->requests);
  g_ptr_array_unref(committer->posted);
  g_mutex_clear(&committer->lock);
  g_cond_clear(&committer->finished);
  g_free(committer);
}

static gboolean write_group(const RwCommitter *committer, GPtrArray *posted, const GPtrArray *requests,
                            GError **error) {
  g_autoptr(GPtrArray) group = g_ptr_array_new();
  g_ptr_array_extend(group, posted, NULL, NULL);
  for (guint i = 0; i < requests->len; i++) {
    const Request *request = requests->pdata[i];
    if (request->passes)
      g_ptr_array_extend(group, (GPtrArray *)request->passes, NULL, NULL);
  }
  if (group->len == 0)
    return TRUE;
  if (!rw_store_commit(committer->store, group, error))
    return FALSE;
  committer->committed(committer->runtime, group);
  g_ptr_array_set_size(posted, 0);
  return TRUE;
}

/* Called with the lock, which it lets go of while it writes. */
static void lead(RwCommitter *committer) {
  g_autoptr(GPtrArray) requests = g_steal_pointer(&committer->requests);
  GPtrArray *posted = g_steal_pointer(&committer->posted);
  committer->requests = g_ptr_array_new();
  committer->posted = rw_pass_array_new();
  committer->writing = TRUE;
  g_mutex_unlock(&committer->lock);

  g_autoptr(GError) error = NULL;
  write_group(committer, posted, requests, &error);

  g_mutex_lock(&committer->lock);
  g_ptr_array_extend_and_steal(committer->posted, posted);
  gboolean others_wait = requests->len > 1 || committer->requests->len > 0;
  for (guint i = 0; i < requests->len; i++) {
    Request *request = requests->pdata[i];
    request->done = TRUE;
    request->error = error ? g_error_copy(error) : NULL;
  }
  committer->writing = FALSE;
  if (others_wait)
    g_cond_broadcast(&committer->finished);
}

gboolean rw_committer_commit(RwCommitter *committer, const GPtrArray *passes, GError **error) {
  Request request = {passes, FALSE, NULL};
  g_mutex_lock(&committer->lock);
  g_ptr_array_add(committer->requests, &request);
  while (!request.done) {
    if (committer->writing)
      g_cond_wait(&committer->finished, &committer->lock);
    else
      lead(committer);
  }
  g_mutex_unlock(&committer->lock);
  if (request.error)
    g_propagate_error(error, request.error);
  return !request.error;
}

guint rw_committer_post(RwCommitter *committer, RwPass *pass) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&committer->lock);
  g_ptr_array_add(committer->posted, pass);
  return committer->posted->len;
}
