#include "ui/document/recovery.h"

#include "engine/core/error.h"
#include "engine/model/disk.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* For each file: its path, its bytes before and its bytes now. Nothing stands for a file that is not there.
 */
#define COPY_TYPE "a(aymaymay)"

static char *find_copy(const RwProject *project) {
  g_autofree char *folder = rw_project_get_state_folder(project);
  return g_build_filename(folder, "unsaved-edits", NULL);
}

static GVariant *wrap(const RwProject *project, const char *path) {
  const RwFile *file = rw_project_find_file(project, path);
  return g_variant_new_maybe(
      G_VARIANT_TYPE_BYTESTRING,
      file && file->bytes ? g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, file->bytes, TRUE) : NULL);
}

gboolean rw_recovery_write(const RwProject *edited, const RwProject *saved, GError **error) {
  g_autofree char *path = find_copy(edited);
  g_autoptr(GPtrArray) changes = rw_project_list_changes(saved, edited);
  if (changes->len == 0) {
    g_unlink(path);
    return TRUE;
  }
  GVariantBuilder builder;
  g_variant_builder_init(&builder, G_VARIANT_TYPE(COPY_TYPE));
  for (guint i = 0; i < changes->len; i++)
    g_variant_builder_add(&builder, "(^ay@may@may)", changes->pdata[i], wrap(saved, changes->pdata[i]),
                          wrap(edited, changes->pdata[i]));
  g_autoptr(GVariant) copy = g_variant_ref_sink(g_variant_builder_end(&builder));
  g_autofree char *folder = g_path_get_dirname(path);
  if (g_mkdir_with_parents(folder, 0700) != 0)
    return rw_fail_errno(error, RW_ERROR_TECHNICAL, _("Cannot create %s"), folder);
  return g_file_set_contents_full(path, g_variant_get_data(copy), (gssize)g_variant_get_size(copy),
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, error);
}

static RwProject *apply(const RwProject *disk, GVariant *copy, gsize column) {
  GHashTable *files = rw_project_copy_files(disk);
  for (gsize i = 0; i < g_variant_n_children(copy); i++) {
    g_autoptr(GVariant) row = g_variant_get_child_value(copy, i);
    g_autoptr(GVariant) content = NULL;
    const char *path = NULL;
    g_variant_get_child(row, 0, "^&ay", &path);
    g_variant_get_child(row, column, "m@ay", &content);
    g_autoptr(GBytes) bytes =
        content ? g_bytes_new(g_variant_get_data(content), g_variant_get_size(content)) : NULL;
    if (bytes && rw_file_kind_of(path) != RW_FILE_OTHER)
      rw_file_table_put(files, rw_file_new(path, bytes));
    else if (rw_file_kind_of(path) != RW_FILE_MANIFEST)
      g_hash_table_remove(files, path);
  }
  return rw_project_new(rw_project_get_folder(disk), files);
}

gboolean rw_recovery_read(const RwProject *disk, RwProject **edited, RwProject **base) {
  g_autofree char *path = find_copy(disk);
  char *data = NULL;
  gsize size = 0;
  if (!g_file_get_contents(path, &data, &size, NULL))
    return FALSE;
  g_autoptr(GVariant) copy =
      g_variant_ref_sink(g_variant_new_from_data(G_VARIANT_TYPE(COPY_TYPE), data, size, FALSE, g_free, data));
  *base = apply(disk, copy, 1);
  *edited = apply(disk, copy, 2);
  return TRUE;
}
