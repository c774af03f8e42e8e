/* Turns values into what is written, and back. */

#include "engine/core/error.h"
#include "engine/formats/edi/private.h"

#include <glib/gi18n.h>

#define ISA_CONTROL 13

gboolean rw_edi_has_parts(const RwEdiSyntax *syntax, RwSpan span, guint depth) {
  for (guint level = depth; level < RW_EDI_N_LEVELS; level++)
    if (rw_edi_find(syntax, span, syntax->separator[level]))
      return TRUE;
  return FALSE;
}

char *rw_edi_decode(const RwEdiIndex *index, const RwEdiSegment *segment, RwSpan span,
                    const RwEdiAddress *address, const char *place, GError **error) {
  const RwEdiSyntax *syntax = &segment->syntax;
  const guint element = address->depth > 0 ? address->position[RW_EDI_ELEMENT] : 0;
  const gboolean literal = rw_edi_is_literal(segment, element);
  if (syntax->terminator == '\n' ? literal : segment->binary && (literal || element == 0))
    return rw_decode_field(span, index->buffer.source.charset, place, error);

  const gboolean unescapes = syntax->release && !literal && !rw_edi_has_parts(syntax, span, address->depth);
  g_autoptr(GString) text = g_string_sized_new(span.size);
  gboolean released = FALSE;
  for (gsize i = 0; i < span.size; i++) {
    if (rw_is_line_break(span.data[i]))
      continue;
    released = unescapes && !released && span.data[i] == syntax->release;
    if (!released)
      g_string_append_c(text, span.data[i]);
  }
  return rw_decode_field(rw_span_of_gstring(text), index->buffer.source.charset, place, error);
}

static gboolean fail_holding(char character, const char *place, GError **error) {
  if (rw_is_line_break(character))
    return rw_fail(error, RW_ERROR_INVALID, _("The value for %s has a line end, which EDI cannot hold"),
                   place);
  return rw_fail(error, RW_ERROR_INVALID,
                 _("The value for %s has the delimiter “%c”, which cannot be escaped here. Replace it first"),
                 place, g_ascii_isprint(character) ? character : ' ');
}

gboolean rw_edi_escape(const RwEdiSyntax *syntax, RwSpan text, const char *place, GString *out,
                       GError **error) {
  for (const char *at = text.data; at < rw_span_end(text); at++) {
    const gboolean special = *at == syntax->terminator || *at == syntax->release ||
                             memchr(syntax->separator, *at, sizeof syntax->separator);
    if (rw_is_line_break(*at) || (special && !syntax->release))
      return fail_holding(*at, place, error);
    if (special)
      g_string_append_c(out, syntax->release);
    g_string_append_c(out, *at);
  }
  return TRUE;
}

gboolean rw_edi_check_raw(const RwEdiSyntax *syntax, RwSpan text, guint depth, const char *place,
                          GError **error) {
  for (gsize i = 0; i < text.size; i++) {
    const char byte = text.data[i];
    const gboolean releases = byte == syntax->release;
    if (rw_is_line_break(byte) || byte == syntax->terminator || memchr(syntax->separator, byte, depth) ||
        (releases && i + 1 == text.size))
      return fail_holding(byte, place, error);
    i += releases && !rw_is_line_break(text.data[i + 1]);
  }
  return TRUE;
}

char *rw_edi_pad_isa(guint element, const char *text, GError **error) {
  static const guint widths[] = {0, 2, 10, 2, 10, 2, 15, 2, 15, 6, 4, 1, 5, 9, 1, 1, 1};
  const guint width = element < G_N_ELEMENTS(widths) ? widths[element] : 0;
  const gsize length = (gsize)g_utf8_strlen(text, -1);
  if (length > width) {
    rw_fail(error, RW_ERROR_INVALID, _("The value for ISA-%u has %zu characters, and there is room for %u"),
            element, length, width);
    return NULL;
  }
  g_autofree char *padding = g_strnfill(width - length, element == ISA_CONTROL ? '0' : ' ');
  return element == ISA_CONTROL ? g_strconcat(padding, text, NULL) : g_strconcat(text, padding, NULL);
}

static const RwEdiSyntax *get_last_syntax(const RwIndex *base) {
  const RwEdiIndex *index = rw_edi_cast(base);
  return &rw_edi_segment(index, index->segments->len - 1)->syntax;
}

char *rw_edi_respell(const RwIndex *from, const RwIndex *to, const char *text, const char *place,
                     GError **error) {
  const RwEdiSyntax *old = get_last_syntax(from);
  const RwEdiSyntax *syntax = get_last_syntax(to);
  const gboolean gives_delimiters =
      old->is_x12 ? g_str_has_prefix(text, "ISA") && text[3] == old->separator[RW_EDI_ELEMENT]
                  : g_str_has_prefix(text, "UNA") && strlen(text) <= strlen("UNA:+.? '");
  if (gives_delimiters || (memcmp(old->separator, syntax->separator, sizeof old->separator) == 0 &&
                           old->release == syntax->release))
    return g_strdup(text);

  g_autoptr(GString) out = g_string_new(NULL);
  for (const char *at = text; *at; at++) {
    const char *separator = memchr(old->separator, *at, sizeof old->separator);
    if (separator && !syntax->separator[separator - old->separator]) {
      rw_fail(error, RW_ERROR_INVALID,
              _("%s cannot repeat. Elements do from X12 version 00402 and EDIFACT syntax 4 on"), place);
      return NULL;
    }
    at += *at == old->release && at[1];
    if (separator)
      g_string_append_c(out, syntax->separator[separator - old->separator]);
    else if (!rw_edi_escape(syntax, (RwSpan){at, 1}, place, out, error))
      return NULL;
  }
  return g_string_free(g_steal_pointer(&out), FALSE);
}
