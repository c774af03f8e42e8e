#include "engine/formats/raw.h"

#include "engine/core/charset.h"
#include "engine/core/error.h"

#include <glib/gi18n.h>

gboolean rw_split_whole(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece) {
  *piece = (RwPiece){.kind = RW_PIECE_MESSAGE, .size = data.size};
  return at_end;
}

RwSource rw_plain_source(GBytes *bytes, RwEncoding encoding) {
  const RwSpan span = rw_span_of_bytes(bytes);
  if (rw_span_has_prefix(span, RW_UTF8_BOM))
    return (RwSource){rw_span_skip(span, strlen(RW_UTF8_BOM)), "UTF-8"};
  return (RwSource){span, encoding.charset ? encoding.charset : "UTF-8"};
}

char *rw_source_to_text(RwSource source, GError **error) {
  char *text = rw_charset_decode(source.span, source.charset);
  if (!text)
    rw_fail(error, RW_ERROR_INVALID, _("The message is not %s text. Set the input’s character set"),
            source.charset);
  return text;
}

GBytes *rw_plain_from_text(const char *text, RwEncoding encoding, GError **error) {
  g_autoptr(GString) out = g_string_new(NULL);
  if (rw_charset_encode(rw_span_of_string(text), encoding.charset ? encoding.charset : "UTF-8", out))
    return g_string_free_to_bytes(g_steal_pointer(&out));
  rw_fail(error, RW_ERROR_INVALID, _("The text has a character that %s lacks. Choose another character set"),
          encoding.charset);
  return NULL;
}

GBytes *rw_source_write(GBytes *bytes, RwSource source, const char *charset, GError **error) {
  if (!charset)
    return g_bytes_ref(bytes);
  g_autofree char *text = rw_source_to_text(source, error);
  return text ? rw_plain_from_text(text, (RwEncoding){charset, FALSE}, error) : NULL;
}

typedef struct {
  GBytes *bytes;
  RwSource source;
} Index;

static RwPath *parse_path(const RwFormat *format, const char *text, GError **error) {
  rw_fail(error, RW_ERROR_INVALID,
          _("A raw message has no fields, so “%s” cannot be read. De-batch it into a format first"), text);
  return NULL;
}

static RwIndex *make_index(const RwFormat *format, GBytes *bytes, RwEncoding encoding, GError **error) {
  return g_memdup2(&(Index){g_bytes_ref(bytes), rw_plain_source(bytes, encoding)}, sizeof(Index));
}

static void free_index(RwIndex *index) {
  g_bytes_unref(((Index *)index)->bytes);
  g_free(index);
}

static RwSource get_source(const RwIndex *index) {
  return ((const Index *)index)->source;
}

static char *to_text(const RwIndex *index, GError **error) {
  return rw_source_to_text(get_source(index), error);
}

static GBytes *write_bytes(const RwIndex *index, const char *charset, GError **error) {
  return rw_source_write(((const Index *)index)->bytes, get_source(index), charset, error);
}

static char *summarise(const RwIndex *index) {
  return g_format_size(g_bytes_get_size(((const Index *)index)->bytes));
}

static gboolean escape(const RwFormat *format, const char *text, GString *out, GError **error) {
  g_string_append(out, text);
  return TRUE;
}

const RwFormat rw_raw_format = {
    .name = "raw",
    .title = N_("Raw"),
    .extensions = (const char *const[]){".dat", NULL},
    .is_binary = TRUE,
    .split = rw_split_whole,
    .parse_path = parse_path,
    .index = make_index,
    .free_index = free_index,
    .source = get_source,
    .to_text = to_text,
    .from_text = rw_plain_from_text,
    .write = write_bytes,
    .summarise = summarise,
    .escape = escape,
};
