#pragma once

#include "engine/model/project.h"

/* A private copy of a project's unsaved edits, outside the project, from which they come back after a crash.
 * These calls block. */

/* Keeps the files in which @edited differs from @saved, or removes the copy if there are none. */
gboolean rw_recovery_write(const RwProject *edited, const RwProject *saved, GError **error);

/* If there is a copy, sets both to new references: @edited to @disk with the edits, and @base to @disk with
 * those files as they were when the edits began. */
gboolean rw_recovery_read(const RwProject *disk, RwProject **edited, RwProject **base);
