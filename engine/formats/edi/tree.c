/* A message as a tree: segments, the repeats of their elements, and components. A field's marks are the
 * segment's number and the positions of the element and the component. */

#include "engine/formats/edi/private.h"

static void add_segment(const RwEdiIndex *index, guint number, GArray *fields) {
  const RwEdiSegment *segment = rw_edi_segment(index, number);
  guint count = 0;
  rw_edi_find_segments(index, segment->tag, 0, index->segments->len, &count);
  const RwField field = {
      .name = g_strdup(segment->tag),
      .path =
          count > 1 ? g_strdup_printf("%s[%u]", segment->tag, segment->occurrence) : g_strdup(segment->tag),
      .pattern = g_strconcat(segment->tag, count > 1 ? "[*]" : "", NULL),
      .shape = RW_SHAPE_RECORD,
      .repeats = count > 1,
      .span = segment->span,
      .marks = {number},
  };
  g_array_append_val(fields, field);
}

/* @repeat is 0 for what stands alone. */
static void add_part(const RwField *parent, guint position, guint repeat, RwShape shape, RwSpan span,
                     GArray *fields) {
  const gboolean is_element = parent->marks[1] == 0;
  const char joint = is_element ? '-' : '.';
  const RwField field = {
      .name = g_strdup_printf("%s.%u", parent->name, position),
      .path = repeat ? g_strdup_printf("%s%c%u[%u]", parent->path, joint, position, repeat)
                     : g_strdup_printf("%s%c%u", parent->path, joint, position),
      .pattern = g_strdup_printf("%s%c%u%s", parent->pattern, joint, position, repeat ? "[*]" : ""),
      .shape = shape,
      .repeats = repeat > 0,
      .span = span,
      .marks = {parent->marks[0], is_element ? position : parent->marks[1], is_element ? 0 : position},
  };
  g_array_append_val(fields, field);
}

static void add_repeats(const RwEdiSyntax *syntax, const RwField *parent, guint element, RwSpan rest,
                        GArray *fields) {
  guint repeat = 1;
  for (RwSpan span; rw_edi_next_part(syntax, &rest, RW_EDI_REPEAT, &span); repeat++)
    add_part(parent, element, repeat > 1 || rest.data ? repeat : 0,
             rw_edi_find(syntax, span, syntax->separator[RW_EDI_COMPONENT]) ? RW_SHAPE_RECORD : RW_SHAPE_TEXT,
             span, fields);
}

/* A tree that is assembled again needs these, since its values may hold the usual delimiters. */
static void add_unusual_delimiters(const RwEdiIndex *index, const RwEdiSegment *segment,
                                   const RwField *parent, GArray *fields) {
  const RwEdiSyntax *usual = &rw_edi_get_dialect(index->format)->usual;
  const char characters[] = {usual->separator[RW_EDI_ELEMENT], usual->terminator};
  for (guint i = 0; i < sizeof characters; i++) {
    const RwEdiPlace place = rw_edi_locate(segment, &(RwEdiAddress){{RW_EDI_ISA_ELEMENT + i}, 1});
    if (place.span.size == 1 && place.span.data[0] != characters[i] && (guchar)place.span.data[0] < 0x80)
      add_part(parent, RW_EDI_ISA_ELEMENT + i, 0, RW_SHAPE_TEXT, place.span, fields);
  }
}

static void add_elements(const RwEdiIndex *index, const RwEdiSegment *segment, const RwField *parent,
                         GArray *fields) {
  RwSpan rest = segment->span;
  guint element = 0;
  for (RwSpan span; rw_edi_next_element(segment, &rest, element, &span); element++) {
    if (element > 0 && rw_edi_is_literal(segment, element))
      add_part(parent, element, 0, RW_SHAPE_TEXT, span, fields);
    else if (element > 0)
      add_repeats(&segment->syntax, parent, element, span, fields);
  }
  if (segment->syntax.is_x12 && rw_edi_is(segment, "ISA"))
    add_unusual_delimiters(index, segment, parent, fields);
}

void rw_edi_list(const RwIndex *base, const RwField *parent, RwFieldSet set, GArray *fields) {
  const RwEdiIndex *index = rw_edi_cast(base);
  for (guint i = 0; !parent && i < index->segments->len; i++)
    add_segment(index, i, fields);
  if (!parent || parent->shape < RW_SHAPE_RECORD)
    return;
  const RwEdiSegment *segment = rw_edi_segment(index, parent->marks[0]);
  if (parent->marks[1] == 0) {
    add_elements(index, segment, parent, fields);
    return;
  }
  RwSpan rest = parent->span;
  guint component = 1;
  for (RwSpan span; rw_edi_next_part(&segment->syntax, &rest, RW_EDI_COMPONENT, &span); component++)
    add_part(parent, component, 0, RW_SHAPE_TEXT, span, fields);
}

char *rw_edi_read(const RwIndex *base, const RwField *field, GError **error) {
  const RwEdiIndex *index = rw_edi_cast(base);
  return rw_edi_decode(index, rw_edi_segment(index, field->marks[0]), field->span,
                       &(RwEdiAddress){{field->marks[1]}, RW_EDI_N_LEVELS}, field->path, error);
}
