/* Character sets, which EDIFACT names in UNB-1.1. */

#include "engine/core/charset.h"
#include "engine/core/error.h"
#include "engine/formats/edi/edi.h"
#include "engine/formats/edi/private.h"
#include "engine/formats/raw.h"

#include <glib/gi18n.h>

/* UNOA and UNOB are subsets of ASCII, which every usable set includes, so they decide nothing. */
static const struct {
  const char *identifier;
  const char *charset;
} sets[] = {
    {"UNOC", "ISO-8859-1"}, {"UNOD", "ISO-8859-2"}, {"UNOE", "ISO-8859-5"}, {"UNOF", "ISO-8859-7"},
    {"UNOG", "ISO-8859-3"}, {"UNOH", "ISO-8859-4"}, {"UNOI", "ISO-8859-6"}, {"UNOJ", "ISO-8859-8"},
    {"UNOK", "ISO-8859-9"}, {"UNOW", "UTF-8"},      {"UNOY", "UTF-8"},
};

RwSpan rw_edi_find_identifier(RwSpan text) {
  RwEdiSyntax syntax = rw_edi_get_dialect(&rw_edifact_format)->usual;
  RwEdiSegment segment;
  text = rw_edi_skip_space(text);
  while (rw_edi_starts_interchange(&syntax, text) &&
         rw_edi_next_segment(&syntax, &text, TRUE, &segment) == RW_EDI_FOUND)
    if (rw_edi_is(&segment, "UNB"))
      return rw_edi_locate(&segment, &(RwEdiAddress){{1, 1, 1}, RW_EDI_N_LEVELS}).span;
  return (RwSpan){0};
}

static const char *find_declared(RwSpan identifier) {
  for (gsize i = 0; i < G_N_ELEMENTS(sets); i++)
    if (rw_edi_starts_with(identifier, sets[i].identifier))
      return sets[i].charset;
  return NULL;
}

RwEncoding rw_edi_choose_encoding(RwSpan text, RwEncoding encoding) {
  const RwSpan identifier = encoding.forced ? (RwSpan){0} : rw_edi_find_identifier(text);
  const char *declared = identifier.data ? find_declared(identifier) : NULL;
  return declared ? (RwEncoding){declared, FALSE} : encoding;
}

GBytes *rw_edi_from_text(const char *text, RwEncoding encoding, GError **error) {
  return rw_plain_from_text(text, rw_edi_choose_encoding(rw_span_of_string(text), encoding), error);
}

static const char *find_identifier_for(const char *charset) {
  for (gsize i = 0; i < G_N_ELEMENTS(sets); i++)
    if (g_ascii_strcasecmp(sets[i].charset, charset) == 0)
      return sets[i].identifier;
  return NULL;
}

/* UNB is made to name the set that is written, unless the text reads the same in both. */
GBytes *rw_edi_write(const RwIndex *base, const char *charset, GError **error) {
  const RwSpan source = rw_buffer_get_source(base).span;
  const RwSpan own = charset ? rw_edi_find_identifier(source) : (RwSpan){0};
  if (!own.data || rw_charset_is_plain(source) || g_strcmp0(find_declared(own), charset) == 0)
    return rw_buffer_write(base, charset, error);
  const char *identifier = find_identifier_for(charset);
  if (!identifier) {
    rw_fail(error, RW_ERROR_INVALID,
            _("UNB-1.1 has no name for %s. Choose UTF-8, or ISO-8859-1 to ISO-8859-9"), charset);
    return NULL;
  }
  g_autofree char *text = rw_buffer_to_text(base, error);
  if (!text)
    return NULL;
  const RwSpan old = rw_edi_find_identifier(rw_span_of_string(text));
  g_autofree char *renamed =
      old.data ? g_strdup_printf("%.*s%s%s", (int)(old.data - text), text, identifier, rw_span_end(old))
               : NULL;
  return rw_plain_from_text(renamed ? renamed : text, (RwEncoding){charset, FALSE}, error);
}
