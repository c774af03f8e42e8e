/* Whole messages as text, and in other character sets. */

#include "engine/core/charset.h"
#include "engine/core/error.h"
#include "engine/formats/hl7/hl7.h"
#include "engine/formats/hl7/private.h"

#include <glib/gi18n.h>

gboolean rw_hl7_fail_decoding(const RwHl7Index *index, const char *place, GError **error) {
  if (!rw_charset_is_usable(index->charset))
    return rw_fail(error, RW_ERROR_INVALID,
                   _("%s cannot be read, because MSH-18 names the unknown character set “%s”. Set “charset” "
                     "and “force-charset” on the input"),
                   place, index->charset);
  return rw_fail(
      error, RW_ERROR_INVALID,
      _("%s is not text in %s. Set “charset” on the input, and “force-charset” if MSH-18 is wrong"), place,
      index->charset);
}

gboolean rw_hl7_fail_encoding(const char *charset, const char *place, GError **error) {
  return rw_fail(error, RW_ERROR_INVALID,
                 _("%s has a character that %s lacks. Set MSH-18, or “charset” on the output, to a wider set "
                   "such as UNICODE UTF-8"),
                 place, charset);
}

static char *name_field(const RwHl7Index *index, guint segment_number, guint field) {
  g_autofree char *segment = rw_hl7_name_segment(index, segment_number);
  return g_strdup_printf("%s-%u", segment, field);
}

typedef struct {
  const RwHl7Index *index;
  const char *charset;
  const char *label;
  GString *out;
} Recoder;

static gboolean recode_field(const Recoder *recoder, guint segment_number, guint field, RwSpan written,
                             GError **error) {
  g_autofree char *text = rw_hl7_decode_portably(recoder->index, written);
  if (text && rw_charset_encode(rw_span_of_string(text), recoder->charset, recoder->out))
    return TRUE;
  g_autofree char *place = name_field(recoder->index, segment_number, field);
  return text ? rw_hl7_fail_encoding(recoder->charset, place, error)
              : rw_hl7_fail_decoding(recoder->index, place, error);
}

static gboolean recode_segment(const Recoder *recoder, guint number, GError **error) {
  const RwHl7Index *index = recoder->index;
  const char separator = index->delimiters.separator[RW_HL7_FIELD];
  const char *label = number == 0 ? recoder->label : NULL;
  RwSpan rest = rw_hl7_segment(index, number);
  if (!label && !index->converted && g_str_equal(index->charset, recoder->charset)) {
    rw_string_append_span(recoder->out, rest);
    return TRUE;
  }

  const guint first = number == 0 ? 1 : 0;
  for (guint field = first; rest.data || (label && *label && field <= RW_HL7_CHARSET_FIELD); field++) {
    RwSpan written = {"", 0};
    rw_hl7_next_part(&rest, separator, &written);
    if (field > first)
      g_string_append_c(recoder->out, separator);
    if (label && field == RW_HL7_CHARSET_FIELD)
      g_string_append(recoder->out, label);
    else if (!recode_field(recoder, number, field, written, error))
      return FALSE;
  }
  return TRUE;
}

GBytes *rw_hl7_recode(const RwHl7Index *index, const char *charset, const char *label, const char *terminator,
                      GError **error) {
  g_autoptr(GString) out = g_string_sized_new(index->body.size + 32);
  const Recoder recoder = {index, charset, label, out};
  for (guint i = 0; i < index->segments->len; i++) {
    if (!recode_segment(&recoder, i, error))
      return NULL;
    if (rw_span_end(rw_hl7_segment(index, i)) < rw_span_end(index->body))
      g_string_append(out, terminator);
  }
  return g_string_free_to_bytes(g_steal_pointer(&out));
}

GBytes *rw_hl7_write(const RwIndex *base, const char *charset, GError **error) {
  const RwHl7Index *index = rw_hl7_cast(base);
  if (charset)
    return rw_hl7_recode(index, charset, rw_charset_hl7_name(charset), "\r", error);
  if (index->marked || !g_str_equal(index->terminator, "\r"))
    return rw_hl7_recode(index, index->declared, NULL, "\r", error);
  return g_bytes_ref(index->original);
}

char *rw_hl7_to_text(const RwIndex *base, GError **error) {
  const RwHl7Index *index = rw_hl7_cast(base);
  char *text = rw_charset_decode(index->body, rw_hl7_body_charset(index));
  if (text)
    return text;
  /* Going through the fields finds the one to blame. */
  g_autoptr(GBytes) recoded = rw_hl7_recode(index, "UTF-16", NULL, "", error);
  if (recoded)
    rw_hl7_fail_decoding(index, _("The message"), error);
  return NULL;
}

GBytes *rw_hl7_from_text(const char *text, RwEncoding encoding, GError **error) {
  /* The mark makes the index read the text as UTF-8, whatever its MSH-18 asks it to be written in. */
  char *marked = g_strconcat(RW_UTF8_BOM, text, NULL);
  g_autoptr(GBytes) bytes = g_bytes_new_take(marked, strlen(marked));
  RwIndex *base = rw_hl7_index(&rw_hl7_format, bytes, encoding, error);
  if (!base)
    return NULL;
  const RwHl7Index *index = rw_hl7_cast(base);
  g_autoptr(GString) out = g_string_new(NULL);
  GBytes *encoded = rw_charset_encode(index->body, index->declared, out)
                        ? g_string_free_to_bytes(g_steal_pointer(&out))
                        : rw_hl7_recode(index, index->declared, NULL, index->terminator, error);
  rw_hl7_free_index(base);
  return encoded;
}
