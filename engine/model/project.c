#include "engine/model/project.h"

#include <glib/gi18n.h>

struct RwProject {
  char *folder;
  char *name;
  GHashTable *files_by_path;
  GHashTable *routes_by_id;
  GPtrArray *files;
  GPtrArray *routes;
};

RwFileKind rw_file_kind_of(const char *path) {
  if (g_str_equal(path, RW_MANIFEST_PATH))
    return RW_FILE_MANIFEST;
  g_autofree char *name = g_ascii_strdown(path, -1);
  if (g_str_has_suffix(name, RW_ROUTE_SUFFIX))
    return RW_FILE_ROUTE;
  return g_str_has_suffix(name, ".js") ? RW_FILE_SCRIPT : RW_FILE_OTHER;
}

static RwFile *file_new(const char *path) {
  RwFile *file = g_atomic_rc_box_new(RwFile);
  *file = (RwFile){.path = g_strdup(path), .kind = rw_file_kind_of(path), .problems = rw_problems_new()};
  return file;
}

static void check_text(RwFile *file) {
  const RwSpan text = rw_span_of_bytes(file->bytes);
  const char *end = NULL;
  if (g_utf8_validate_len(text.data, text.size, &end))
    return;
  RwPlace place = {.file = file->path, .line = 1};
  for (const char *at = text.data; at < end; at++)
    place.line += *at == '\n';
  rw_problems_add_error(file->problems, "broken-file", place,
                        _("The file is not UTF-8 text. Save it as UTF-8"));
}

RwFile *rw_file_new(const char *path, GBytes *bytes) {
  RwFile *file = file_new(path);
  file->bytes = g_bytes_ref(bytes);
  if (file->kind == RW_FILE_ROUTE)
    file->route = rw_route_parse(path, bytes, file->problems);
  else if (file->kind == RW_FILE_MANIFEST)
    file->manifest = rw_manifest_parse(bytes, file->problems);
  else
    check_text(file);
  return file;
}

RwFile *rw_file_new_unreadable(const char *path, const char *cause) {
  RwFile *file = file_new(path);
  rw_problems_add_error(file->problems, "broken-file", (RwPlace){.file = path}, "%s", cause);
  return file;
}

static void file_clear(RwFile *file) {
  g_free(file->path);
  g_clear_pointer(&file->bytes, g_bytes_unref);
  g_clear_pointer(&file->route, rw_route_free);
  g_clear_pointer(&file->manifest, rw_manifest_free);
  g_ptr_array_unref(file->problems);
}

RwFile *rw_file_ref(RwFile *file) {
  return g_atomic_rc_box_acquire(file);
}

void rw_file_unref(RwFile *file) {
  g_atomic_rc_box_release_full(file, (GDestroyNotify)file_clear);
}

gboolean rw_file_equal(const RwFile *a, const RwFile *b) {
  if (a == b || !a || !b)
    return a == b;
  return a->bytes && b->bytes ? g_bytes_equal(a->bytes, b->bytes) : a->bytes == b->bytes;
}

GHashTable *rw_file_table_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)rw_file_unref);
}

void rw_file_table_put(GHashTable *files, RwFile *file) {
  g_hash_table_replace(files, file->path, file);
}

static int compare_files(const RwFile *a, const RwFile *b) {
  return strcmp(a->path, b->path);
}

RwProject *rw_project_new(const char *folder, GHashTable *files) {
  RwProject *project = g_atomic_rc_box_new(RwProject);
  *project = (RwProject){g_canonicalize_filename(folder, NULL),
                         NULL,
                         files,
                         g_hash_table_new(g_str_hash, g_str_equal),
                         g_ptr_array_new(),
                         g_ptr_array_new()};
  g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(files), (GCompareFunc)compare_files);
  for (const GList *link = sorted; link; link = link->next) {
    RwFile *file = link->data;
    g_ptr_array_add(project->files, file);
    if (!file->route)
      continue;
    g_ptr_array_add(project->routes, file->route);
    if (!g_hash_table_contains(project->routes_by_id, file->route->id))
      g_hash_table_insert(project->routes_by_id, (char *)file->route->id, file->route);
  }
  const char *name = rw_project_get_manifest(project)->name;
  project->name = name ? g_strdup(name) : g_filename_display_basename(project->folder);
  return project;
}

static void project_clear(RwProject *project) {
  g_free(project->folder);
  g_free(project->name);
  g_ptr_array_unref(project->files);
  g_ptr_array_unref(project->routes);
  g_hash_table_unref(project->routes_by_id);
  g_hash_table_unref(project->files_by_path);
}

RwProject *rw_project_ref(RwProject *project) {
  return g_atomic_rc_box_acquire(project);
}

void rw_project_unref(RwProject *project) {
  g_atomic_rc_box_release_full(project, (GDestroyNotify)project_clear);
}

const char *rw_project_get_folder(const RwProject *project) {
  return project->folder;
}

const char *rw_project_get_name(const RwProject *project) {
  return project->name;
}

const RwManifest *rw_project_get_manifest(const RwProject *project) {
  return rw_project_find_file(project, RW_MANIFEST_PATH)->manifest;
}

const GPtrArray *rw_project_get_files(const RwProject *project) {
  return project->files;
}

const GPtrArray *rw_project_get_routes(const RwProject *project) {
  return project->routes;
}

const RwFile *rw_project_find_file(const RwProject *project, const char *path) {
  return path ? g_hash_table_lookup(project->files_by_path, path) : NULL;
}

const RwRoute *rw_project_find_route(const RwProject *project, const char *path) {
  const RwFile *file = rw_project_find_file(project, path);
  return file ? file->route : NULL;
}

const RwRoute *rw_project_find_route_by_id(const RwProject *project, const char *id) {
  return id ? g_hash_table_lookup(project->routes_by_id, id) : NULL;
}

GHashTable *rw_project_copy_files(const RwProject *project) {
  GHashTable *files = rw_file_table_new();
  for (guint i = 0; i < project->files->len; i++)
    rw_file_table_put(files, rw_file_ref(project->files->pdata[i]));
  return files;
}

GPtrArray *rw_project_list_changes(const RwProject *before, const RwProject *after) {
  GPtrArray *paths = g_ptr_array_new();
  for (guint i = 0; i < after->files->len; i++) {
    const RwFile *file = after->files->pdata[i];
    if (!rw_file_equal(file, rw_project_find_file(before, file->path)))
      g_ptr_array_add(paths, file->path);
  }
  for (guint i = 0; i < before->files->len; i++) {
    const RwFile *file = before->files->pdata[i];
    if (!rw_project_find_file(after, file->path))
      g_ptr_array_add(paths, file->path);
  }
  return paths;
}
