/* Follows the segment steps of a path, such as OBR[2]/OBX[*]. */

#include "engine/formats/hl7/layout.h"

/* A segment that a path has led to, and where what belongs to it ends at the latest. */
typedef struct {
  guint segment;
  guint end;
} Reached;

static const RwHl7Node *find_leader(const RwHl7Layout *layout, guint segment) {
  const RwHl7Node *place = layout->seats[segment].place;
  return place && place->scope ? place : NULL;
}

static const RwHl7Group *find_scope(const RwHl7Layout *layout, guint leader) {
  const RwHl7Node *place = layout->seats[leader].place;
  const RwHl7Group *group = rw_hl7_group_of(layout, leader);
  for (const RwHl7Node *node = place->parent; node != place->scope; node = node->parent)
    group = &g_array_index(layout->groups, RwHl7Group, group->parent);
  return group;
}

/* A segment that leads no group has what follows it, up to the next of its name or the end of its group. */
static Reached reach(const RwHl7Index *index, const char *id, guint segment, guint end) {
  const RwHl7Layout *layout = rw_hl7_layout_of(index);
  if (find_leader(layout, segment))
    return (Reached){segment, find_scope(layout, segment)->end};
  if (layout->seats[segment].place)
    end = MIN(end, rw_hl7_group_of(layout, segment)->end);
  const RwHl7Run later = rw_hl7_find_between(index, id, segment + 1, end);
  return (Reached){segment, later.count > 0 ? later.entries->segment : end};
}

static RwHl7Run find_members(const RwHl7Index *index, const Reached *leader, const char *id) {
  if (!leader)
    return rw_hl7_find_between(index, id, 0, index->segments->len);
  const RwHl7Layout *layout = rw_hl7_layout_of(index);
  return find_leader(layout, leader->segment)
             ? rw_hl7_roster_find(layout->members, leader->segment, id, 0, index->segments->len)
             : rw_hl7_find_between(index, id, leader->segment + 1, leader->end);
}

static RwHl7Run narrow(RwHl7Run run, guint occurrence) {
  if (occurrence == RW_EVERY)
    return run;
  return occurrence <= run.count ? (RwHl7Run){run.entries + occurrence - 1, 1} : (RwHl7Run){NULL, 0};
}

/* Adds the Reached that the path's leaders from @step onward come to. */
static void follow(const RwHl7Index *index, const RwHl7Path *path, guint step, const Reached *leader,
                   GArray *found) {
  const RwHl7Step *next = &path->leaders[step];
  const RwHl7Run run = narrow(find_members(index, leader, next->segment), next->occurrence);
  for (guint i = 0; i < run.count; i++) {
    const Reached reached =
        reach(index, next->segment, run.entries[i].segment, leader ? leader->end : index->segments->len);
    if (step + 1 < path->n_leaders)
      follow(index, path, step + 1, &reached, found);
    else
      g_array_append_val(found, reached);
  }
}

static GArray *follow_leaders(const RwHl7Index *index, const RwHl7Path *path) {
  GArray *leaders = g_array_new(FALSE, FALSE, sizeof(Reached));
  if (path->n_leaders > 0)
    follow(index, path, 0, NULL, leaders);
  return leaders;
}

/* Returns how many there are, and adds their numbers to @numbers unless that is NULL. */
static guint gather(const RwHl7Index *index, const RwHl7Path *path, guint occurrence, GArray *numbers) {
  g_autoptr(GArray) leaders = follow_leaders(index, path);
  guint count = 0;
  for (guint i = 0; i < (path->n_leaders > 0 ? leaders->len : 1); i++) {
    const Reached *leader = path->n_leaders > 0 ? &g_array_index(leaders, Reached, i) : NULL;
    const RwHl7Run run = narrow(find_members(index, leader, path->segment), occurrence);
    for (guint k = 0; numbers && k < run.count; k++)
      g_array_append_val(numbers, run.entries[k].segment);
    count += run.count;
  }
  return count;
}

GArray *rw_hl7_select(const RwHl7Index *index, const RwHl7Path *path) {
  GArray *numbers = g_array_new(FALSE, FALSE, sizeof(guint));
  gather(index, path, path->occurrence, numbers);
  return numbers;
}

guint rw_hl7_count_segments(const RwHl7Index *index, const RwHl7Path *path) {
  return gather(index, path, RW_EVERY, NULL);
}

int rw_hl7_select_one(const RwHl7Index *index, const RwHl7Path *path) {
  if (path->n_leaders == 0)
    return rw_hl7_find_segment(index, path->segment, path->occurrence);
  g_autoptr(GArray) numbers = rw_hl7_select(index, path);
  return numbers->len > 0 ? (int)g_array_index(numbers, guint, 0) : -1;
}

RwHl7Extent rw_hl7_find_extent(const RwHl7Index *index, const RwHl7Path *path, guint segment) {
  const RwHl7Layout *layout = path->n_leaders > 0 ? rw_hl7_layout_of(index) : NULL;
  if (!layout || !rw_hl7_node_is_head(layout->seats[segment].place))
    return (RwHl7Extent){segment, segment + 1};
  return (RwHl7Extent){rw_hl7_group_of(layout, segment)->start, rw_hl7_group_of(layout, segment)->end};
}

/* The first @id of @leader goes where the structure has it, and else directly after the leader. */
static guint find_first_opening(const RwHl7Index *index, Reached leader, const char *id) {
  const RwHl7Layout *layout = rw_hl7_layout_of(index);
  if (!layout->grammar)
    return leader.end - 1;
  const RwHl7Node *from = layout->seats[leader.segment].place;
  const RwHl7Node *place = rw_hl7_grammar_find_member(layout->grammar, from, id);
  if (place && place->number < from->number)
    return leader.segment - 1;

  guint after = leader.segment;
  for (; after + 1 < leader.end; after++) {
    const RwHl7Node *next = layout->seats[after + 1].place;
    if (next && (!place || next->number <= from->number || next->number > place->number))
      break;
  }
  return after;
}

int rw_hl7_find_opening(const RwHl7Index *index, const RwHl7Path *path) {
  if (path->occurrence == 1 && path->n_leaders == 0)
    return (int)index->segments->len - 1;
  g_autoptr(GArray) leaders = follow_leaders(index, path);
  if (path->occurrence == 1)
    return leaders->len > 0
               ? (int)find_first_opening(index, g_array_index(leaders, Reached, 0), path->segment)
               : -1;

  RwHl7Path previous = *path;
  previous.occurrence--;
  const int segment = rw_hl7_select_one(index, &previous);
  if (segment < 0 || path->n_leaders == 0)
    return segment;
  return (int)(rw_hl7_layout_of(index)->grammar ? rw_hl7_find_extent(index, path, (guint)segment).end
                                                : g_array_index(leaders, Reached, 0).end) -
         1;
}
