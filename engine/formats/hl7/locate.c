/* Follows a path to its bytes. */

#include "engine/formats/hl7/roster.h"

/* Going through the segments is quicker than building a roster, unless there are many and it is done often.
 */
#define MANY_SEGMENTS 64
#define MANY_SEARCHES 16

gboolean rw_hl7_next_field(const RwHl7Index *index, RwSpan *rest, guint position, RwSpan *field) {
  if (position == 1 && rest->data) {
    const RwSpan segment = *rest;
    *rest = segment.size > 3 ? rw_span_skip(segment, 4) : (RwSpan){NULL, 0};
    if (rest->data && rw_hl7_is_literal(segment.data, position)) {
      *field = (RwSpan){segment.data + 3, 1};
      return TRUE;
    }
  }
  return rw_hl7_next_part(rest, index->delimiters.separator[RW_HL7_FIELD], field);
}

gboolean rw_hl7_read_id(const RwHl7Index *index, guint number, char id[4]) {
  const RwSpan segment = rw_hl7_segment(index, number);
  const gboolean is_segment = rw_hl7_is_segment(segment, index->delimiters.separator[RW_HL7_FIELD]);
  memset(id, 0, 4);
  for (guint i = 0; is_segment && i < 3; i++)
    id[i] = g_ascii_toupper(segment.data[i]);
  return is_segment;
}

char *rw_hl7_name_segment(const RwHl7Index *index, guint number) {
  const RwSpan line = rw_hl7_segment(index, number);
  char id[4];
  if (!rw_hl7_read_id(index, number, id))
    return g_utf8_make_valid(line.data, (gssize)MIN(line.size, 3));
  const guint earlier = rw_hl7_find_between(index, id, 0, number).count;
  return earlier > 0 ? g_strdup_printf("%s[%u]", id, earlier + 1) : g_strdup(id);
}

gboolean rw_hl7_segment_is(const RwHl7Index *index, RwSpan segment, const char *id) {
  return segment.size >= 3 && g_ascii_toupper(segment.data[0]) == id[0] &&
         g_ascii_toupper(segment.data[1]) == id[1] && g_ascii_toupper(segment.data[2]) == id[2] &&
         (segment.size == 3 || segment.data[3] == index->delimiters.separator[RW_HL7_FIELD]);
}

int rw_hl7_find_segment(const RwHl7Index *index, const char *id, guint occurrence) {
  int *searches = &((RwHl7Index *)index)->searches;
  if (index->segments->len > MANY_SEGMENTS &&
      (g_atomic_int_get(searches) > MANY_SEARCHES || g_atomic_int_add(searches, 1) > MANY_SEARCHES)) {
    const RwHl7Run run = rw_hl7_find_between(index, id, 0, index->segments->len);
    return occurrence <= run.count ? (int)run.entries[occurrence - 1].segment : -1;
  }
  for (guint i = 0; i < index->segments->len; i++)
    if (rw_hl7_segment_is(index, rw_hl7_segment(index, i), id) && --occurrence == 0)
      return (int)i;
  return -1;
}

/* Narrows @place to its part number @skip, counted from 0. */
static void descend(RwHl7Place *place, const RwHl7Delimiters *delimiters, guint level, guint skip) {
  RwSpan rest = place->span;
  const char separator = (char)(place->literal ? 0 : delimiters->separator[level]);
  guint parts = 0;
  while (rw_hl7_next_part(&rest, separator, &place->span))
    if (parts++ == skip)
      return;
  place->span = (RwSpan){rw_span_end(place->span), 0};
  place->absent = TRUE;
  place->missing[level] = skip + 1 - parts;
}

RwHl7Place rw_hl7_locate(const RwHl7Index *index, RwSpan segment, const RwHl7Path *path) {
  RwHl7Place place = {.span = segment};
  if (path->depth == 0)
    return place;

  /* In MSH the field separator is itself field 1, so the others lie one part earlier. */
  const guint field = path->position[RW_HL7_FIELD];
  const gboolean is_header = g_str_equal(path->segment, "MSH");
  if (is_header && field == 1)
    place.span = (RwSpan){segment.data + 3, MIN(1, segment.size - 3)};
  else
    descend(&place, &index->delimiters, RW_HL7_FIELD, is_header ? field - 1 : field);
  place.literal = is_header && field <= 2;

  for (guint level = RW_HL7_REPEAT; level < path->depth; level++)
    descend(&place, &index->delimiters, level, path->position[level] - 1);
  return place;
}

guint rw_hl7_count_repeats(const RwHl7Index *index, RwSpan segment, const RwHl7Path *path) {
  RwHl7Path whole_field = *path;
  whole_field.depth = RW_HL7_FIELD + 1;
  RwHl7Place field = rw_hl7_locate(index, segment, &whole_field);
  if (field.span.size == 0 || field.literal)
    return field.span.size > 0;
  guint count = 0;
  for (RwSpan repeat; rw_hl7_next_part(&field.span, index->delimiters.separator[RW_HL7_REPEAT], &repeat);)
    count++;
  return count;
}

RwSpan rw_hl7_raw_field(const RwHl7Index *index, const char *id, guint field) {
  const int number = rw_hl7_find_segment(index, id, 1);
  const RwHl7Path path = {.segment = {id[0], id[1], id[2]}, .position = {field}, .depth = RW_HL7_FIELD + 1};
  return number < 0 ? (RwSpan){"", 0}
                    : rw_hl7_locate(index, rw_hl7_segment(index, (guint)number), &path).span;
}
