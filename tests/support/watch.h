#pragma once

/* What happens in a folder, from inotify. */

#include <glib.h>
#include <sys/inotify.h>

/* A descriptor that gathers the events in @mask until the test ends. */
int rw_watch_start(const char *folder, guint32 mask);

/* Waits for events, and returns a new array with the mask (guint32) of each, oldest first. IN_ISDIR marks
 * those of folders. */
GArray *rw_watch_read(int watch);
