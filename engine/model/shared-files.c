/* Files that go by a name, and that any route of their locker can use: libraries, tables and formats. */

#include "engine/model/project.h"

const char *rw_file_kind_get_folder(RwFileKind kind) {
  return kind == RW_FILE_SCRIPT   ? RW_LIBRARY_FOLDER
         : kind == RW_FILE_TABLE  ? "tables"
         : kind == RW_FILE_FORMAT ? "formats"
                                  : NULL;
}

const char *rw_file_kind_get_suffix(RwFileKind kind) {
  return kind == RW_FILE_SCRIPT   ? ".js"
         : kind == RW_FILE_TABLE  ? ".csv"
         : kind == RW_FILE_FORMAT ? RW_FORMAT_SUFFIX
                                  : NULL;
}

gboolean rw_path_is_in_shared_folder(const char *path, RwFileKind kind) {
  const char *slash = strchr(path, '/');
  const char *folder = rw_file_kind_get_folder(kind);
  return folder && slash && (rw_path_is_within(path, folder) || rw_path_is_within(slash + 1, folder));
}

gboolean rw_folder_is_locker(const char *folder) {
  for (RwFileKind kind = RW_FILE_SCRIPT; kind <= RW_FILE_FORMAT; kind++)
    if (g_strcmp0(folder, rw_file_kind_get_folder(kind)) == 0)
      return FALSE;
  return TRUE;
}

/* Spreadsheets also write .CSV. */
static const RwFile *find_in(const RwProject *project, const char *locker, RwFileKind kind,
                             const char *name) {
  g_autofree char *stem = g_build_filename(locker, rw_file_kind_get_folder(kind), name, NULL);
  g_autofree char *upper = g_ascii_strup(rw_file_kind_get_suffix(kind), -1);
  const char *const suffixes[] = {rw_file_kind_get_suffix(kind), upper, ""};
  for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++) {
    g_autofree char *path = g_strconcat(stem, suffixes[i], NULL);
    const RwFile *file = rw_project_find_file(project, path);
    if (file && file->kind == kind)
      return file;
  }
  return NULL;
}

const RwFile *rw_project_find_shared(const RwProject *project, const char *from, RwFileKind kind,
                                     const char *name) {
  g_autofree char *locker = rw_path_get_locker(from);
  const RwFile *file = find_in(project, locker, kind, name);
  return file ? file : find_in(project, "", kind, name);
}

const RwFile *rw_project_find_library(const RwProject *project, const char *script, const char *name) {
  return rw_project_find_shared(project, script, RW_FILE_SCRIPT, name);
}

GPtrArray *rw_project_list_shared(const RwProject *project, const char *from, RwFileKind kind) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  const GPtrArray *files = rw_project_get_files(project);
  for (guint i = 0; i < files->len; i++) {
    const RwFile *file = files->pdata[i];
    if (file->kind != kind || !rw_path_is_in_shared_folder(file->path, kind))
      continue;
    const char *inside = rw_path_is_within(file->path, rw_file_kind_get_folder(kind))
                             ? file->path
                             : strchr(file->path, '/') + 1;
    inside += strlen(rw_file_kind_get_folder(kind)) + 1;
    g_autofree char *name = g_strndup(inside, strlen(inside) - strlen(rw_file_kind_get_suffix(kind)));
    if (g_utf8_validate(name, -1, NULL) && rw_project_find_shared(project, from, kind, name) == file)
      g_ptr_array_add(names, g_steal_pointer(&name));
  }
  return names;
}

static GBytes *read_neighbour(const RwNeighbours *base, const char *name) {
  const RwProjectNeighbours *neighbours = (const RwProjectNeighbours *)base;
  g_autofree char *path = rw_path_resolve(neighbours->path, name);
  const RwFile *file = rw_project_find_file(neighbours->project, path);
  return file && file->bytes ? g_bytes_ref(file->bytes) : NULL;
}

RwProjectNeighbours rw_project_get_neighbours(const RwProject *project, const char *path) {
  return (RwProjectNeighbours){{read_neighbour}, project, path};
}
