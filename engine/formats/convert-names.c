/* Any text as the name of an element, in the way of SQL/XML and .NET. */

#include "engine/formats/convert-private.h"

#define EMPTY_NAME "_x_"

/* The character that an escape at @at stands for, or 0. Sets @end to what follows it. */
static gunichar read_escape(const char *at, const char **end) {
  const gsize digits = g_str_has_prefix(at, "_x") ? strspn(at + 2, "0123456789ABCDEF") : 0;
  if (digits < 4 || digits > 6 || at[2 + digits] != '_')
    return 0;
  const gunichar character = (gunichar)g_ascii_strtoull(at + 2, NULL, 16);
  *end = at + digits + strlen("_x_");
  return g_unichar_validate(character) ? character : 0;
}

static gboolean is_allowed(gunichar character, gboolean is_first) {
  char probe[8] = "a";
  g_unichar_to_utf8(character, probe + !is_first);
  return xmlValidateNCName((const xmlChar *)probe, 0) == 0;
}

char *rw_convert_encode_name(const char *name) {
  GString *encoded = g_string_new(*name ? "" : EMPTY_NAME);
  for (const char *at = name; *at; at = g_utf8_next_char(at)) {
    const gunichar character = g_utf8_get_char(at);
    const gboolean looks_escaped = g_str_has_prefix(at, "_x") &&
                                   (strspn(at + 2, "0123456789ABCDEF") >= 4 || g_str_equal(name, EMPTY_NAME));
    if (is_allowed(character, at == name) && !looks_escaped)
      g_string_append_unichar(encoded, character);
    else
      g_string_append_printf(encoded, "_x%04X_", character);
  }
  return g_string_free(encoded, FALSE);
}

char *rw_convert_decode_name(const char *name) {
  GString *decoded = g_string_new(NULL);
  for (const char *at = g_str_equal(name, EMPTY_NAME) ? "" : name; *at;) {
    const char *end = NULL;
    const gunichar escaped = read_escape(at, &end);
    g_string_append_unichar(decoded, escaped ? escaped : g_utf8_get_char(at));
    at = escaped ? end : g_utf8_next_char(at);
  }
  return g_string_free(decoded, FALSE);
}
