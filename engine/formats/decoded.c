#include "engine/formats/decoded.h"

#include "engine/core/error.h"
#include "engine/formats/raw.h"

#include <glib/gi18n.h>

gboolean rw_fail_at(GError **error, RwSpan text, const char *at, const char *what) {
  guint line = 1;
  guint column = 1;
  for (const char *byte = text.data; byte < at; byte++) {
    const gboolean ends_line =
        *byte == '\n' || (*byte == '\r' && (byte + 1 == rw_span_end(text) || byte[1] != '\n'));
    line += (guint)ends_line;
    column = ends_line ? 1 : column + ((*byte & 0xC0) != 0x80);
  }
  return rw_fail(error, RW_ERROR_INVALID, _("Line %u, column %u: %s"), line, column, what);
}

gboolean rw_decoded_init(RwDecoded *decoded, GBytes *bytes, RwEncoding encoding, GError **error) {
  const RwSource source = rw_plain_source(bytes, encoding);
  *decoded = (RwDecoded){.bytes = g_bytes_ref(bytes),
                         .charset = g_intern_string(source.charset),
                         .marked = source.span.size < g_bytes_get_size(bytes),
                         .text = source.span};
  if (g_str_equal(source.charset, "UTF-8")) {
    const char *flaw = NULL;
    return g_utf8_validate_len(source.span.data, source.span.size, &flaw) ||
           rw_fail_at(error, source.span, flaw, _("This is not UTF-8 text. Set the input’s character set"));
  }
  decoded->converted = rw_source_to_text(source, error);
  if (decoded->converted)
    decoded->text = rw_span_of_string(decoded->converted);
  return decoded->converted != NULL;
}

void rw_decoded_clear(RwDecoded *decoded) {
  g_clear_pointer(&decoded->bytes, g_bytes_unref);
  g_clear_pointer(&decoded->converted, g_free);
}

GBytes *rw_decoded_splice(const RwDecoded *decoded, RwSpan old, const char *replacement, GError **error) {
  g_autoptr(GString) text = g_string_sized_new(decoded->text.size + strlen(replacement) + sizeof RW_UTF8_BOM);
  g_string_append(text, decoded->marked ? RW_UTF8_BOM : "");
  rw_string_append_span(text, rw_span_between(decoded->text.data, old.data));
  g_string_append(text, replacement);
  rw_string_append_span(text, rw_span_between(rw_span_end(old), rw_span_end(decoded->text)));
  return decoded->converted ? rw_plain_from_text(text->str, (RwEncoding){decoded->charset, FALSE}, error)
                            : g_string_free_to_bytes(g_steal_pointer(&text));
}

RwSpan rw_blanks_before(RwSpan text, const char *at) {
  const char *start = at;
  while (start > text.data && rw_is_blank(start[-1]))
    start--;
  return rw_span_between(start, at);
}

RwSpan rw_skip_preamble(RwSpan head) {
  const gsize mark = rw_span_has_prefix(head, RW_UTF8_BOM) ? strlen(RW_UTF8_BOM) : 0;
  return rw_span_between(rw_skip_blanks(head.data + mark, rw_span_end(head)), rw_span_end(head));
}
