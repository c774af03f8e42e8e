#pragma once

#include "engine/model/project.h"

#include <gio/gio.h>

/* Watches the folders of a project. Signal: “stirred”, once a burst of changes to its files is over. */
#define RW_TYPE_WATCH (rw_watch_get_type())
G_DECLARE_FINAL_TYPE(RwWatch, rw_watch, RW, WATCH, GObject)

RwWatch *rw_watch_new(void);

/* From now on it watches the folders that @project has. */
void rw_watch_follow(RwWatch *self, const RwProject *project);
