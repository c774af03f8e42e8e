#include "engine/filters/items.h"

#include <glib/gi18n.h>

/* The end of the first wildcard at or after @from that stands for a number; NULL if there is none. */
static const char *find_wildcard_end(const RwPath *path, const char *from) {
  for (const char *star = from; path->many && (star = strchr(star, '*')); star++) {
    const char before = *(star > path->text ? star - 1 : star);
    if (!path->format->counts_from_zero && before == '[' && star[1] == ']')
      return star + 2;
    if (path->format->counts_from_zero && before == '/' && (!star[1] || star[1] == '/'))
      return star + 1;
  }
  return NULL;
}

static RwPath *parse_in(const RwMessage *view, const RwPath *path, GError **error) {
  g_autofree char *text = rw_message_apply_focus(view, path->text);
  return rw_path_parse(rw_message_get_format(view), text, error);
}

/* Here the item has its path as written, and its view binds the wildcards before @from. */
static RwMessage *change_within(RwItem item, const char *from, RwItemFunc change, GError **error) {
  const char *end = find_wildcard_end(item.path, from);
  if (!end) {
    g_autoptr(RwPath) bound = parse_in(item.view, item.path, error);
    item.path = bound;
    return bound ? change(&item, error) : NULL;
  }

  g_autofree char *pattern = g_strndup(item.path->text, (gsize)(end - item.path->text));
  g_autoptr(RwPath) list = rw_path_parse(item.path->format, pattern, error);
  guint count = 0;
  if (!list || !rw_message_count(item.view, list, &count, error))
    return NULL;
  RwMessage *message = rw_message_ref(item.message);
  while (message && count-- > 0) {
    g_autoptr(RwMessage) view = rw_message_with_focus(item.view, pattern, count);
    rw_message_replace(
        &message, change_within((RwItem){item.job, item.row, item.path, view, message}, end, change, error));
  }
  return message;
}

RwMessage *rw_change_items(const RwJob *job, const RwSettingRow *row, RwMessage *message, const RwPath *path,
                           RwItemFunc change, GError **error) {
  return change_within((RwItem){job, row, path, message, message}, path->text, change, error);
}

RwPath *rw_item_bind(const RwItem *item, const RwPath *path, GError **error) {
  g_autoptr(RwPath) bound = parse_in(item->view, path, error);
  if (!bound || !bound->many)
    return g_steal_pointer(&bound);
  rw_fail(error, RW_ERROR_INVALID,
          _("%s names several places for the one at %s. Start both paths with the same list"), path->text,
          item->path->text);
  return NULL;
}

gboolean rw_item_read(const RwItem *item, const RwPath *path, char **value, GError **error) {
  g_autoptr(GPtrArray) values = rw_message_get_values(item->view, path, error);
  *value = values && values->len > 0 ? g_steal_pointer(&values->pdata[0]) : NULL;
  return values != NULL;
}

static gboolean edit_gives(const RwMessage *message, RwEdit edit, const RwMessage *expected) {
  g_autoptr(RwMessage) edited = message ? rw_message_with_edit(message, &edit, NULL) : NULL;
  return edited && g_bytes_equal(rw_message_get_bytes(edited), rw_message_get_bytes(expected));
}

/* “A^B” may have been read from two parts or from one with an escape. Writing it back tells which, in any
 * format. The place is emptied first, since setting the value that it has would change nothing. */
RwEditKind rw_item_find_writing(const RwItem *item, const RwPath *path, const char *value) {
  if (!edit_gives(item->view, (RwEdit){RW_EDIT_SET_RAW, path, value}, item->view))
    return RW_EDIT_SET;
  g_autoptr(RwMessage) emptied = rw_message_with_edit(item->view, &(RwEdit){RW_EDIT_SET, path, ""}, NULL);
  return edit_gives(emptied, (RwEdit){RW_EDIT_SET, path, value}, item->view) ? RW_EDIT_SET : RW_EDIT_SET_RAW;
}

RwMessage *rw_item_edit(const RwItem *item, RwEditKind kind, const char *value, GError **error) {
  return value ? rw_message_with_edit(item->message, &(RwEdit){kind, item->path, value}, error) : NULL;
}
