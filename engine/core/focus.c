#include "engine/core/focus.h"

#include <string.h>

gboolean rw_path_starts_with(const char *path, const char *start) {
  return g_str_has_prefix(path, start) && strchr("-./[", path[strlen(start)]);
}

gsize rw_path_find_list(const char *path, gsize offset) {
  for (const char *at = strchr(path + offset, '*'); at; at = strchr(at + 1, '*'))
    if (at > path && (at[-1] == '[' ? at[1] == ']' : at[-1] == '/' && (at[1] == '/' || !at[1])))
      return (gsize)(at - path) + 1 + (at[1] == ']');
  return 0;
}

char *rw_focus_apply(const char *const *focus, const char *path) {
  for (guint i = focus ? g_strv_length((char **)focus) : 0; i > 0; i -= 2)
    if (rw_path_starts_with(path, focus[i - 2]))
      return g_strconcat(focus[i - 1], path + strlen(focus[i - 2]), NULL);
  return g_strdup(path);
}

GStrv rw_focus_extend(const char *const *focus, const char *start, const char *meaning) {
  const guint count = focus ? g_strv_length((char **)focus) : 0;
  GStrv longer = g_renew(char *, g_strdupv((char **)focus), count + 3);
  longer[count] = g_strdup(start);
  longer[count + 1] = rw_focus_apply(focus, meaning);
  longer[count + 2] = NULL;
  return longer;
}
