#include "engine/filters/archive.h"

#include "engine/core/charset.h"
#include "engine/core/error.h"
#include "engine/core/limits.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>
#include <locale.h>

#define BLOCK_SIZE ((gsize)64 * 1024)

/* libarchive converts names by way of the thread's locale. Returns the one to go back to. */
static locale_t enter_utf8(void) {
  static locale_t utf8;
  static gsize made;
  if (g_once_init_enter(&made)) {
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    g_once_init_leave(&made, 1);
  }
  return uselocale(utf8);
}

static gboolean fail(struct archive *archive, const char *format, GError **error) {
  const char *reason = archive_error_string(archive);
  g_autofree char *text = g_utf8_make_valid(reason ? reason : _("it is damaged"), -1);
  return rw_fail(error, RW_ERROR_INVALID, format, text);
}

static la_ssize_t gather(struct archive *archive, void *out, const void *data, size_t size) {
  g_string_append_len(out, data, (gssize)size);
  return (la_ssize_t)size;
}

GBytes *rw_zip_write(const char *name, GBytes *content, gint64 time, GError **error) {
  locale_t before = enter_utf8();
  const RwSpan data = rw_span_of_bytes(content);
  struct archive_entry *entry = archive_entry_new();
  archive_entry_set_pathname(entry, name);
  archive_entry_set_mode(entry, AE_IFREG | 0644);
  archive_entry_set_size(entry, (la_int64_t)data.size);
  archive_entry_set_mtime(entry, time / G_USEC_PER_SEC, 0);

  g_autoptr(GString) out = g_string_new(NULL);
  struct archive *archive = archive_write_new();
  archive_write_set_format_zip(archive);
  archive_write_set_bytes_per_block(archive, 0);
  const gboolean ok = (archive_write_open(archive, out, NULL, gather, NULL) == ARCHIVE_OK &&
                       archive_write_header(archive, entry) == ARCHIVE_OK &&
                       archive_write_data(archive, data.data, data.size) == (la_ssize_t)data.size &&
                       archive_write_close(archive) == ARCHIVE_OK) ||
                      fail(archive, _("The zip archive cannot be written: %s"), error);
  archive_write_free(archive);
  archive_entry_free(entry);
  uselocale(before);
  return ok ? g_string_free_to_bytes(g_steal_pointer(&out)) : NULL;
}

static gboolean fail_reading(struct archive *archive, GError **error) {
  return fail(archive, _("The message cannot be read as a zip archive: %s"), error);
}

/* The size that an entry declares refuses most bombs at once, and the count of what comes out the rest. */
static GBytes *read_content(struct archive *archive, struct archive_entry *entry, gsize *room,
                            GError **error) {
  g_autoptr(GString) out = g_string_new(NULL);
  g_autofree char *block = g_malloc(BLOCK_SIZE);
  while ((guint64)archive_entry_size(entry) <= *room && out->len <= *room) {
    const la_ssize_t size = archive_read_data(archive, block, BLOCK_SIZE);
    if (size < 0) {
      fail_reading(archive, error);
      return NULL;
    }
    if (size == 0) {
      *room -= out->len;
      return g_string_free_to_bytes(g_steal_pointer(&out));
    }
    g_string_append_len(out, block, size);
  }
  rw_fail(error, RW_ERROR_INVALID, _("The archive unpacks to more than the limit of %zu MB"),
          RW_MAX_MESSAGE_SIZE / RW_MEBIBYTE);
  return NULL;
}

/* The standard has a name that is not UTF-8 in code page 437. */
static char *read_name(struct archive_entry *entry) {
  const char *name = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "";
  return g_utf8_validate(name, -1, NULL) ? g_strdup(name)
                                         : rw_charset_decode(rw_span_of_string(name), "CP437");
}

static gboolean read_entries(struct archive *archive, const char *pattern, RwZipEntryFunc take,
                             gconstpointer data, GError **error) {
  g_autofree char *folded_pattern = g_utf8_casefold(pattern, -1);
  gsize room = RW_MAX_MESSAGE_SIZE;
  struct archive_entry *entry = NULL;
  for (int status; (status = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF;) {
    g_autofree char *name = status == ARCHIVE_OK ? read_name(entry) : NULL;
    if (!name)
      return fail_reading(archive, error);
    g_autofree char *folded = g_utf8_casefold(name, -1);
    if (archive_entry_filetype(entry) != AE_IFREG || !g_pattern_match_simple(folded_pattern, folded))
      continue;
    g_autoptr(GBytes) content = read_content(archive, entry, &room, error);
    if (!content || !take(data, name, content, error))
      return FALSE;
  }
  return TRUE;
}

gboolean rw_zip_read(GBytes *zip, const char *pattern, RwZipEntryFunc take, gconstpointer data,
                     GError **error) {
  locale_t before = enter_utf8();
  const RwSpan span = rw_span_of_bytes(zip);
  struct archive *archive = archive_read_new();
  /* This reader starts from the directory at the end, so an archive that is cut short is refused. */
  archive_read_support_format_zip_seekable(archive);
  const gboolean ok = archive_read_open_memory(archive, span.data, span.size) == ARCHIVE_OK
                          ? read_entries(archive, pattern, take, data, error)
                          : fail_reading(archive, error);
  archive_read_free(archive);
  uselocale(before);
  return ok;
}
