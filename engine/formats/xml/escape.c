#include "engine/core/charset.h"
#include "engine/core/error.h"
#include "engine/formats/xml/private.h"

#include <glib/gi18n.h>

static const char specials[] = "&<>\"'";
static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};

/* A reader turns a bare CR into LF, and in an attribute each line end and tab into a space. */
static gboolean escape(const char *text, const char *avoided, const char *charset, GString *out,
                       GError **error) {
  if (!rw_xml_can_hold(text))
    return rw_fail(error, RW_ERROR_INVALID, _("The text has a control character that XML cannot hold"));
  for (const char *at = text; *at; at = g_utf8_next_char(at)) {
    const RwSpan character = rw_span_between(at, g_utf8_next_char(at));
    const gsize held = out->len;
    const gboolean is_bare =
        character.size == 1 ? !strchr(avoided, *at) : rw_charset_encode(character, charset, out);
    g_string_truncate(out, held);
    if (is_bare)
      rw_string_append_span(out, character);
    else if (strchr(specials, *at))
      g_string_append(out, entities[strchr(specials, *at) - specials]);
    else
      g_string_append_printf(out, "&#%u;", g_utf8_get_char(at));
  }
  return TRUE;
}

gboolean rw_xml_escape(const char *text, char quote, const char *charset, GString *out, GError **error) {
  const char in_attribute[] = {'&', '<', '>', '\r', '\n', '\t', quote, '\0'};
  return escape(text, quote ? in_attribute : "&<>\r", charset, out, error);
}

gboolean rw_xml_escape_anywhere(const RwFormat *format, const char *text, GString *out, GError **error) {
  return escape(text, "&<>\"'\r\n\t", "UTF-8", out, error);
}

static gunichar resolve(RwSpan reference) {
  for (gsize i = 0; i < G_N_ELEMENTS(entities); i++)
    if (rw_span_has_prefix(reference, entities[i]))
      return (gunichar)specials[i];
  const gboolean is_hex = rw_span_has_prefix(reference, "&#x");
  return (gunichar)g_ascii_strtoull(reference.data + 2 + is_hex, NULL, is_hex ? 16 : 10);
}

char *rw_xml_unescape_attribute(RwSpan value) {
  GString *text = g_string_sized_new(value.size);
  for (const char *at = value.data; at < rw_span_end(value); at++) {
    if (*at == '&') {
      g_string_append_unichar(text, resolve(rw_span_between(at, rw_span_end(value))));
      while (*at != ';')
        at++;
    } else if (at[0] != '\r' || at[1] != '\n') {
      g_string_append_c(text, (char)(rw_is_blank(*at) ? ' ' : *at));
    }
  }
  return g_string_free(text, FALSE);
}
