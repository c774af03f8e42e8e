#pragma once

#include "engine/store/store.h"

/* Group commit. There is no timer and no thread: whoever needs a commit while none is under way writes all
 * that has gathered, and the rest wait and share the next. A lone sender thus pays for one sync and no
 * hand-over. Thread-safe. */
typedef struct RwCommitter RwCommitter;

typedef struct RwRuntime RwRuntime;

/* Called once for each commit, in order, before any of its callers returns. */
typedef void (*RwCommittedFunc)(RwRuntime *runtime, const GPtrArray *passes);

RwCommitter *rw_committer_new(RwStore *store, RwCommittedFunc committed, RwRuntime *runtime);
void rw_committer_free(RwCommitter *committer);

/* Returns when @passes (RwPass; borrowed; may be NULL), and all that was posted before, are on disk. */
gboolean rw_committer_commit(RwCommitter *committer, const GPtrArray *passes, GError **error);

/* Takes @pass, to go with the next commit that succeeds. Returns how many are now held for it. */
guint rw_committer_post(RwCommitter *committer, RwPass *pass);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwCommitter, rw_committer_free)
