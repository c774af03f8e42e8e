#include "ui/manual/manual.h"

#include "engine/analysis/overview.h"
#include "engine/core/error.h"
#include "engine/model/edit.h"
#include "ui/diagram/icons.h"
#include "ui/manual/page.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define PAGE_PREFIX "page-"

static gboolean holds_manual(const char *folder) {
  g_autofree char *path = g_build_filename(folder, RW_MANUAL_INDEX ".html", NULL);
  g_autofree char *text = NULL;
  return g_file_get_contents(path, &text, NULL, NULL) && strstr(text, RW_MANUAL_MARK);
}

/* The pages of an earlier manual go, so that none stays for a route that has. */
static gboolean prepare_folder(const char *folder, GError **error) {
  g_autofree char *shown = g_filename_display_name(folder);
  if (g_mkdir_with_parents(folder, 0777) != 0)
    return rw_fail_errno(error, RW_ERROR_TECHNICAL, _("Cannot create %s"), shown);

  const gboolean is_ours = holds_manual(folder);
  g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
  for (const char *name; dir && (name = g_dir_read_name(dir));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!is_ours && name[0] != '.')
      return rw_fail(error, RW_ERROR_CONFLICT,
                     _("%s holds other files. Choose an empty folder for the manual"), shown);
    if (g_str_has_prefix(name, PAGE_PREFIX) &&
        (g_str_has_suffix(name, ".html") || g_str_has_suffix(name, ".svg")))
      g_unlink(path);
  }
  return dir != NULL;
}

static gboolean write_file(const char *folder, const char *stem, const char *extension, GBytes *bytes,
                           GError **error) {
  g_autofree char *name = g_strconcat(stem, extension, NULL);
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return bytes &&
         g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                                  G_FILE_SET_CONTENTS_NONE, 0666, error);
}

static gboolean write_page(const RwManual *manual, const RwRoute *route, const char *folder, GError **error) {
  const char *stem = route->is_overview ? RW_MANUAL_INDEX : g_hash_table_lookup(manual->stems, route);
  g_autoptr(GString) html =
      rw_page_begin(manual, route->is_overview ? rw_project_get_name(manual->project) : route->name);
  if (!route->is_point && route->components->len > 0) {
    g_autoptr(GBytes) diagram = rw_page_add_diagram(html, manual, route, stem, error);
    if (!write_file(folder, stem, ".svg", diagram, error))
      return FALSE;
  }

  if (route->is_overview)
    rw_page_add_index(html, manual);
  else
    rw_page_add_route(html, manual, route);
  g_autoptr(GBytes) bytes = g_string_free_to_bytes(g_steal_pointer(&html));
  return write_file(folder, stem, ".html", bytes, error);
}

static GHashTable *name_pages(const GPtrArray *files) {
  GHashTable *stems = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < files->len; i++) {
    RwRoute *route = ((const RwFile *)files->pdata[i])->route;
    if (!route)
      continue;
    g_autofree char *slug = rw_make_slug(route->id);
    g_autofree char *stem = g_strconcat(PAGE_PREFIX, slug, NULL);
    char *unique = g_hash_table_contains(taken, stem) ? g_strdup_printf("%s_%u", stem, i) : g_strdup(stem);
    g_hash_table_add(taken, unique);
    g_hash_table_insert(stems, route, unique);
  }
  return stems;
}

gboolean rw_manual_write(RwProject *project, GHashTable *variables, const char *folder, GError **error) {
  const GPtrArray *files = rw_project_get_files(project);
  g_autoptr(GHashTable) stems = name_pages(files);
  const RwManual manual = {project, variables, stems};
  g_autoptr(RwRoute) overview = rw_overview_new(project);
  g_autoptr(GBytes) style =
      g_resources_lookup_data(RW_RESOURCE_PATH "/manual.css", G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  gboolean ok = prepare_folder(folder, error) && write_page(&manual, overview, folder, error) &&
                write_file(folder, "manual", ".css", style, error);
  for (guint i = 0; ok && i < files->len; i++)
    ok = !((const RwFile *)files->pdata[i])->route ||
         write_page(&manual, ((const RwFile *)files->pdata[i])->route, folder, error);
  return ok;
}
