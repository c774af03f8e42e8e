#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/core/xml.h"
#include "engine/model/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

typedef struct {
  const char *folder; /* the project's */
  const char *path;
  char *target;
  char *temporary; /* set while it exists */
  GBytes *bytes;   /* borrowed; NULL to remove the file */
} Change;

static void remove_empty_folders(const char *project_folder, const char *path) {
  g_autofree char *parent = rw_path_get_folder(path);
  g_autofree char *full = g_build_filename(project_folder, parent, NULL);
  if (*parent && g_rmdir(full) == 0)
    remove_empty_folders(project_folder, parent);
}

static void change_clear(Change *change) {
  if (change->temporary && g_unlink(change->temporary) == 0)
    remove_empty_folders(change->folder, change->path);
  g_free(change->temporary);
  g_free(change->target);
}

/* A file behind a link to a folder would lie outside the project, and not be loaded again. */
static gboolean check_folders(const Change *change, GError **error) {
  for (const char *slash = change->path; (slash = strchr(slash + 1, '/'));) {
    g_autofree char *parent = g_strndup(change->path, (gsize)(slash - change->path));
    g_autofree char *full = g_build_filename(change->folder, parent, NULL);
    if (g_file_test(full, G_FILE_TEST_IS_SYMLINK))
      return rw_fail(error, RW_ERROR_TECHNICAL,
                     _("Cannot save %s: %s is a link, and not a folder of the project"), change->path,
                     parent);
  }
  if (!g_file_test(change->target, G_FILE_TEST_IS_DIR))
    return TRUE;
  errno = EISDIR;
  return rw_fail_errno(error, RW_ERROR_TECHNICAL, _("Cannot save %s"), change->path);
}

static gboolean check_unchanged(const Change *change, const RwProject *project, const RwProject *saved,
                                GError **error) {
  GStatBuf status;
  g_autoptr(RwFile) found =
      g_lstat(change->target, &status) == 0 ? rw_file_load(change->folder, change->path) : NULL;
  return rw_file_equal(found, saved ? rw_project_find_file(saved, change->path) : NULL) ||
         rw_file_equal(found, rw_project_find_file(project, change->path)) ||
         rw_fail(error, RW_ERROR_CONFLICT, _("%s was changed by someone else since it was opened"),
                 change->path);
}

/* Only root may give a file away, but anyone may keep a group that they are in. */
static void copy_access(const char *original, int fd) {
  GStatBuf status;
  if (g_stat(original, &status) != 0)
    return;
  if (fchown(fd, geteuid() == 0 ? status.st_uid : (uid_t)-1, status.st_gid) != 0)
    g_debug("%s cannot keep its owner", original);
  fchmod(fd, status.st_mode & 0777);
}

static gboolean write_temporary(Change *change) {
  g_autofree char *folder = g_path_get_dirname(change->target);
  g_autofree char *temporary = g_build_filename(folder, ".routewright-XXXXXX", NULL);
  const int fd =
      g_mkdir_with_parents(folder, 0777) == 0 ? g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666) : -1;
  if (fd < 0)
    return FALSE;
  change->temporary = g_steal_pointer(&temporary);
  copy_access(change->target, fd);
  const gboolean written = rw_write_synced(fd, change->bytes);
  return close(fd) == 0 && written;
}

static gboolean put_in_place(Change *change) {
  if (change->bytes ? g_rename(change->temporary, change->target) != 0
                    : g_unlink(change->target) != 0 && errno != ENOENT)
    return FALSE;
  g_clear_pointer(&change->temporary, g_free);
  g_autofree char *folder = g_path_get_dirname(change->target);
  if (!change->bytes)
    remove_empty_folders(change->folder, change->path);
  return rw_sync_folder(folder) || errno == ENOENT;
}

/* A file that is a link is written through, so that the link stays. */
static Change change_new(const char *folder, const char *path, GBytes *bytes) {
  Change change = {folder, path, g_build_filename(folder, path, NULL), NULL, bytes};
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
    const RwFile *file = rw_project_find_file(project, paths->pdata[i]);
    /* There is nothing to write for a file that was never read, and it is not to be removed. */
    if (file && !file->bytes)
      continue;
    const Change fresh =
        change_new(rw_project_get_folder(project), paths->pdata[i], file ? file->bytes : NULL);
    g_array_append_val(changes, fresh);
    Change *change = &g_array_index(changes, Change, changes->len - 1);
    if (!check_folders(change, error) ||
        (mode == RW_SAVE_IF_UNCHANGED && !check_unchanged(change, project, saved, error)))
      return FALSE;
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
  if (!rw_xml_check_complete(document, error))
    return NULL;
  g_autoptr(GBytes) bytes = rw_xml_write(document);

  GHashTable *files = rw_file_table_new();
  rw_file_table_put(files, rw_file_new(RW_MANIFEST_PATH, bytes));
  g_autoptr(RwProject) project = rw_project_new(absolute, files);
  g_autoptr(GPtrArray) paths = g_ptr_array_new();
  g_ptr_array_add(paths, (char *)RW_MANIFEST_PATH);
  return write_files(project, NULL, paths, RW_SAVE_IF_UNCHANGED, error) ? g_steal_pointer(&project) : NULL;
}
