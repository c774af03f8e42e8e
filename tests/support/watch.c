#include "tests/support/watch.h"

#include <unistd.h>

static void stop(gpointer watch) {
  close(GPOINTER_TO_INT(watch));
}

int rw_watch_start(const char *folder, guint32 mask) {
  const int watch = inotify_init1(IN_CLOEXEC);
  g_assert_no_errno(inotify_add_watch(watch, folder, mask));
  g_test_queue_destroy(stop, GINT_TO_POINTER(watch));
  return watch;
}

GArray *rw_watch_read(int watch) {
  GArray *masks = g_array_new(FALSE, FALSE, sizeof(guint32));
  _Alignas(struct inotify_event) char events[4096];
  const gssize size = read(watch, events, sizeof events);
  for (gssize at = 0; at < size;) {
    const struct inotify_event *event = (const struct inotify_event *)(events + at);
    g_array_append_val(masks, event->mask);
    at += (gssize)(sizeof *event + event->len);
  }
  return masks;
}
