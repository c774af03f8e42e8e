#include "engine/formats/json/private.h"

static const char specials[] = "\"\\\b\f\n\r\t/";
static const char letters[] = "\"\\bfnrt/";

static gunichar take_unit(const char **at) {
  gunichar unit = 0;
  for (int i = 0; i < 4; i++)
    unit = unit * 16 + (gunichar)g_ascii_xdigit_value(*(*at)++);
  return unit;
}

/* *@at follows a backslash. 0 for what is no character. */
static gunichar take_escape(const char **at) {
  const char letter = *(*at)++;
  if (letter != 'u')
    return (gunichar)specials[strchr(letters, letter) - letters];
  const gunichar high = take_unit(at);
  if (high < 0xD800 || high > 0xDFFF)
    return high;
  if (high > 0xDBFF || (*at)[0] != '\\' || (*at)[1] != 'u')
    return 0;
  *at += 2;
  const gunichar low = take_unit(at);
  return low >= 0xDC00 && low <= 0xDFFF ? 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00) : 0;
}

gboolean rw_json_unquote(const char *quote, GString *out) {
  for (const char *at = quote + 1;;) {
    const char *start = at;
    while (*at != '"' && *at != '\\')
      at++;
    if (out)
      rw_string_append_span(out, rw_span_between(start, at));
    if (*at++ == '"')
      return TRUE;
    const gunichar character = take_escape(&at);
    if (!character)
      return FALSE;
    if (out)
      g_string_append_unichar(out, character);
  }
}

void rw_json_escape(const char *text, GString *out) {
  for (const char *at = text; *at; at++) {
    if ((guchar)*at >= ' ' && *at != '"' && *at != '\\')
      g_string_append_c(out, *at);
    else if (strchr(specials, *at))
      g_string_append_printf(out, "\\%c", letters[strchr(specials, *at) - specials]);
    else
      g_string_append_printf(out, "\\u%04x", (guint)*at);
  }
}

void rw_json_quote(const char *text, GString *out) {
  g_string_append_c(out, '"');
  rw_json_escape(text, out);
  g_string_append_c(out, '"');
}
