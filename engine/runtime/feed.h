#pragma once

/* The runtime's side of a feed; the input's side is in engine/runtime/component.h. */

#include "engine/runtime/services.h"

/* Borrows both. */
RwFeed *rw_feed_new(const RwNode *node, const RwServices *services);

/* Makes the node's input listen. Nothing is taken in until rw_feed_run() gives it a thread. */
gboolean rw_feed_listen(RwFeed *feed, GError **error);
void rw_feed_run(RwFeed *feed);

/* Lets the thread commit and answer what it has, and ends it. */
void rw_feed_free(RwFeed *feed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwFeed, rw_feed_free)
