/* Reads values and counts out of an index. */

#include "engine/core/charset.h"
#include "engine/formats/hl7/private.h"

gboolean rw_hl7_has_parts(const RwHl7Index *index, RwSpan span, guint depth) {
  for (guint level = depth; level < RW_HL7_N_LEVELS; level++) {
    const char separator = index->delimiters.separator[level];
    if (separator && memchr(span.data, separator, span.size))
      return TRUE;
  }
  return FALSE;
}

char *rw_hl7_read_place(const RwHl7Index *index, const RwHl7Place *place, guint depth) {
  if (place->literal || rw_hl7_has_parts(index, place->span, depth))
    return rw_charset_decode(place->span, rw_hl7_body_charset(index));
  return rw_hl7_unescape(index, place->span);
}

static gboolean add_value(const RwHl7Index *index, RwSpan segment, const RwHl7Path *path, GPtrArray *values,
                          GError **error) {
  const RwHl7Place place = rw_hl7_locate(index, segment, path);
  char *value = place.absent ? NULL : rw_hl7_read_place(index, &place, path->depth);
  if (!value && !place.absent)
    return rw_hl7_fail_decoding(index, path->base.text, error);
  g_ptr_array_add(values, value);
  return TRUE;
}

static gboolean add_values(const RwHl7Index *index, RwSpan segment, const RwHl7Path *path, GPtrArray *values,
                           GError **error) {
  if (path->position[RW_HL7_REPEAT] != RW_EVERY)
    return add_value(index, segment, path, values, error);

  RwHl7Path one = *path;
  one.depth = RW_HL7_FIELD + 1;
  one.position[RW_HL7_REPEAT] = 1;
  RwHl7Place field = rw_hl7_locate(index, segment, &one);
  if (field.literal)
    return add_value(index, segment, &one, values, error);

  /* Each repeat is read as field 0 of a segment of its own, which keeps the work linear. */
  one.depth = path->depth;
  one.position[RW_HL7_FIELD] = 0;
  one.segment[0] = '\0';
  if (field.span.size == 0)
    return TRUE;
  for (RwSpan repeat; rw_hl7_next_part(&field.span, index->delimiters.separator[RW_HL7_REPEAT], &repeat);)
    if (!add_value(index, repeat, &one, values, error))
      return FALSE;
  return TRUE;
}

gboolean rw_hl7_get(const RwIndex *base, const RwPath *base_path, GPtrArray *values, GError **error) {
  const RwHl7Index *index = rw_hl7_cast(base);
  RwHl7Path buffer;
  const RwHl7Path *path = rw_hl7_path_for(index, base_path, &buffer, error);
  if (!path)
    return FALSE;
  if (!base_path->many) {
    const int number = rw_hl7_select_one(index, path);
    if (number < 0)
      g_ptr_array_add(values, NULL);
    return number < 0 || add_value(index, rw_hl7_segment(index, (guint)number), path, values, error);
  }
  g_autoptr(GArray) numbers = rw_hl7_select(index, path);
  for (guint i = 0; i < numbers->len; i++)
    if (!add_values(index, rw_hl7_segment(index, g_array_index(numbers, guint, i)), path, values, error))
      return FALSE;
  return TRUE;
}

guint rw_hl7_count(const RwIndex *base, const RwPath *base_path) {
  const RwHl7Index *index = rw_hl7_cast(base);
  RwHl7Path buffer;
  const RwHl7Path *path = rw_hl7_path_for(index, base_path, &buffer, NULL);
  if (!path || path->depth == 0)
    return path ? rw_hl7_count_segments(index, path) : 0;
  g_autoptr(GArray) numbers = rw_hl7_select(index, path);
  guint repeats = 0;
  for (guint i = 0; i < numbers->len; i++)
    repeats += rw_hl7_count_repeats(index, rw_hl7_segment(index, g_array_index(numbers, guint, i)), path);
  return repeats;
}

char *rw_hl7_summarise(const RwIndex *base) {
  const RwSpan type = rw_hl7_raw_field(rw_hl7_cast(base), "MSH", 9);
  const RwSpan id = rw_hl7_raw_field(rw_hl7_cast(base), "MSH", 10);
  g_autofree char *summary =
      g_strdup_printf("%.*s %.*s", (int)MIN(type.size, 40), type.data, (int)MIN(id.size, 60), id.data);
  return g_strstrip(g_utf8_make_valid(summary, -1));
}

RwShape rw_hl7_shape_at(const RwIndex *base, const RwPath *base_path) {
  const RwHl7Index *index = rw_hl7_cast(base);
  RwHl7Path buffer;
  const RwHl7Path *path = rw_hl7_path_for(index, base_path, &buffer, NULL);
  const int number = path ? rw_hl7_select_one(index, path) : -1;
  if (number < 0)
    return RW_SHAPE_TEXT;
  const RwHl7Place place = rw_hl7_locate(index, rw_hl7_segment(index, (guint)number), path);
  return !place.absent && !place.literal && rw_hl7_has_parts(index, place.span, path->depth) ? RW_SHAPE_RECORD
                                                                                             : RW_SHAPE_TEXT;
}
