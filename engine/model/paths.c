/* What a file's path within the project says about it. */

#include "engine/model/project.h"

RwFileKind rw_file_kind_of(const char *path) {
  if (g_str_equal(path, RW_MANIFEST_PATH))
    return RW_FILE_MANIFEST;
  if (g_str_has_suffix(path, "/" RW_FOLDER_MARKER))
    return RW_FILE_FOLDER;
  g_autofree char *name = g_ascii_strdown(path, -1);
  if (g_str_has_suffix(name, RW_ROUTE_SUFFIX))
    return RW_FILE_ROUTE;
  if (g_str_has_suffix(name, RW_POINT_SUFFIX))
    return RW_FILE_POINT;
  return g_str_has_suffix(name, ".js") ? RW_FILE_SCRIPT : RW_FILE_OTHER;
}

const char *rw_file_kind_get_root(RwFileKind kind) {
  return kind == RW_FILE_MANIFEST ? "project"
         : kind == RW_FILE_ROUTE  ? "route"
         : kind == RW_FILE_POINT  ? "point"
                                  : NULL;
}

static char *cut_at(const char *path, const char *slash) {
  return g_strndup(path, slash ? (gsize)(slash - path) : 0);
}

char *rw_path_get_folder(const char *path) {
  return cut_at(path, strrchr(path, '/'));
}

char *rw_path_get_locker(const char *path) {
  return cut_at(path, strchr(path, '/'));
}

gboolean rw_path_is_within(const char *path, const char *folder) {
  const gsize size = strlen(folder);
  return size == 0 || (g_str_has_prefix(path, folder) && (path[size] == '/' || path[size] == '\0'));
}

gboolean rw_path_is_loadable(const char *path) {
  const RwFileKind kind = rw_file_kind_of(path);
  if (kind == RW_FILE_OTHER || rw_path_is_within(path, RW_SAMPLES_FOLDER))
    return FALSE;
  g_auto(GStrv) names = g_strsplit(path, "/", -1);
  for (char **name = names; *name; name++) {
    const gboolean is_marker = !name[1] && kind == RW_FILE_FOLDER;
    if (!**name || (**name == '.' && !is_marker))
      return FALSE;
  }
  return g_strv_length(names) <= RW_MAX_FOLDER_DEPTH + 1;
}

gboolean rw_path_is_library(const char *path) {
  const char *slash = strchr(path, '/');
  return rw_file_kind_of(path) == RW_FILE_SCRIPT && slash &&
         (rw_path_is_within(path, RW_LIBRARY_FOLDER) || rw_path_is_within(slash + 1, RW_LIBRARY_FOLDER));
}
