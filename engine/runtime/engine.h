#pragma once

#include "engine/runtime/runtime.h"
#include "engine/store/history.h"

/* A running engine as the monitoring panes see it, wherever it runs. Every call may block, so the window
 * makes them on two worker threads, one for commands and one for reads, and an implementation must be
 * thread-safe. Results are owned as in the headers that define them. */
#define RW_TYPE_ENGINE (rw_engine_get_type())
G_DECLARE_INTERFACE(RwEngine, rw_engine, RW, ENGINE, GObject)

struct _RwEngineInterface {
  GTypeInterface parent;

  /* Statistics and history stay readable afterwards. */
  void (*stop)(RwEngine *engine);
  gboolean (*inject_file)(RwEngine *engine, RwAddress input, GFile *file, guint *count, GError **error);
  gboolean (*skip)(RwEngine *engine, RwAddress output, GError **error);
  RwStatistics *(*read_statistics)(RwEngine *engine);
  GPtrArray *(*list_messages)(RwEngine *engine, guint limit, GError **error);
  GPtrArray *(*list_errors)(RwEngine *engine, guint limit, GError **error); /* newest first */
  GPtrArray *(*trace)(RwEngine *engine, gint64 message, GError **error);
};
