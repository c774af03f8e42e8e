#include "ui/document/selection.h"

#include "ui/document/signals.h"

struct _RwSelection {
  GObject parent;
  char *path;
  char *lead;
  GHashTable *subjects;
};

G_DEFINE_FINAL_TYPE(RwSelection, rw_selection, G_TYPE_OBJECT)

static void finalize(GObject *object) {
  RwSelection *self = RW_SELECTION(object);
  g_free(self->path);
  g_free(self->lead);
  g_hash_table_unref(self->subjects);
  G_OBJECT_CLASS(rw_selection_parent_class)->finalize(object);
}

static void rw_selection_class_init(RwSelectionClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  rw_add_signal(class, "changed");
}

static GHashTable *set_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void rw_selection_init(RwSelection *self) {
  self->subjects = set_new();
}

RwSelection *rw_selection_new(void) {
  return g_object_new(RW_TYPE_SELECTION, NULL);
}

const char *rw_selection_get_path(RwSelection *self) {
  return self->path;
}

GHashTable *rw_selection_get_subjects(RwSelection *self) {
  return self->subjects;
}

guint rw_selection_count(RwSelection *self) {
  return g_hash_table_size(self->subjects);
}

gboolean rw_selection_has(RwSelection *self, const char *subject) {
  return subject && g_hash_table_contains(self->subjects, subject);
}

const char *rw_selection_get_lead(RwSelection *self) {
  return self->lead;
}

static void announce(RwSelection *self) {
  if (!rw_selection_has(self, self->lead)) {
    g_autoptr(GList) rest = g_hash_table_get_keys(self->subjects);
    rw_set_text(&self->lead, rest ? rest->data : NULL);
  }
  g_signal_emit_by_name(self, "changed");
}

void rw_selection_set_many(RwSelection *self, const char *path, const GPtrArray *subjects) {
  g_autoptr(GHashTable) before = g_steal_pointer(&self->subjects);
  gboolean changed = rw_set_text(&self->path, path);
  self->subjects = set_new();
  for (guint i = 0; i < subjects->len; i++) {
    g_hash_table_add(self->subjects, g_strdup(subjects->pdata[i]));
    changed |= !g_hash_table_contains(before, subjects->pdata[i]);
  }
  changed |= rw_set_text(&self->lead, subjects->len > 0 ? subjects->pdata[subjects->len - 1] : NULL);
  if (changed || g_hash_table_size(before) != rw_selection_count(self))
    announce(self);
}

void rw_selection_set(RwSelection *self, const char *path, const char *subject) {
  g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func(g_free);
  if (subject)
    g_ptr_array_add(subjects, g_strdup(subject));
  rw_selection_set_many(self, path, subjects);
}

void rw_selection_add(RwSelection *self, const char *subject) {
  rw_set_text(&self->lead, subject);
  g_hash_table_add(self->subjects, g_strdup(self->lead));
  announce(self);
}

void rw_selection_toggle(RwSelection *self, const char *subject) {
  if (g_hash_table_remove(self->subjects, subject))
    announce(self);
  else
    rw_selection_add(self, subject);
}

static gboolean is_gone(gpointer subject, gpointer value, gpointer data) {
  const RwFile *file = data;
  return !file ||
         (file->route ? !rw_route_has(file->route, subject) : !rw_outline_find(file->outline, subject));
}

void rw_selection_prune(RwSelection *self, const RwFile *file) {
  if (g_hash_table_foreach_remove(self->subjects, is_gone, (RwFile *)file) > 0)
    announce(self);
}
