#include "ui/document/undo.h"

#include "ui/document/signals.h"

#define MOST_STEPS 500U
#define MOST_BYTES ((gsize)256 << 20)

typedef struct {
  RwProject *project;
  char *title; /* of the step that led here */
  char *path;
  gsize size; /* of the files that the step wrote */
} State;

struct RwUndo {
  GArray *states;
  guint current;
  char *run;
};

static void state_clear(State *state) {
  rw_project_unref(state->project);
  g_free(state->title);
  g_free(state->path);
}

RwUndo *rw_undo_new(RwProject *project) {
  RwUndo *undo = g_new0(RwUndo, 1);
  undo->states = g_array_new(FALSE, FALSE, sizeof(State));
  g_array_set_clear_func(undo->states, (GDestroyNotify)state_clear);
  g_array_append_vals(undo->states, &(State){rw_project_ref(project), NULL, NULL, 0}, 1);
  return undo;
}

void rw_undo_free(RwUndo *undo) {
  g_array_unref(undo->states);
  g_free(undo->run);
  g_free(undo);
}

RwProject *rw_undo_get_project(const RwUndo *undo) {
  return g_array_index(undo->states, State, undo->current).project;
}

static gsize measure_changes(const RwProject *before, const RwProject *after) {
  g_autoptr(GPtrArray) paths = rw_project_list_changes(before, after);
  gsize size = 0;
  for (guint i = 0; i < paths->len; i++) {
    const RwFile *file = rw_project_find_file(after, paths->pdata[i]);
    size += file && file->bytes ? g_bytes_get_size(file->bytes) : 0;
  }
  return size;
}

/* The last step is kept whatever its size. */
static void drop_oldest(const RwUndo *undo) {
  guint first = undo->states->len - 2;
  for (gsize size = 0; first > 0 && undo->states->len - first <= MOST_STEPS; first--) {
    size += g_array_index(undo->states, State, first).size;
    if (size > MOST_BYTES)
      break;
  }
  g_array_remove_range(undo->states, 0, first);
}

void rw_undo_push(RwUndo *undo, RwProject *project, const char *title, const char *run, const char *path) {
  const State state = {rw_project_ref(project), g_strdup(title), g_strdup(path),
                       measure_changes(rw_undo_get_project(undo), project)};
  const gboolean joins = !rw_set_text(&undo->run, run) && run && undo->current > 0;
  g_array_set_size(undo->states, undo->current + !joins);
  g_array_append_val(undo->states, state);
  drop_oldest(undo);
  undo->current = undo->states->len - 1;
}

void rw_undo_end_run(RwUndo *undo) {
  g_clear_pointer(&undo->run, g_free);
}

static const State *find_step(const RwUndo *undo, RwDirection direction) {
  const guint place = undo->current + (direction == RW_FORWARDS);
  return place > 0 && place < undo->states->len ? &g_array_index(undo->states, State, place) : NULL;
}

const char *rw_undo_get_title(const RwUndo *undo, RwDirection direction) {
  const State *step = find_step(undo, direction);
  return step ? step->title : NULL;
}

const char *rw_undo_step(RwUndo *undo, RwDirection direction) {
  const State *step = find_step(undo, direction);
  g_return_val_if_fail(step, NULL);
  rw_undo_end_run(undo);
  undo->current = direction == RW_FORWARDS ? undo->current + 1 : undo->current - 1;
  return step->path;
}
