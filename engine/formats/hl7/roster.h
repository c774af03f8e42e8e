#pragma once

/* Finds the segments of one name, under one leader, in logarithmic time. */

#include "engine/formats/hl7/private.h"

/* The leader under which a message's own roster has every segment. */
#define RW_HL7_WHOLE_MESSAGE G_MAXUINT

typedef struct {
  guint leader;
  guint name;
  guint segment;
} RwHl7Entry;

/* Entries in the message's order. Borrowed from a roster. */
typedef struct {
  const RwHl7Entry *entries;
  guint count;
} RwHl7Run;

/* A roster is an array of RwHl7Entry, which is sorted once all have been added. */
void rw_hl7_roster_add(GArray *roster, guint leader, const char *id, guint segment);
void rw_hl7_roster_sort(GArray *roster);
/* Those from segment @start up to, and without, @end. */
RwHl7Run rw_hl7_roster_find(const GArray *roster, guint leader, const char *id, guint start, guint end);

/* The same among all of a message's segments. The index keeps the roster that this builds. */
RwHl7Run rw_hl7_find_between(const RwHl7Index *index, const char *id, guint start, guint end);
