#include "engine/formats/hl7/roster.h"

static RwHl7Entry make_entry(guint leader, const char *id, guint segment) {
  return (RwHl7Entry){leader, (guint)id[0] << 16 | (guint)id[1] << 8 | (guint)id[2], segment};
}

static int compare_entries(const RwHl7Entry *a, const RwHl7Entry *b) {
  if (a->leader != b->leader)
    return a->leader < b->leader ? -1 : 1;
  if (a->name != b->name)
    return a->name < b->name ? -1 : 1;
  return (a->segment > b->segment) - (a->segment < b->segment);
}

void rw_hl7_roster_add(GArray *roster, guint leader, const char *id, guint segment) {
  const RwHl7Entry entry = make_entry(leader, id, segment);
  g_array_append_val(roster, entry);
}

void rw_hl7_roster_sort(GArray *roster) {
  g_array_sort(roster, (GCompareFunc)compare_entries);
}

static guint count_before(const GArray *roster, RwHl7Entry sought) {
  guint low = 0;
  for (guint high = roster->len; low < high;) {
    const guint middle = low + (high - low) / 2;
    if (compare_entries(&g_array_index(roster, RwHl7Entry, middle), &sought) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

RwHl7Run rw_hl7_roster_find(const GArray *roster, guint leader, const char *id, guint start, guint end) {
  const guint first = count_before(roster, make_entry(leader, id, start));
  const guint after = count_before(roster, make_entry(leader, id, end));
  return after > first ? (RwHl7Run){&g_array_index(roster, RwHl7Entry, first), after - first}
                       : (RwHl7Run){NULL, 0};
}

static GArray *list_segments(const RwHl7Index *index) {
  GArray *roster = g_array_sized_new(FALSE, FALSE, sizeof(RwHl7Entry), index->segments->len);
  char id[4];
  for (guint i = 0; i < index->segments->len; i++)
    if (rw_hl7_read_id(index, i, id))
      rw_hl7_roster_add(roster, RW_HL7_WHOLE_MESSAGE, id, i);
  rw_hl7_roster_sort(roster);
  return roster;
}

RwHl7Run rw_hl7_find_between(const RwHl7Index *index, const char *id, guint start, guint end) {
  GArray **roster = &((RwHl7Index *)index)->roster;
  if (g_once_init_enter(roster))
    g_once_init_leave(roster, list_segments(index));
  return rw_hl7_roster_find(*roster, RW_HL7_WHOLE_MESSAGE, id, start, end);
}
