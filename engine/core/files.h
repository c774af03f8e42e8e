#pragma once

#include <glib.h>

/* Writing that lasts through a power cut. Each returns FALSE with errno set. */

/* Writes all of @bytes to @fd and syncs them. */
gboolean rw_write_synced(int fd, GBytes *bytes);

/* Syncs the names in @folder, as is needed after a file is created, renamed or removed. */
gboolean rw_sync_folder(const char *folder);

/* Appends a value from a message to a file name, so that it cannot leave the folder, hide the file, or upset
 * a Windows share. */
void rw_append_name_part(GString *out, const char *value);
