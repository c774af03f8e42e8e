#pragma once

#include <glib.h>

/* Search and replace in time that is linear in the text, which GRegex is not: it checks the rest of the text
 * for UTF-8 again at each match. Immutable, and safe to share between threads. */
typedef struct RwPattern RwPattern;

RwPattern *rw_pattern_new(const char *find, gboolean is_regex, gboolean ignores_case, GError **error);
void rw_pattern_free(RwPattern *pattern);

/* Newly allocated. For a regular expression, @with may hold \0 to \9 and escapes such as \\ and \r. */
char *rw_pattern_replace(const RwPattern *pattern, const char *text, const char *with, GError **error);
