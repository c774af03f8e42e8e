#include "engine/core/files.h"

#include "engine/core/span.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

gboolean rw_write_synced(int fd, GBytes *bytes) {
  for (RwSpan rest = rw_span_of_bytes(bytes); rest.size > 0;) {
    const gssize written = write(fd, rest.data, rest.size);
    if (written < 0 && errno != EINTR)
      return FALSE;
    rest = rw_span_skip(rest, (gsize)MAX(written, 0));
  }
  return fsync(fd) == 0;
}

gboolean rw_sync_folder(const char *folder) {
  const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (fd < 0)
    return FALSE;
  /* Some network file systems cannot sync a folder, and need not. */
  const gboolean ok = fsync(fd) == 0 || errno == EINVAL;
  close(fd);
  return ok;
}

void rw_append_name_part(GString *out, const char *value) {
  for (; *value; value++) {
    const gboolean is_unsafe =
        (guchar)*value < ' ' || strchr("/\\:*?\"<>|", *value) || (out->len == 0 && strchr(".-", *value));
    g_string_append_c(out, is_unsafe ? (char)'_' : *value);
  }
}
