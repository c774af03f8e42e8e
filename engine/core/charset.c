#include "engine/core/charset.h"

typedef struct {
  const char *hl7;
  const char *iconv;
} Alias;

/* HL7 table 0211. Where an iconv name stands twice, the first row is the one that is written. Shift JIS is
 * CP932, since iconv's own SHIFT_JIS reads the delimiters \ and ~ as a yen sign and an overline. */
static const Alias aliases[] = {
    {"UNICODE UTF-8", "UTF-8"},  {"ASCII", "ASCII"},
    {"8859/1", "ISO-8859-1"},    {"8859/2", "ISO-8859-2"},
    {"8859/3", "ISO-8859-3"},    {"8859/4", "ISO-8859-4"},
    {"8859/5", "ISO-8859-5"},    {"8859/6", "ISO-8859-6"},
    {"8859/7", "ISO-8859-7"},    {"8859/8", "ISO-8859-8"},
    {"8859/9", "ISO-8859-9"},    {"8859/15", "ISO-8859-15"},
    {"ISO IR87", "ISO-2022-JP"}, {"ISO IR159", "ISO-2022-JP-2"},
    {"ISO IR14", "CP932"},       {"GB 18030-2000", "GB18030"},
    {"KS X 1001", "EUC-KR"},     {"CNS 11643-1992", "EUC-TW"},
    {"BIG-5", "BIG5"},           {"ISO IR6", "ASCII"},
    {"ISO IR100", "ISO-8859-1"}, {"UNICODE", "UTF-8"},
    {"UTF8", "UTF-8"},           {"SHIFT_JIS", "CP932"},
    {"SHIFT-JIS", "CP932"},      {"SJIS", "CP932"},
};

static const Alias *find_alias(const char *name) {
  for (gsize i = 0; i < G_N_ELEMENTS(aliases); i++)
    if (g_ascii_strcasecmp(name, aliases[i].hl7) == 0 || g_ascii_strcasecmp(name, aliases[i].iconv) == 0)
      return &aliases[i];
  return NULL;
}

const char *rw_charset_resolve(const char *name) {
  const Alias *alias = find_alias(name);
  return alias ? alias->iconv : name;
}

const char *rw_charset_hl7_name(const char *charset) {
  const Alias *alias = find_alias(charset);
  return alias ? alias->hl7 : charset;
}

/* iconv passes over other characters in a name, and takes what follows a slash as leave to replace text. */
static gboolean is_name(const char *name) {
  for (const char *at = name; *at; at++)
    if (!g_ascii_isalnum(*at) && !strchr("-_.:", *at))
      return FALSE;
  return *name != '\0';
}

static char *convert(RwSpan span, const char *to, const char *from, gsize *size) {
  if (!is_name(to) || !is_name(from))
    return NULL;
  return g_convert(span.data, (gssize)span.size, to, from, NULL, size, NULL);
}

static gboolean keeps_ascii(const char *to, const char *from) {
  static const char probe[] = "MSH|^~\\&#";
  gsize size = 0;
  g_autofree char *converted = convert(rw_span_of_string(probe), to, from, &size);
  return converted && rw_span_is((RwSpan){converted, size}, probe);
}

gboolean rw_charset_is_usable(const char *charset) {
  return keeps_ascii(charset, "UTF-8") && keeps_ascii("UTF-8", charset);
}

gboolean rw_charset_is_transparent(const char *charset) {
  static const char *const families[] = {"UTF-8", "ASCII", "ISO-8859", "WINDOWS-125",
                                         "CP125", "EUC",   "LATIN"};
  for (gsize i = 0; i < G_N_ELEMENTS(families); i++)
    if (g_ascii_strncasecmp(charset, families[i], strlen(families[i])) == 0)
      return TRUE;
  return FALSE;
}

gboolean rw_charset_is_plain(RwSpan span) {
  for (gsize i = 0; i < span.size; i++) {
    const guchar byte = (guchar)span.data[i];
    if (byte == 0 || byte == 0x1B || byte >= 0x80)
      return FALSE;
  }
  return TRUE;
}

char *rw_charset_decode(RwSpan span, const char *charset) {
  if (g_str_equal(charset, "UTF-8"))
    return g_utf8_validate_len(span.data, span.size, NULL) ? g_strndup(span.data, span.size) : NULL;
  if (rw_charset_is_plain(span))
    return g_strndup(span.data, span.size);
  gsize size = 0;
  g_autofree char *text = convert(span, "UTF-8", charset, &size);
  return text && g_utf8_validate_len(text, size, NULL) ? g_steal_pointer(&text) : NULL;
}

gboolean rw_charset_encode(RwSpan text, const char *charset, GString *out) {
  if (g_str_equal(charset, "UTF-8") || rw_charset_is_plain(text)) {
    rw_string_append_span(out, text);
    return TRUE;
  }
  gsize size = 0;
  g_autofree char *encoded = convert(text, charset, "UTF-8", &size);
  if (encoded)
    rw_string_append_span(out, (RwSpan){encoded, size});
  return encoded != NULL;
}
