#pragma once

#include <glib.h>

/* The pieces that field paths are made of. Each function moves @cursor past what it takes. */

/* The number that stands for a wildcard. */
#define RW_EVERY G_MAXUINT

gboolean rw_cursor_take(const char **cursor, char character);

/* These return a static sentence on what is wrong, or NULL. */

const char *rw_cursor_take_number(const char **cursor, guint *number);

/* Takes [2] or [*], and leaves @number alone if neither is there. */
const char *rw_cursor_take_index(const char **cursor, guint *number);
