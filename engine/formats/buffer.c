#include "engine/formats/buffer.h"

#include "engine/core/charset.h"
#include "engine/core/error.h"
#include "engine/formats/raw.h"

#include <glib/gi18n.h>

#define SUMMARY_LENGTH 60

gboolean rw_buffer_init(RwBuffer *buffer, GBytes *bytes, RwEncoding encoding, GError **error) {
  const RwSource source = rw_plain_source(bytes, encoding);
  *buffer = (RwBuffer){g_bytes_ref(bytes), source.charset, NULL, source};
  if (rw_charset_is_transparent(source.charset) && g_ascii_strncasecmp(source.charset, "EUC", 3) != 0)
    return TRUE;
  buffer->converted = rw_source_to_text(source, error);
  if (buffer->converted)
    buffer->source = (RwSource){rw_span_of_string(buffer->converted), "UTF-8"};
  return buffer->converted != NULL;
}

void rw_buffer_clear(RwBuffer *buffer) {
  g_clear_pointer(&buffer->bytes, g_bytes_unref);
  g_clear_pointer(&buffer->converted, g_free);
}

char *rw_decode_field(RwSpan span, const char *charset, const char *place, GError **error) {
  char *text = rw_charset_decode(span, charset);
  if (!text)
    rw_fail(error, RW_ERROR_INVALID, _("%s is not %s text. Set the input’s character set"), place, charset);
  return text;
}

gboolean rw_encode_field(const char *text, const char *charset, const char *place, GString *out,
                         GError **error) {
  return rw_charset_encode(rw_span_of_string(text), charset, out) ||
         rw_fail(error, RW_ERROR_INVALID,
                 _("The value for %s has a character that %s lacks. Change the message’s character set"),
                 place, charset);
}

typedef struct {
  RwSpan old;
  GString *text;
} Splice;

static void splice_clear(Splice *splice) {
  g_string_free(splice->text, TRUE);
}

GArray *rw_splices_new(void) {
  GArray *splices = g_array_new(FALSE, FALSE, sizeof(Splice));
  g_array_set_clear_func(splices, (GDestroyNotify)splice_clear);
  return splices;
}

void rw_splices_add(GArray *splices, RwSpan old, RwSpan text) {
  g_array_append_vals(splices, &(Splice){old, g_string_new_len(text.data, (gssize)text.size)}, 1);
}

static int compare_splices(const Splice *a, const Splice *b) {
  return (a->old.data > b->old.data) - (a->old.data < b->old.data);
}

GBytes *rw_buffer_splice(const RwBuffer *buffer, GArray *splices, GError **error) {
  if (splices->len == 0)
    return g_bytes_ref(buffer->bytes);
  g_array_sort(splices, (GCompareFunc)compare_splices);
  const char *done = buffer->converted ? buffer->converted : rw_span_of_bytes(buffer->bytes).data;
  g_autoptr(GString) out = g_string_sized_new(buffer->source.span.size);
  for (guint i = 0; i < splices->len; i++) {
    const Splice *splice = &g_array_index(splices, Splice, i);
    if (splice->old.data < done)
      continue;
    rw_string_append_span(out, rw_span_between(done, splice->old.data));
    rw_string_append_span(out, rw_span_of_gstring(splice->text));
    done = rw_span_end(splice->old);
  }
  rw_string_append_span(out, rw_span_between(done, rw_span_end(buffer->source.span)));
  return buffer->converted ? rw_plain_from_text(out->str, (RwEncoding){buffer->charset, FALSE}, error)
                           : g_string_free_to_bytes(g_steal_pointer(&out));
}

char *rw_buffer_summarise(const RwBuffer *buffer, RwSpan span) {
  /* No character has more than four bytes. */
  span.size = MIN(span.size, (gsize)SUMMARY_LENGTH * 4);
  char *text = rw_charset_decode(span, buffer->source.charset);
  if (!text)
    text = g_utf8_make_valid(span.data, (gssize)span.size);
  if (g_utf8_strlen(text, -1) > SUMMARY_LENGTH)
    *g_utf8_offset_to_pointer(text, SUMMARY_LENGTH) = '\0';
  return g_strstrip(g_strdelimit(text, "\r\n\t", ' '));
}

const char *rw_span_find_line_end(RwSpan span, const char *otherwise) {
  while (span.size > 0 && !rw_is_line_break(span.data[0]))
    span = rw_span_skip(span, 1);
  if (span.size == 0)
    return otherwise;
  return rw_span_has_prefix(span, "\r\n") ? "\r\n" : span.data[0] == '\r' ? "\r" : "\n";
}

gboolean rw_split_mark(RwSpan data, RwPiece *piece) {
  const gboolean marked = rw_span_has_prefix(data, RW_UTF8_BOM);
  if (marked)
    *piece = (RwPiece){.kind = RW_PIECE_FILLER, .size = strlen(RW_UTF8_BOM)};
  return marked;
}

RwSource rw_buffer_get_source(const RwIndex *index) {
  return ((const RwBuffer *)index)->source;
}

char *rw_buffer_to_text(const RwIndex *index, GError **error) {
  return rw_source_to_text(rw_buffer_get_source(index), error);
}

GBytes *rw_buffer_write(const RwIndex *index, const char *charset, GError **error) {
  return rw_source_write(((const RwBuffer *)index)->bytes, rw_buffer_get_source(index), charset, error);
}
