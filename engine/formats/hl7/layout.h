#pragma once

/* How a message's segments fit its structure. Nothing is refused: what does not fit stays in the group where
 * it stands. */

#include "engine/formats/hl7/grammar.h"
#include "engine/formats/hl7/roster.h"

/* One occurrence of a group. */
typedef struct {
  guint start; /* segment */
  guint end;   /* the segment after its last */
  int head;    /* segment, or -1 */
  int parent;  /* group, or -1 for the whole message */
} RwHl7Group;

typedef struct {
  const RwHl7Node *place; /* NULL if the structure has none for it there */
  guint group;            /* the innermost */
  gboolean unexpected;    /* which a second head, that has a place, can be too */
} RwHl7Seat;

/* Something required that the message lacks. */
typedef struct {
  const RwHl7Node *place;
  guint before; /* segment */
} RwHl7Gap;

struct RwHl7Layout {
  const RwHl7Grammar *grammar; /* NULL if the structure is unknown */
  RwHl7Seat *seats;            /* one for each segment */
  GArray *groups;              /* RwHl7Group */
  GArray *gaps;                /* RwHl7Gap, in order */
  GArray *members; /* a roster of what belongs to each leader, and of the leaders that it belongs to */
};

/* Built on first use, and kept by the index. */
const RwHl7Layout *rw_hl7_layout_of(const RwHl7Index *index);

static inline const RwHl7Group *rw_hl7_group_of(const RwHl7Layout *layout, guint segment) {
  return &g_array_index(layout->groups, RwHl7Group, layout->seats[segment].group);
}

/* The head of the nearest group around @segment that it does not head itself, or -1. */
int rw_hl7_find_owner(const RwHl7Layout *layout, guint segment);
