#pragma once

#include "engine/runtime/committer.h"
#include "engine/runtime/monitor.h"

/* What the feeds and outboxes of one run share. */
typedef struct {
  RwClock *clock;
  RwStore *store;
  RwCommitter *committer;
  RwMonitor *monitor;
} RwServices;
