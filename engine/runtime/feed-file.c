/* Takes a whole file in through a feed. */

#include "engine/formats/reader.h"
#include "engine/runtime/component.h"

#include <glib/gi18n.h>

static gboolean commit(RwFeed *feed, RwFileProgress *progress, guint64 count, GError **error) {
  if (progress->identity && count > progress->taken) {
    g_autofree char *position = g_strdup_printf("%" G_GUINT64_FORMAT " %s", count, progress->identity);
    rw_feed_set_position(feed, position);
  }
  if (!rw_feed_commit(feed, error))
    return FALSE;
  progress->taken = MAX(progress->taken, count);
  return TRUE;
}

/* What is wrong with the content stays wrong, and must not hold up other files. */
static gboolean fail_reading(const GError *flaw, GError **error) {
  const gboolean is_content = flaw->domain == RW_ERROR ||
                              g_error_matches(flaw, G_IO_ERROR, G_IO_ERROR_INVALID_DATA) ||
                              g_error_matches(flaw, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT);
  return rw_fail(error, is_content ? RW_ERROR_INVALID : RW_ERROR_TECHNICAL, "%s", flaw->message);
}

gboolean rw_feed_take_file(RwFeed *feed, GFile *file, RwFileProgress *progress, GError **error) {
  g_autoptr(GError) flaw = NULL;
  g_autoptr(RwReader) reader =
      rw_reader_open(file, rw_feed_get_format(feed), rw_feed_get_encoding(feed), &flaw);
  if (!reader)
    return fail_reading(flaw, error);
  g_autofree char *base = g_file_get_basename(file);
  g_autofree char *name = g_filename_display_name(base);
  guint64 count = 0;

  for (RwRead read; rw_reader_next(reader, &read, &flaw) && read.kind != RW_READ_END;) {
    count += read.message != NULL;
    if (count < progress->taken + (read.message != NULL))
      continue;
    g_autofree char *source = g_strdup_printf("%s:%u", name, read.line);
    if (read.warning)
      rw_feed_warn(feed, _("A file has a flaw at line %u: %s"), read.line, read.warning);
    if (read.message)
      rw_feed_receive(feed, read.message, source, NULL);
    if (!rw_feed_is_full(feed))
      continue;
    if (!commit(feed, progress, count, error))
      return FALSE;
    if (rw_feed_is_stopping(feed))
      return rw_fail(error, RW_ERROR_TECHNICAL, _("The engine is stopping"));
  }

  return commit(feed, progress, count, error) && (!flaw || fail_reading(flaw, error));
}

gboolean rw_feed_load_file_progress(RwFeed *feed, RwFileProgress *progress, GError **error) {
  g_autofree char *position = NULL;
  if (!rw_feed_load_position(feed, &position, error))
    return FALSE;
  char *rest = NULL;
  progress->taken = position ? g_ascii_strtoull(position, &rest, 10) : 0;
  progress->identity = rest && *rest ? g_strdup(rest + 1) : NULL;
  return TRUE;
}
