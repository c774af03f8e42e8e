#include "engine/formats/cursor.h"

#include "engine/core/limits.h"

#include <glib/gi18n.h>

gboolean rw_cursor_take(const char **cursor, char character) {
  const gboolean found = **cursor == character;
  *cursor += found;
  return found;
}

const char *rw_cursor_take_number(const char **cursor, guint *number) {
  if (!g_ascii_isdigit(**cursor))
    return _("a number is missing");
  for (*number = 0; g_ascii_isdigit(**cursor); (*cursor)++) {
    *number = *number * 10 + (guint)g_ascii_digit_value(**cursor);
    if (*number > RW_MAX_PATH_INDEX)
      return _("a number is above a million");
  }
  return *number == 0 ? _("positions count from 1") : NULL;
}

const char *rw_cursor_take_index(const char **cursor, guint *number) {
  if (!rw_cursor_take(cursor, '['))
    return NULL;
  *number = RW_EVERY;
  const char *flaw = rw_cursor_take(cursor, '*') ? NULL : rw_cursor_take_number(cursor, number);
  return flaw || rw_cursor_take(cursor, ']') ? flaw : _("a “]” is missing");
}
