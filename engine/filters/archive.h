#pragma once

/* Zip archives in memory. Names are UTF-8, whatever the process's locale. */

#include <glib.h>

/* New bytes: an archive with one entry. @time is in microseconds since 1970. */
GBytes *rw_zip_write(const char *name, GBytes *content, gint64 time, GError **error);

/* Both arguments are borrowed. */
typedef gboolean (*RwZipEntryFunc)(gconstpointer data, const char *name, GBytes *content, GError **error);

/* Gives @take each file whose name matches the glob @pattern. Together they may be as large as a message. */
gboolean rw_zip_read(GBytes *zip, const char *pattern, RwZipEntryFunc take, gconstpointer data,
                     GError **error);
