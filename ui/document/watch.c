#include "ui/document/watch.h"

#include "ui/document/signals.h"

#define QUIET_MILLISECONDS 200

struct _RwWatch {
  GObject parent;
  GHashTable *monitors; /* folder → GFileMonitor */
  guint timer;
};

G_DEFINE_FINAL_TYPE(RwWatch, rw_watch, G_TYPE_OBJECT)

static void finalize(GObject *object) {
  RwWatch *self = RW_WATCH(object);
  g_clear_handle_id(&self->timer, g_source_remove);
  g_clear_pointer(&self->monitors, g_hash_table_unref);
  G_OBJECT_CLASS(rw_watch_parent_class)->finalize(object);
}

static void rw_watch_class_init(RwWatchClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  rw_add_signal(class, "stirred");
}

static void rw_watch_init(RwWatch *self) {
}

RwWatch *rw_watch_new(void) {
  return g_object_new(RW_TYPE_WATCH, NULL);
}

static void on_quiet(gpointer data) {
  RwWatch *self = data;
  self->timer = 0;
  g_signal_emit_by_name(self, "stirred");
}

/* Message files that come and go within the project must not keep putting a reload off. */
static void on_event(RwWatch *self, GFile *file) {
  g_autofree char *name = g_file_get_basename(file);
  if (strchr(name + 1, '.') && rw_file_kind_of(name) == RW_FILE_OTHER)
    return;
  g_clear_handle_id(&self->timer, g_source_remove);
  self->timer = g_timeout_add_once(QUIET_MILLISECONDS, on_quiet, self);
}

/* Cancelled first, so that GLib's own thread has no more events for it while it is released. */
static void stop_monitor(GFileMonitor *monitor) {
  g_file_monitor_cancel(monitor);
  g_object_unref(monitor);
}

static void watch_folder_of(RwWatch *self, const RwProject *project, const char *path, GHashTable *seen) {
  char *folder = rw_path_get_folder(path);
  if (!g_hash_table_add(seen, folder))
    return;
  g_autoptr(GFile) location = g_file_new_build_filename(rw_project_get_folder(project), folder, NULL);
  GFileMonitor *monitor = g_file_monitor_directory(location, G_FILE_MONITOR_NONE, NULL, NULL);
  if (monitor) {
    rw_connect(monitor, "changed", on_event, self);
    g_hash_table_insert(self->monitors, g_strdup(folder), monitor);
  }
  if (*folder)
    watch_folder_of(self, project, folder, seen);
}

/* The old monitors go only once the new ones stand, so that no change falls between them. */
void rw_watch_follow(RwWatch *self, const RwProject *project) {
  g_autoptr(GHashTable) old = g_steal_pointer(&self->monitors);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  self->monitors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)stop_monitor);
  const GPtrArray *files = rw_project_get_files(project);
  for (guint i = 0; i < files->len; i++)
    watch_folder_of(self, project, ((const RwFile *)files->pdata[i])->path, seen);
}
