#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/model/disk.h"
#include "engine/model/xml.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

typedef struct {
  const char *path;
  char *target;
  char *temporary; /* set while it exists */
  GBytes *bytes;   /* borrowed; NULL to remove the file */
} Change;

static void change_clear(Change *change) {
  if (change->temporary)
    g_unlink(change->temporary);
  g_free(change->temporary);
  g_free(change->target);
}

static GBytes *bytes_of(const RwProject *project, const char *path) {
  const RwFile *file = project ? rw_project_find_file(project, path) : NULL;
  return file ? file->bytes : NULL;
}

static gboolean disk_holds(const char *target, GBytes *expected) {
  g_autofree char *contents = NULL;
  gsize size = 0;
  if (!g_file_get_contents(target, &contents, &size, NULL))
    return !expected;
  g_autoptr(GBytes) found = g_bytes_new_static(contents, size);
  return expected && g_bytes_equal(found, expected);
}

static gboolean write_temporary(Change *change) {
  g_autofree char *folder = g_path_get_dirname(change->target);
  g_autofree char *temporary = g_build_filename(folder, ".routewright-XXXXXX", NULL);
  const int fd =
      g_mkdir_with_parents(folder, 0777) == 0 ? g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666) : -1;
  if (fd < 0)
    return FALSE;
  change->temporary = g_steal_pointer(&temporary);
  GStatBuf status;
  if (g_stat(change->target, &status) == 0)
    fchmod(fd, status.st_mode & 0777);
  const gboolean written = rw_write_synced(fd, change->bytes);
  return close(fd) == 0 && written;
}

/* Only an empty folder can be removed so, and project.xml ends the climb. */
static void remove_empty_folders(const char *file) {
  g_autofree char *folder = g_path_get_dirname(file);
  if (g_rmdir(folder) == 0)
    remove_empty_folders(folder);
}

static gboolean put_in_place(Change *change) {
  if (change->bytes ? g_rename(change->temporary, change->target) != 0
                    : g_unlink(change->target) != 0 && errno != ENOENT)
    return FALSE;
  g_clear_pointer(&change->temporary, g_free);
  g_autofree char *folder = g_path_get_dirname(change->target);
  if (!change->bytes)
    remove_empty_folders(change->target);
  return rw_sync_folder(folder) || errno == ENOENT;
}

/* A file that is a link is written through, so that the link stays. */
static Change change_new(const RwProject *project, const char *path) {
  Change change = {path, g_build_filename(rw_project_get_folder(project), path, NULL), NULL,
                   bytes_of(project, path)};
  g_autofree char *real = change.bytes ? realpath(change.target, NULL) : NULL;
  if (real) {
    g_free(change.target);
    change.target = g_steal_pointer(&real);
  }
  return change;
}

static gboolean write_files(const RwProject *project, const RwProject *saved, const GPtrArray *paths,
                            RwSaveMode mode, GError **error) {
  g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));
  g_array_set_clear_func(changes, (GDestroyNotify)change_clear);
  for (guint i = 0; i < paths->len; i++) {
    const Change fresh = change_new(project, paths->pdata[i]);
    Change *change = &g_array_index(g_array_append_val(changes, fresh), Change, i);
    if (mode == RW_SAVE_IF_UNCHANGED && !disk_holds(change->target, bytes_of(saved, change->path)) &&
        !disk_holds(change->target, change->bytes))
      return rw_fail(error, RW_ERROR_CONFLICT, _("%s was changed by someone else since it was opened"),
                     change->path);
    if (change->bytes && !write_temporary(change))
      return rw_fail_errno(error, RW_ERROR_TECHNICAL, _("Cannot save %s"), change->path);
  }
  for (guint i = 0; i < changes->len; i++) {
    Change *change = &g_array_index(changes, Change, i);
    if (!put_in_place(change))
      return rw_fail_errno(error, RW_ERROR_TECHNICAL, _("Cannot save %s"), change->path);
  }
  return TRUE;
}

gboolean rw_project_save(const RwProject *project, const RwProject *saved, RwSaveMode mode, GError **error) {
  g_autoptr(GPtrArray) paths = rw_project_list_changes(saved, project);
  return write_files(project, saved, paths, mode, error);
}

/* Hidden files do not count, so that a new git clone can take a project. */
static gboolean has_files(const char *folder) {
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name(dir));)
    if (name[0] != '.')
      return TRUE;
  return FALSE;
}

RwProject *rw_project_create(const char *folder, const char *name, GError **error) {
  if (has_files(folder)) {
    g_autofree char *shown = g_filename_display_name(folder);
    rw_fail(error, RW_ERROR_CONFLICT, _("%s already has files in it. Choose an empty or a new folder"),
            shown);
    return NULL;
  }
  g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
  g_autofree char *folder_name = g_filename_display_basename(absolute);
  g_autoptr(xmlDoc) document = rw_xml_new("project");
  rw_xml_set(xmlDocGetRootElement(document), "name", name ? name : folder_name);
  rw_xml_set(xmlDocGetRootElement(document), "version", G_STRINGIFY(RW_PROJECT_VERSION));
  g_autoptr(GBytes) bytes = rw_xml_write(document);

  GHashTable *files = rw_file_table_new();
  rw_file_table_put(files, rw_file_new(RW_MANIFEST_PATH, bytes));
  g_autoptr(RwProject) project = rw_project_new(absolute, files);
  if (rw_file_is_broken(rw_project_find_file(project, RW_MANIFEST_PATH))) {
    rw_fail(error, RW_ERROR_INVALID, _("The text has a control character, which XML cannot hold"));
    return NULL;
  }
  g_autoptr(GPtrArray) paths = g_ptr_array_new();
  g_ptr_array_add(paths, (char *)RW_MANIFEST_PATH);
  return write_files(project, NULL, paths, RW_SAVE_IF_UNCHANGED, error) ? g_steal_pointer(&project) : NULL;
}
