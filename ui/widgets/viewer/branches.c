/* Which fields the tree has. Those within a field are listed when it is first opened. */

#include "ui/widgets/viewer/private.h"

struct RwBranch {
  GArray *fields;    /* RwField; NULL while they are being listed */
  GHashTable *inner; /* the number of a field → RwBranch */
  guint depth;
};

RwBranch *rw_branch_new(GArray *fields, guint depth) {
  RwBranch *branch = g_new(RwBranch, 1);
  *branch =
      (RwBranch){fields, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)rw_branch_free), depth};
  return branch;
}

void rw_branch_free(RwBranch *branch) {
  g_clear_pointer(&branch->fields, g_array_unref);
  g_hash_table_unref(branch->inner);
  g_free(branch);
}

const RwField *rw_twig_get_field(RwTwig twig) {
  return &g_array_index(twig.branch->fields, RwField, twig.index);
}

guint rw_twig_get_depth(RwTwig twig) {
  return twig.branch->depth;
}

/* A group may have the path of its first segment, so a path is open at some depths and not at others. */
static guint depth_bit(RwTwig twig) {
  return 1U << twig.branch->depth % 32;
}

gboolean rw_viewer_is_open(const RwViewer *self, RwTwig twig) {
  const RwField *field = rw_twig_get_field(twig);
  return field->shape >= RW_SHAPE_RECORD &&
         GPOINTER_TO_UINT(g_hash_table_lookup(self->open_paths, field->path)) & depth_bit(twig);
}

void rw_viewer_set_open(RwViewer *self, RwTwig twig, gboolean open) {
  const char *path = rw_twig_get_field(twig)->path;
  const guint depths = GPOINTER_TO_UINT(g_hash_table_lookup(self->open_paths, path));
  g_hash_table_insert(self->open_paths, g_strdup(path),
                      GUINT_TO_POINTER(open ? depths | depth_bit(twig) : depths & ~depth_bit(twig)));
}

typedef struct {
  RwJob job;
  guint number;
  RwMessage *message;
  GArray *siblings; /* which hold the field */
  const RwField *field;
  RwBranch *branch;
  GArray *fields;
} Listing;

static void run_listing(RwJob *job) {
  Listing *listing = (Listing *)job;
  listing->fields = rw_message_list_fields(listing->message, listing->field, RW_FIELDS_PRESENT, NULL);
}

static void finish_listing(RwJob *job) {
  const Listing *listing = (const Listing *)job;
  RwViewer *self = RW_VIEWER(job->owner);
  if (listing->number == self->shown && gtk_widget_get_root(GTK_WIDGET(self))) {
    listing->branch->fields = g_array_ref(listing->fields);
    rw_viewer_grow(self);
  }
  g_array_unref(listing->fields);
  g_array_unref(listing->siblings);
  rw_message_unref(listing->message);
}

/* NULL while a thread lists its fields. */
static RwBranch *get_inner(RwViewer *self, RwTwig twig) {
  const RwField *field = rw_twig_get_field(twig);
  RwBranch *inner = g_hash_table_lookup(twig.branch->inner, GUINT_TO_POINTER(twig.index));
  if (inner)
    return inner->fields ? inner : NULL;
  inner = rw_branch_new(NULL, twig.branch->depth + 1);
  g_hash_table_insert(twig.branch->inner, GUINT_TO_POINTER(twig.index), inner);
  if (field->span.size <= RW_SMALL_MESSAGE)
    inner->fields = rw_message_list_fields(self->viewing.message, field, RW_FIELDS_PRESENT, NULL);
  else
    rw_job_start(G_OBJECT(self), RW_JOB((Listing){{.run = run_listing, .finish = finish_listing},
                                                  self->shown,
                                                  rw_message_ref(self->viewing.message),
                                                  g_array_ref(twig.branch->fields),
                                                  field,
                                                  inner,
                                                  NULL}));
  return inner->fields ? inner : NULL;
}

static void add_twigs(RwViewer *self, RwBranch *branch) {
  for (RwTwig twig = {branch, 0}; branch && twig.index < branch->fields->len; twig.index++) {
    g_array_append_val(self->twigs, twig);
    if (rw_viewer_is_open(self, twig))
      add_twigs(self, get_inner(self, twig));
  }
}

/* The field that holds @place or, failing that, ends there. Its branch is NULL if there is none. */
static RwTwig find_twig(RwBranch *branch, const char *place) {
  RwTwig found = {0};
  for (RwTwig twig = {branch, 0}; twig.index < branch->fields->len; twig.index++) {
    const RwSpan span = rw_twig_get_field(twig)->span;
    if (span.data && span.data <= place && place < rw_span_end(span))
      return twig;
    if (span.data && place == rw_span_end(span))
      found = twig;
  }
  return found;
}

/* Opens the fields around what is sought, as far as they have been listed, and returns the innermost. */
static RwTwig seek(RwViewer *self) {
  RwTwig found = {0};
  for (RwBranch *branch = self->root; branch;) {
    const RwTwig twig = find_twig(branch, self->sought);
    if (!twig.branch)
      break;
    if (found.branch)
      rw_viewer_set_open(self, found, TRUE);
    found = twig;
    if (rw_twig_get_field(twig)->shape < RW_SHAPE_RECORD)
      break;
    branch = get_inner(self, twig);
    if (!branch)
      return found;
  }
  self->sought = NULL;
  return found;
}

void rw_viewer_grow(RwViewer *self) {
  const RwTwig found = self->sought ? seek(self) : (RwTwig){0};
  g_array_set_size(self->twigs, 0);
  add_twigs(self, self->root);
  self->is_moving = TRUE;
  rw_lazy_list_update(self->rows, self->twigs->len);
  for (guint i = 0; found.branch && i < self->twigs->len; i++)
    if (rw_twig_get_field(g_array_index(self->twigs, RwTwig, i)) == rw_twig_get_field(found)) {
      rw_lazy_list_select(self->rows, i, FALSE);
      rw_viewer_show_path(self, rw_twig_get_field(found));
      rw_viewer_mark(self, rw_twig_get_field(found)->span, FALSE);
    }
  self->is_moving = FALSE;
}
