/* Reads values, counts and paths out of an index. */

#include "engine/core/charset.h"
#include "engine/formats/hl7/private.h"

static gboolean has_parts(const RwHl7Index *index, RwSpan span, guint depth) {
  for (guint level = depth; level < RW_HL7_N_LEVELS; level++) {
    const char separator = index->delimiters.separator[level];
    if (separator && memchr(span.data, separator, span.size))
      return TRUE;
  }
  return FALSE;
}

char *rw_hl7_read_place(const RwHl7Index *index, const RwHl7Place *place, guint depth) {
  if (place->literal || has_parts(index, place->span, depth))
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
  if (path->position[RW_HL7_REPEAT] != RW_HL7_EVERY)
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
  const RwHl7Path *path = (const RwHl7Path *)base_path;
  if (path->occurrence != RW_HL7_EVERY) {
    const int number = rw_hl7_find_segment(index, path->segment, path->occurrence);
    if (number >= 0)
      return add_values(index, rw_hl7_segment(index, (guint)number), path, values, error);
    if (!base_path->many)
      g_ptr_array_add(values, NULL);
    return TRUE;
  }
  for (guint i = 0; i < index->segments->len; i++) {
    const RwSpan segment = rw_hl7_segment(index, i);
    if (rw_hl7_segment_is(index, segment, path->segment) && !add_values(index, segment, path, values, error))
      return FALSE;
  }
  return TRUE;
}

guint rw_hl7_count(const RwIndex *base, const RwPath *base_path) {
  const RwHl7Index *index = rw_hl7_cast(base);
  const RwHl7Path *path = (const RwHl7Path *)base_path;
  guint occurrence = 0;
  guint repeats = 0;
  for (guint i = 0; i < index->segments->len; i++) {
    const RwSpan segment = rw_hl7_segment(index, i);
    if (!rw_hl7_segment_is(index, segment, path->segment))
      continue;
    occurrence++;
    if (path->depth > 0 && (path->occurrence == occurrence || path->occurrence == RW_HL7_EVERY))
      repeats += rw_hl7_count_repeats(index, segment, path);
  }
  return path->depth > 0 ? repeats : occurrence;
}

static void walk_parts(const RwHl7Index *index, RwSpan span, guint level, GString *path, GPtrArray *paths) {
  if (span.size == 0)
    return;
  if (!has_parts(index, span, level)) {
    g_ptr_array_add(paths, g_strdup(path->str));
    return;
  }
  const gsize length = path->len;
  guint position = 1;
  for (RwSpan part; rw_hl7_next_part(&span, index->delimiters.separator[level], &part); position++) {
    if (level != RW_HL7_REPEAT)
      g_string_append_printf(path, ".%u", position);
    else if (position > 1 || span.data)
      g_string_append_printf(path, "[%u]", position);
    walk_parts(index, part, level + 1, path, paths);
    g_string_truncate(path, length);
  }
}

void rw_hl7_walk(const RwIndex *base, GPtrArray *paths) {
  const RwHl7Index *index = rw_hl7_cast(base);
  const char separator = index->delimiters.separator[RW_HL7_FIELD];
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GString) path = g_string_new(NULL);

  for (guint i = 0; i < index->segments->len; i++) {
    RwSpan rest = rw_hl7_segment(index, i);
    if (!rw_hl7_is_segment(rest, separator))
      continue;
    char *id = g_ascii_strup(rest.data, 3);
    const guint occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(seen, id)) + 1;
    g_hash_table_replace(seen, id, GUINT_TO_POINTER(occurrence));

    const gboolean is_header = g_str_equal(id, "MSH");
    rest = rw_span_skip(rest, MIN(rest.size, 4));
    guint field = is_header ? 2 : 1;
    for (RwSpan part; rw_hl7_next_part(&rest, separator, &part); field++) {
      g_string_assign(path, id);
      if (occurrence > 1)
        g_string_append_printf(path, "[%u]", occurrence);
      g_string_append_printf(path, "-%u", field);
      if (!is_header || field > 2)
        walk_parts(index, part, RW_HL7_REPEAT, path, paths);
    }
  }
}

char *rw_hl7_summarise(const RwIndex *base) {
  const RwSpan type = rw_hl7_raw_field(rw_hl7_cast(base), "MSH", 9);
  const RwSpan id = rw_hl7_raw_field(rw_hl7_cast(base), "MSH", 10);
  g_autofree char *summary =
      g_strdup_printf("%.*s %.*s", (int)MIN(type.size, 40), type.data, (int)MIN(id.size, 60), id.data);
  return g_strstrip(g_utf8_make_valid(summary, -1));
}
