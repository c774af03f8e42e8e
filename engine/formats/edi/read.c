/* Reads values and counts out of an index. */

#include "engine/formats/edi/private.h"

GArray *rw_edi_find_places(const RwEdiSegment *segment, const RwEdiAddress *address) {
  GArray *places = g_array_new(FALSE, FALSE, sizeof(RwEdiPlace));
  const guint element = address->position[RW_EDI_ELEMENT];
  if (address->position[RW_EDI_REPEAT] != RW_EVERY) {
    const RwEdiPlace place = rw_edi_locate(segment, address);
    return g_array_append_val(places, place);
  }
  const RwEdiSyntax *syntax =
      rw_edi_is_literal(segment, element) ? &(const RwEdiSyntax){0} : &segment->syntax;
  RwSpan rest = rw_edi_locate(segment, &(RwEdiAddress){{element}, 1}).span;
  if (rest.size == 0)
    return places;
  for (RwSpan repeat; rw_edi_next_part(syntax, &rest, RW_EDI_REPEAT, &repeat);) {
    const RwEdiPlace place = rw_edi_descend(segment, repeat, RW_EDI_COMPONENT, address);
    g_array_append_val(places, place);
  }
  return places;
}

static gboolean add_values(const RwEdiIndex *index, const RwEdiSegment *segment, const RwEdiPath *path,
                           GPtrArray *values, GError **error) {
  g_autoptr(GArray) places = rw_edi_find_places(segment, &path->address);
  for (guint i = 0; i < places->len; i++) {
    const RwEdiPlace *place = &g_array_index(places, RwEdiPlace, i);
    char *value = place->absent
                      ? NULL
                      : rw_edi_decode(index, segment, place->span, &path->address, path->base.text, error);
    if (!value && !place->absent)
      return FALSE;
    g_ptr_array_add(values, value);
  }
  return TRUE;
}

gboolean rw_edi_get(const RwIndex *base, const RwPath *base_path, GPtrArray *values, GError **error) {
  const RwEdiIndex *index = rw_edi_cast(base);
  const RwEdiPath *path = (const RwEdiPath *)base_path;
  const RwEdiStep *last = &path->steps[path->n_steps - 1];
  g_autoptr(GArray) scopes = rw_edi_find_scopes(index, path);
  for (guint i = 0; i < scopes->len; i++) {
    guint count = 0;
    const guint *numbers = rw_edi_choose(index, last, g_array_index(scopes, RwEdiScope, i), &count);
    for (guint j = 0; j < count; j++)
      if (!add_values(index, rw_edi_segment(index, numbers[j]), path, values, error))
        return FALSE;
    if (count == 0 && last->occurrence != RW_EVERY && path->address.position[RW_EDI_REPEAT] != RW_EVERY)
      g_ptr_array_add(values, NULL);
  }
  return TRUE;
}

guint rw_edi_count(const RwIndex *base, const RwPath *base_path) {
  const RwEdiIndex *index = rw_edi_cast(base);
  const RwEdiPath *path = (const RwEdiPath *)base_path;
  const RwEdiAddress repeats = {{path->address.position[RW_EDI_ELEMENT], RW_EVERY}, RW_EDI_REPEAT + 1};
  RwEdiStep last = path->steps[path->n_steps - 1];
  if (path->address.depth == 0)
    last.occurrence = RW_EVERY;
  g_autoptr(GArray) scopes = rw_edi_find_scopes(index, path);
  guint total = 0;
  for (guint i = 0; i < scopes->len; i++) {
    guint count = 0;
    const guint *numbers = rw_edi_choose(index, &last, g_array_index(scopes, RwEdiScope, i), &count);
    total += path->address.depth == 0 ? count : 0;
    for (guint j = 0; path->address.depth > 0 && j < count; j++) {
      g_autoptr(GArray) places = rw_edi_find_places(rw_edi_segment(index, numbers[j]), &repeats);
      total += places->len;
    }
  }
  return total;
}

/* The transaction's type and control number. */
char *rw_edi_summarise(const RwIndex *base) {
  const RwEdiIndex *index = rw_edi_cast(base);
  const RwEdiDialect *dialect = rw_edi_get_dialect(index->format);
  guint count = 0;
  const guint *numbers =
      rw_edi_find_segments(index, dialect->header[RW_EDI_TRANSACTION], 0, index->segments->len, &count);
  if (count == 0)
    return g_strdup(rw_edi_segment(index, 0)->tag);
  const RwEdiSegment *header = rw_edi_segment(index, numbers[0]);
  g_autofree char *type = rw_edi_dup_element(header, header->syntax.is_x12 ? 1 : 2);
  g_autofree char *control = rw_edi_dup_element(header, dialect->control[RW_EDI_TRANSACTION]);
  const int length = (int)strcspn(type, (const char[]){header->syntax.separator[RW_EDI_COMPONENT], '\0'});
  return count == 1 ? g_strdup_printf("%.*s %s", length, type, control)
                    : g_strdup_printf("%.*s %s +%u", length, type, control, count - 1);
}

RwShape rw_edi_shape_at(const RwIndex *base, const RwPath *base_path) {
  const RwEdiIndex *index = rw_edi_cast(base);
  const RwEdiPath *path = (const RwEdiPath *)base_path;
  g_autoptr(GArray) scopes = rw_edi_find_scopes(index, path);
  guint count = 0;
  const guint *numbers = scopes->len > 0 ? rw_edi_choose(index, &path->steps[path->n_steps - 1],
                                                         g_array_index(scopes, RwEdiScope, 0), &count)
                                         : NULL;
  if (count == 0)
    return RW_SHAPE_TEXT;
  const RwEdiSegment *segment = rw_edi_segment(index, numbers[0]);
  const RwEdiPlace place = rw_edi_locate(segment, &path->address);
  const gboolean is_literal =
      path->address.depth > 0 && rw_edi_is_literal(segment, path->address.position[RW_EDI_ELEMENT]);
  return !place.absent && !is_literal && rw_edi_has_parts(&segment->syntax, place.span, path->address.depth)
             ? RW_SHAPE_RECORD
             : RW_SHAPE_TEXT;
}
