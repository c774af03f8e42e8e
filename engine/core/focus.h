#pragma once

#include <glib.h>

/* What the starts of paths stand for within loops and submaps: each start and then its meaning, outermost
 * first and NULL-terminated. NULL is the focus in which every path means itself. */

/* A new focus in which @start means what @meaning does in @focus. */
GStrv rw_focus_extend(const char *const *focus, const char *start, const char *meaning);

/* @path with the innermost start that it has replaced. Newly allocated. */
char *rw_focus_apply(const char *const *focus, const char *path);

/* Whether @path is @start, or goes on from it to a part. */
gboolean rw_path_starts_with(const char *path, const char *start);

/* The length of @path up to the end of its first wildcard after @offset; 0 if there is none. */
gsize rw_path_find_list(const char *path, gsize offset);
