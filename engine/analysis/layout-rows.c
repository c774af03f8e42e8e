/* Cuts a route into tracks, each a chain of components that stands on one row, and stacks them.
 *
 * A track hangs from the connector that branches to it: above for No Match, else below. Those that branch
 * later stand nearer to their parent, so a route without joins has no crossings. Joins are then untangled
 * by stacking again with what the last round showed. */

#include "engine/analysis/layout-private.h"

#define ROUNDS 3
#define UNPLACED G_MININT

typedef struct {
  GPtrArray *members;        /* RwComponent */
  const RwConnector *branch; /* NULL for a track that starts the route */
  GPtrArray *children;       /* Track, from top to bottom */
  int branch_column;
  int first; /* the columns that its cards and their connectors take */
  int last;
  int row;
  double pull; /* the row that it would like */
  gboolean hangs_above;
} Track;

typedef struct {
  RwCells *cells;
  GPtrArray *tracks;
  Track **track_of; /* by component number */
} Stack;

static void track_free(Track *track) {
  g_ptr_array_unref(track->members);
  g_ptr_array_unref(track->children);
  g_free(track);
}

static gboolean can_continue(const Stack *stack, const RwConnector *connector) {
  if (stack->track_of[connector->to->number] || !rw_cells_is_forward(stack->cells, connector))
    return FALSE;
  for (guint i = 0; i < connector->to->incoming->len; i++)
    if (((const RwConnector *)connector->to->incoming->pdata[i])->port != RW_PORT_OUT)
      return FALSE;
  return TRUE;
}

static const RwComponent *find_next(const Stack *stack, const RwComponent *component) {
  for (guint i = 0; i < component->outgoing->len; i++)
    if (can_continue(stack, component->outgoing->pdata[i]))
      return ((const RwConnector *)component->outgoing->pdata[i])->to;
  return NULL;
}

static void add_track(Stack *stack, const RwComponent *head, const RwConnector *branch) {
  Track *track = g_new(Track, 1);
  *track = (Track){.members = g_ptr_array_new(), .branch = branch, .children = g_ptr_array_new()};
  g_ptr_array_add(stack->tracks, track);
  for (const RwComponent *member = head; member; member = find_next(stack, member)) {
    g_ptr_array_add(track->members, (RwComponent *)member);
    stack->track_of[member->number] = track;
  }
}

static void branch_out(Stack *stack, const Track *track) {
  for (guint i = 0; i < track->members->len; i++) {
    const GPtrArray *outgoing = ((const RwComponent *)track->members->pdata[i])->outgoing;
    for (guint j = 0; j < outgoing->len; j++) {
      const RwConnector *connector = outgoing->pdata[j];
      if (!stack->track_of[connector->to->number] && rw_cells_is_forward(stack->cells, connector))
        add_track(stack, connector->to, connector);
    }
  }
}

static void cut_into_tracks(Stack *stack) {
  const GPtrArray *starts = stack->cells->starts;
  for (guint i = 0, done = 0; i < starts->len; i++) {
    const RwComponent *start = starts->pdata[i];
    if (!stack->track_of[start->number])
      add_track(stack, start, NULL);
    while (done < stack->tracks->len)
      branch_out(stack, stack->tracks->pdata[done++]);
  }
}

static const GPtrArray *into_head(const Track *track) {
  return ((const RwComponent *)track->members->pdata[0])->incoming;
}

static const GPtrArray *out_of_tail(const Track *track) {
  return ((const RwComponent *)track->members->pdata[track->members->len - 1])->outgoing;
}

static int row_of(const Stack *stack, const RwComponent *component) {
  return stack->track_of[component->number]->row;
}

static void measure(const Stack *stack, Track *track) {
  const int *column = stack->cells->column;
  track->first = column[((const RwComponent *)track->members->pdata[0])->number];
  track->last = column[((const RwComponent *)track->members->pdata[track->members->len - 1])->number];
  track->branch_column = track->branch ? column[track->branch->from->number] : 0;
  for (guint i = 0; i < into_head(track)->len; i++) {
    const RwConnector *connector = into_head(track)->pdata[i];
    if (connector->port != RW_PORT_OUT || connector == track->branch)
      track->first = MIN(track->first, column[connector->from->number] + (connector->port == RW_PORT_OUT));
  }
  for (guint i = 0; i < out_of_tail(track)->len; i++) {
    const RwConnector *connector = out_of_tail(track)->pdata[i];
    if (connector->port == RW_PORT_OUT)
      track->last = MAX(track->last, column[connector->to->number] - 1);
  }
}

static RwPort port_of(const Track *track) {
  return track->branch ? track->branch->port : RW_PORT_OUT;
}

static int compare_siblings(const Track *const *first, const Track *const *second) {
  const Track *a = *first;
  const Track *b = *second;
  const gboolean above = port_of(a) == RW_PORT_NO_MATCH;
  if (above != (port_of(b) == RW_PORT_NO_MATCH))
    return above ? -1 : 1;
  if (a->branch_column != b->branch_column)
    return (a->branch_column < b->branch_column) == above ? -1 : 1;
  if (port_of(a) != port_of(b))
    return port_of(a) == RW_PORT_OUT ? -1 : 1;
  return (a->pull > b->pull) - (a->pull < b->pull);
}

static void list_downwards(Track *track, gboolean hangs_above, GPtrArray *order) {
  g_ptr_array_sort(track->children, (GCompareFunc)compare_siblings);
  track->hangs_above = hangs_above;
  guint i = 0;
  for (; i < track->children->len && port_of(track->children->pdata[i]) == RW_PORT_NO_MATCH; i++)
    list_downwards(track->children->pdata[i], TRUE, order);
  if (track->members)
    g_ptr_array_add(order, track);
  for (; i < track->children->len; i++)
    list_downwards(track->children->pdata[i], hangs_above, order);
  g_ptr_array_set_size(track->children, 0);
}

static GPtrArray *order_tracks(const Stack *stack) {
  g_autoptr(GPtrArray) roots = g_ptr_array_new();
  for (guint i = 0; i < stack->tracks->len; i++) {
    Track *track = stack->tracks->pdata[i];
    measure(stack, track);
    track->row = UNPLACED;
    g_ptr_array_add(track->branch ? stack->track_of[track->branch->from->number]->children : roots, track);
  }
  GPtrArray *order = g_ptr_array_new();
  list_downwards(&(Track){.children = roots}, FALSE, order);
  return order;
}

/* A track's cards and the drop of a side connector share a column, so these two passes keep No Match above
 * and Error below by keeping the order within each column. */
static void push_up(const Stack *stack, const GPtrArray *order) {
  g_autofree int *next_free = g_new0(int, (gsize)stack->cells->n_columns + 1);
  for (guint i = 0; i < order->len; i++) {
    Track *track = order->pdata[i];
    int row = track->branch ? MAX(0, row_of(stack, track->branch->from)) : 0;
    for (int column = track->first; column <= track->last; column++)
      row = MAX(row, next_free[column]);
    for (guint j = 0; !track->branch && j < out_of_tail(track)->len; j++)
      row = MAX(row, row_of(stack, ((const RwConnector *)out_of_tail(track)->pdata[j])->to));
    for (int column = track->first; column <= track->last; column++)
      next_free[column] = row + 1;
    track->row = row;
  }
}

static void pull_down(const Stack *stack, const GPtrArray *order) {
  g_autofree int *ceiling = g_new0(int, (gsize)stack->cells->n_columns + 1);
  for (guint i = order->len; i-- > 0;) {
    Track *track = order->pdata[i];
    int row = G_MAXINT;
    for (int column = track->first; track->hangs_above && column <= track->last; column++)
      row = ceiling[column] > 0 ? MIN(row, ceiling[column] - 1) : row;
    if (row != G_MAXINT && port_of(track) == RW_PORT_NO_MATCH)
      track->row = row;
    for (int column = track->first; column <= track->last; column++)
      ceiling[column] = track->row;
  }
}

/* An error track hangs from the lowest of its sources, and a No Match track from the highest. */
static void choose_branch(const Stack *stack, Track *track) {
  for (guint i = 0; track->branch && i < into_head(track)->len; i++) {
    const RwConnector *other = into_head(track)->pdata[i];
    if (other->port == RW_PORT_OUT || !rw_cells_is_forward(stack->cells, other))
      continue;
    const int lower_by = row_of(stack, other->from) - row_of(stack, track->branch->from);
    if (port_of(track) == RW_PORT_OUT ||
        (other->port == port_of(track) && (other->port == RW_PORT_ERROR ? lower_by > 0 : lower_by < 0)))
      track->branch = other;
  }
}

static void note_pull(const Stack *stack, Track *track) {
  double sum = 0;
  guint joins = 0;
  for (guint i = 0; i < out_of_tail(track)->len; i++) {
    const RwConnector *connector = out_of_tail(track)->pdata[i];
    if (connector->port == RW_PORT_OUT) {
      sum += row_of(stack, connector->to) + 0.5;
      joins++;
    }
  }
  track->pull = joins > 0 ? sum / joins : track->row;
}

void rw_cells_assign_rows(RwCells *cells) {
  const guint count = cells->route->components->len;
  g_autoptr(GPtrArray) tracks = g_ptr_array_new_with_free_func((GDestroyNotify)track_free);
  g_autofree Track **track_of = g_new0(Track *, count + 1);
  Stack stack = {cells, tracks, track_of};
  cut_into_tracks(&stack);

  for (int round = 0; round < ROUNDS; round++) {
    for (guint i = 0; round > 0 && i < tracks->len; i++) {
      choose_branch(&stack, tracks->pdata[i]);
      note_pull(&stack, tracks->pdata[i]);
    }
    g_autoptr(GPtrArray) order = order_tracks(&stack);
    push_up(&stack, order);
    pull_down(&stack, order);
  }
  for (guint i = 0; i < count; i++)
    cells->row[i] = row_of(&stack, cells->route->components->pdata[i]);
}
