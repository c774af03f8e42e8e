/* Fits segments to a structure in one pass, from the first to the last. */

#include "engine/formats/hl7/layout.h"

#include "engine/formats/hl7/dictionary.h"

typedef struct {
  const RwHl7Index *index;
  RwHl7Layout *layout;
  const RwHl7Node *at; /* the last place that was taken */
  int *latest;         /* by node: a place's last segment, or a group's last occurrence; -1 if none */
  guint segment;
  char id[4];
} Fitter;

/* A step to @place, which is made by entering @entered, or by starting it again. */
typedef struct {
  const RwHl7Node *entered;
  const RwHl7Node *place;
  gboolean unexpected;
} Move;

static RwHl7Group *latest_group(const Fitter *fitter, const RwHl7Node *group) {
  return &g_array_index(fitter->layout->groups, RwHl7Group, fitter->latest[group->number]);
}

/* The place for @id that @node can start with. */
static const RwHl7Node *find_start(const RwHl7Node *node, const char *id) {
  if (node->ids)
    return rw_hl7_node_takes(node, id) ? node : NULL;
  for (const RwHl7Node *child = node->first; child; child = child->next) {
    const RwHl7Node *place = find_start(child, id);
    if (place || child->required)
      return place;
  }
  return NULL;
}

static Move find_next(const Fitter *fitter) {
  for (const RwHl7Node *node = fitter->at; node->parent; node = node->parent)
    for (const RwHl7Node *next = node->repeats ? node : node->next; next; next = next->next) {
      const RwHl7Node *place = find_start(next, fitter->id);
      if (place)
        return (Move){next, place, FALSE};
    }
  return (Move){0};
}

/* Starts again the innermost open group that has such a head. */
static Move find_restart(const Fitter *fitter) {
  for (const RwHl7Node *group = fitter->at->parent; group->parent; group = group->parent)
    if (group->head && rw_hl7_node_takes(group->head, fitter->id))
      return (Move){group, group->head, !group->repeats};
  return (Move){0};
}

/* An ORC after an order is the next order, though it could also open that order's optional prior results. */
static Move choose_move(const Fitter *fitter) {
  const Move next = find_next(fitter);
  const Move restart = find_restart(fitter);
  if (!next.place)
    return restart;
  const gboolean opens_option =
      !next.entered->ids && !next.entered->required && next.entered->number > fitter->at->number;
  return opens_option && restart.place && !restart.unexpected && restart.entered->end >= next.entered->end
             ? restart
             : next;
}

/* Notes what is required from @node up to its sibling @end, or to the last if that is NULL. */
static void skip(const Fitter *fitter, const RwHl7Node *node, const RwHl7Node *end) {
  for (; node && node != end; node = node->next) {
    if (node->required && node->ids)
      g_array_append_vals(fitter->layout->gaps, &(RwHl7Gap){node, fitter->segment}, 1);
    else if (node->required)
      skip(fitter, node->first, NULL);
  }
}

/* Closes groups as far as the one that holds @entered, or all if that is NULL. */
static void leave(const Fitter *fitter, const RwHl7Node *entered) {
  for (const RwHl7Node *node = fitter->at; node != entered && node->parent; node = node->parent) {
    const gboolean arrives = entered && entered->parent == node->parent;
    skip(fitter, node->next, arrives ? entered : NULL);
    if (arrives)
      return;
    latest_group(fitter, node->parent)->end = fitter->segment;
  }
}

static void open_groups(const Fitter *fitter, const RwHl7Node *entered, const RwHl7Node *node) {
  if (node != entered)
    open_groups(fitter, entered, node->parent);
  if (node->ids)
    return;
  const RwHl7Group group = {fitter->segment, fitter->index->segments->len, -1,
                            node->parent ? fitter->latest[node->parent->number] : -1};
  fitter->latest[node->number] = (int)fitter->layout->groups->len;
  g_array_append_val(fitter->layout->groups, group);
}

/* The segment at @leader, if the group that it leads is still open; else -1. */
static int find_leading(const Fitter *fitter, const RwHl7Node *leader) {
  const RwHl7Node *scope = leader->scope;
  const int segment = scope ? fitter->latest[leader->number] : -1;
  if (segment < 0)
    return -1;
  const RwHl7Group *group = latest_group(fitter, scope);
  return (guint)segment >= group->start && group->end > fitter->segment ? segment : -1;
}

static void enrol(const Fitter *fitter, const RwHl7Node *leader, gboolean both_ways) {
  const int segment = find_leading(fitter, leader);
  char id[4];
  if (segment < 0)
    return;
  rw_hl7_roster_add(fitter->layout->members, (guint)segment, fitter->id, fitter->segment);
  if (both_ways && rw_hl7_read_id(fitter->index, (guint)segment, id) && !g_str_equal(id, fitter->id))
    rw_hl7_roster_add(fitter->layout->members, fitter->segment, id, (guint)segment);
}

static void take_place(Fitter *fitter, Move move) {
  open_groups(fitter, move.entered, move.place);
  fitter->at = move.place;
  fitter->latest[move.place->number] = (int)fitter->segment;
  if (rw_hl7_node_is_head(move.place))
    latest_group(fitter, move.place->parent)->head = (int)fitter->segment;
  for (guint i = 0; i < move.place->leaders->len; i++)
    enrol(fitter, move.place->leaders->pdata[i], move.place->scope != NULL);
}

static void fit_segment(Fitter *fitter) {
  const gboolean is_segment = rw_hl7_read_id(fitter->index, fitter->segment, fitter->id);
  const Move move = is_segment ? choose_move(fitter) : (Move){0};
  if (move.place) {
    leave(fitter, move.entered);
    take_place(fitter, move);
  }
  for (guint i = 0; is_segment && !move.place && i <= fitter->at->number; i++)
    enrol(fitter, rw_hl7_grammar_node(fitter->layout->grammar, i), FALSE);
  fitter->layout->seats[fitter->segment] = (RwHl7Seat){
      move.place, (guint)fitter->latest[fitter->at->parent->number], !move.place || move.unexpected};
}

static void fit(const RwHl7Index *index, RwHl7Layout *layout) {
  const RwHl7Node *root = rw_hl7_grammar_node(layout->grammar, 0);
  g_autofree int *latest = g_new(int, root->end);
  memset(latest, -1, root->end * sizeof(int));
  Fitter fitter = {index, layout, NULL, latest, 0, "MSH"};
  take_place(&fitter, (Move){root, root->first, FALSE});
  layout->seats[0].place = root->first;
  for (fitter.segment = 1; fitter.segment < index->segments->len; fitter.segment++)
    fit_segment(&fitter);
  leave(&fitter, NULL);
  rw_hl7_roster_sort(layout->members);
}

static RwHl7Layout *layout_new(const RwHl7Index *index) {
  RwHl7Layout *layout = g_new(RwHl7Layout, 1);
  *layout = (RwHl7Layout){rw_hl7_grammar_of(index), g_new0(RwHl7Seat, index->segments->len),
                          g_array_new(FALSE, FALSE, sizeof(RwHl7Group)),
                          g_array_new(FALSE, FALSE, sizeof(RwHl7Gap)),
                          g_array_new(FALSE, FALSE, sizeof(RwHl7Entry))};
  if (layout->grammar)
    fit(index, layout);
  else
    g_array_append_vals(layout->groups, &(RwHl7Group){0, index->segments->len, -1, -1}, 1);
  return layout;
}

void rw_hl7_layout_free(RwHl7Layout *layout) {
  g_array_unref(layout->groups);
  g_array_unref(layout->gaps);
  g_array_unref(layout->members);
  g_free(layout->seats);
  g_free(layout);
}

const RwHl7Layout *rw_hl7_layout_of(const RwHl7Index *index) {
  RwHl7Layout **layout = &((RwHl7Index *)index)->layout;
  if (g_once_init_enter(layout))
    g_once_init_leave(layout, layout_new(index));
  return *layout;
}

int rw_hl7_find_owner(const RwHl7Layout *layout, guint segment) {
  for (int number = (int)layout->seats[segment].group; number >= 0;) {
    const RwHl7Group *group = &g_array_index(layout->groups, RwHl7Group, number);
    if (group->head >= 0 && group->head != (int)segment)
      return group->head;
    number = group->parent;
  }
  return -1;
}
