/* Lists a message's segments, and finds them by tag. */

#include "engine/core/error.h"
#include "engine/formats/edi/private.h"

#include <glib/gi18n.h>

static gpointer make_key(const char *tag) {
  return GUINT_TO_POINTER((guint)tag[0] | (guint)tag[1] << 8 | (guint)tag[2] << 16);
}

static void add_segment(RwEdiIndex *index, RwEdiSegment *segment) {
  GArray *numbers = g_hash_table_lookup(index->by_tag, make_key(segment->tag));
  if (!numbers) {
    numbers = g_array_new(FALSE, FALSE, sizeof(guint));
    g_hash_table_insert(index->by_tag, make_key(segment->tag), numbers);
  }
  g_array_append_val(numbers, index->segments->len);
  segment->occurrence = numbers->len;
  g_array_append_vals(index->segments, segment, 1);
}

static gboolean add_segments(RwEdiIndex *index, GError **error) {
  const RwEdiDialect *dialect = rw_edi_get_dialect(index->format);
  RwEdiSyntax syntax = dialect->usual;
  RwSpan rest = rw_edi_skip_space(index->buffer.source.span);
  RwEdiSegment segment;
  RwEdiScan scan;
  while ((scan = rw_edi_next_segment(&syntax, &rest, TRUE, &segment)) == RW_EDI_FOUND && *segment.tag)
    add_segment(index, &segment);
  if (scan == RW_EDI_BROKEN)
    return rw_edi_fail_syntax(&syntax, error);
  if (index->segments->len == 0)
    return rw_fail(error, RW_ERROR_INVALID, _("This is not an %s message, which starts with %s"),
                   index->format->title, dialect->header[RW_EDI_INTERCHANGE]);
  return scan == RW_EDI_END ||
         rw_fail(
             error, RW_ERROR_INVALID,
             _("Segment %u does not start with a tag. The %s before it may have the terminator in a value"),
             index->segments->len + 1, rw_edi_segment(index, index->segments->len - 1)->tag);
}

RwIndex *rw_edi_index(const RwFormat *format, GBytes *bytes, RwEncoding encoding, GError **error) {
  RwEdiIndex *index = g_new0(RwEdiIndex, 1);
  index->format = format;
  index->segments = g_array_sized_new(FALSE, FALSE, sizeof(RwEdiSegment), 32);
  index->by_tag = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  if (rw_buffer_init(&index->buffer, bytes, rw_edi_choose_encoding(rw_span_of_bytes(bytes), encoding),
                     error) &&
      add_segments(index, error))
    return (RwIndex *)index;
  rw_edi_free_index((RwIndex *)index);
  return NULL;
}

void rw_edi_free_index(RwIndex *index) {
  RwEdiIndex *own = (RwEdiIndex *)index;
  rw_buffer_clear(&own->buffer);
  g_array_unref(own->segments);
  g_hash_table_unref(own->by_tag);
  g_free(own);
}

static guint count_below(const GArray *numbers, guint limit) {
  guint low = 0;
  for (guint high = numbers->len; low < high;) {
    const guint middle = low + (high - low) / 2;
    if (g_array_index(numbers, guint, middle) < limit)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

const guint *rw_edi_find_segments(const RwEdiIndex *index, const char *tag, guint start, guint end,
                                  guint *count) {
  static const guint none = 0;
  const GArray *numbers = g_hash_table_lookup(index->by_tag, make_key(tag));
  *count = 0;
  if (!numbers || start >= end)
    return &none;
  const guint first = count_below(numbers, start);
  *count = count_below(numbers, end) - first;
  return &g_array_index(numbers, guint, first);
}

guint rw_edi_find_first(const RwEdiIndex *index, const char *tag, guint start, guint end) {
  guint count = 0;
  const guint *numbers = rw_edi_find_segments(index, tag, start, end, &count);
  return count > 0 ? numbers[0] : end;
}
