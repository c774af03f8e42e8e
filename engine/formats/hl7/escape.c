/* Escape sequences, in one pass from left to right. What is not understood stays as written. */

#include "engine/core/charset.h"
#include "engine/core/error.h"
#include "engine/formats/hl7/private.h"

#include <glib/gi18n.h>

/* The letters of the sequences for the characters that list_delimiters() gives. */
static const char delimiter_letters[] = "FRSTEP";
#define N_DELIMITERS (sizeof delimiter_letters - 1)

static void list_delimiters(const RwHl7Delimiters *delimiters, char list[N_DELIMITERS]) {
  for (guint level = 0; level < RW_HL7_N_LEVELS; level++)
    list[level] = delimiters->separator[level];
  list[RW_HL7_N_LEVELS] = delimiters->escape;
  list[RW_HL7_N_LEVELS + 1] = delimiters->truncation;
}

/* @code is what stands between two escape characters. A handler returns FALSE to leave it as written. */
typedef gboolean (*SequenceHandler)(const RwHl7Index *index, RwSpan code, GString *out);

static gboolean is_hex(RwSpan code) {
  if (code.size < 3 || code.size % 2 == 0 || code.data[0] != 'X')
    return FALSE;
  for (gsize i = 1; i < code.size; i++)
    if (!g_ascii_isxdigit(code.data[i]))
      return FALSE;
  return TRUE;
}

static gboolean is_sequence(RwSpan code) {
  if (code.size == 1)
    return code.data[0] && strchr("FRSTEPHN", code.data[0]);
  return code.size > 1 && (is_hex(code) || (code.data[0] && strchr(".CMZ", code.data[0]) && code.size <= 16 &&
                                            !memchr(code.data, ' ', code.data[0] == '.' ? 0 : code.size)));
}

static gboolean append_hex(const RwHl7Index *index, RwSpan code, GString *out) {
  g_autoptr(GString) bytes = g_string_sized_new(code.size / 2);
  for (gsize i = 1; i < code.size; i += 2)
    g_string_append_c(
        bytes, (char)(g_ascii_xdigit_value(code.data[i]) * 16 + g_ascii_xdigit_value(code.data[i + 1])));
  RwSpan span = {bytes->str, bytes->len};
  g_autofree char *text = index->converted ? rw_charset_decode(span, index->charset) : NULL;
  if (index->converted && !text)
    return FALSE;
  rw_string_append_span(out, text ? rw_span_of_string(text) : span);
  return TRUE;
}

/* The one that @code stands for, or 0. */
static char find_delimiter(const RwHl7Delimiters *delimiters, RwSpan code) {
  char list[N_DELIMITERS];
  list_delimiters(delimiters, list);
  const char *letter = code.size == 1 ? strchr(delimiter_letters, code.data[0]) : NULL;
  return (char)(letter ? list[letter - delimiter_letters] : '\0');
}

static gboolean append_meaning(const RwHl7Index *index, RwSpan code, GString *out) {
  if (is_hex(code))
    return append_hex(index, code, out);
  const char meaning = (char)(rw_span_is(code, ".br") ? '\n' : find_delimiter(&index->delimiters, code));
  if (meaning)
    g_string_append_c(out, meaning);
  return meaning != '\0';
}

static gboolean append_high_hex(const RwHl7Index *index, RwSpan code, GString *out) {
  g_autoptr(GString) bytes = g_string_new(NULL);
  if (!is_hex(code) || !append_hex(index, code, bytes))
    return FALSE;
  gboolean any_high = FALSE;
  for (gsize i = 0; i < bytes->len; i++)
    any_high |= (guchar)bytes->str[i] >= 0x80;
  return any_high && strlen(bytes->str) == bytes->len && rw_hl7_escape(&index->delimiters, bytes->str, out);
}

static char *rewrite(const RwHl7Index *index, RwSpan rest, SequenceHandler handle) {
  const char escape = index->delimiters.escape;
  if (!escape || !memchr(rest.data, escape, rest.size))
    return rw_charset_decode(rest, rw_hl7_body_charset(index));

  g_autoptr(GString) out = g_string_sized_new(rest.size);
  for (RwSpan literal; rw_hl7_next_part(&rest, escape, &literal);) {
    rw_string_append_span(out, literal);
    RwSpan after = rest;
    RwSpan code;
    if (!rw_hl7_next_part(&after, escape, &code))
      break;
    if (!after.data || !is_sequence(code)) {
      g_string_append_c(out, escape);
      continue;
    }
    if (!handle(index, code, out))
      rw_string_append_span(out, (RwSpan){code.data - 1, code.size + 2});
    rest = after;
  }
  return rw_charset_decode((RwSpan){out->str, out->len}, rw_hl7_body_charset(index));
}

char *rw_hl7_unescape(const RwHl7Index *index, RwSpan value) {
  return rewrite(index, value, append_meaning);
}

char *rw_hl7_decode_portably(const RwHl7Index *index, RwSpan written) {
  return rewrite(index, written, append_high_hex);
}

/* The size of the formatting command, such as \H\ or \.in +4\, that @text starts with; else 0. */
static gsize measure_command(const char *text, char escape, const char list[N_DELIMITERS]) {
  static const char *const commands[] = {".sp", ".fi", ".nf", ".in", ".ti", ".sk", ".ce"};
  if (*text != escape)
    return 0;
  const char *code = text + 1;
  gsize size = *code == 'H' || *code == 'N';
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
    if (g_str_has_prefix(code, commands[i]))
      size = 3 + strspn(code + 3, " +-0123456789");
  for (gsize i = 0; i < size; i++)
    if (memchr(list, code[i], N_DELIMITERS))
      return 0;
  return code[size] == escape && is_sequence((RwSpan){code, size}) ? size + 2 : 0;
}

static gboolean append_escaped(const RwHl7Delimiters *delimiters, const char *text, gboolean formatted,
                               GString *out) {
  const char escape = delimiters->escape;
  char list[N_DELIMITERS];
  list_delimiters(delimiters, list);
  for (const char *at = text; *at; at++) {
    const char *delimiter = memchr(list, *at, N_DELIMITERS);
    const gboolean is_control = (guchar)*at < ' ' && *at != '\t';
    const gsize command = formatted ? measure_command(at, escape, list) : 0;
    if (!delimiter && !is_control)
      g_string_append_c(out, *at);
    else if (!escape)
      return FALSE;
    else if (command > 0)
      g_string_append_len(out, at, (gssize)command);
    else if (delimiter)
      g_string_append_printf(out, "%c%c%c", escape, delimiter_letters[delimiter - list], escape);
    else if (formatted && *at == '\n' && (at == text || at[-1] != '\r') && !memchr(list, '.', N_DELIMITERS))
      g_string_append_printf(out, "%c.br%c", escape, escape);
    else
      g_string_append_printf(out, "%cX%02X%c", escape, (guint)*at, escape);
    at += command > 0 ? command - 1 : 0;
  }
  return TRUE;
}

gboolean rw_hl7_escape(const RwHl7Delimiters *delimiters, const char *text, GString *out) {
  return append_escaped(delimiters, text, FALSE, out);
}

gboolean rw_hl7_escape_formatted(const RwHl7Delimiters *delimiters, const char *text, GString *out) {
  return append_escaped(delimiters, text, TRUE, out);
}

/* Takes one character or escape sequence off *@at. FALSE if @to cannot write it. */
static gboolean respell_next(const RwHl7Delimiters *from, const RwHl7Delimiters *to, const char **at,
                             GString *out) {
  char character = *(*at)++;
  const char *separator = memchr(from->separator, character, sizeof from->separator);
  if (separator)
    return to->separator[separator - from->separator] &&
           g_string_append_c(out, to->separator[separator - from->separator]);

  const char *end = character == from->escape ? strchr(*at, character) : NULL;
  if (end && is_sequence(rw_span_between(*at, end))) {
    const RwSpan code = rw_span_between(*at, end);
    *at = end + 1;
    character = find_delimiter(from, code);
    if (!character) {
      g_string_append_printf(out, "%c%.*s%c", to->escape, (int)code.size, code.data, to->escape);
      return to->escape != '\0';
    }
  }
  return rw_hl7_escape(to, (const char[]){character, '\0'}, out);
}

char *rw_hl7_respell(const RwIndex *from, const RwIndex *to, const char *text, const char *place,
                     GError **error) {
  const RwHl7Delimiters *old = &rw_hl7_cast(from)->delimiters;
  const RwHl7Delimiters *delimiters = &rw_hl7_cast(to)->delimiters;
  if (memcmp(old, delimiters, sizeof *old) == 0 ||
      (g_str_has_prefix(text, "MSH") && text[3] == old->separator[RW_HL7_FIELD]))
    return g_strdup(text);
  g_autoptr(GString) out = g_string_new(NULL);
  while (*text) {
    if (!respell_next(old, delimiters, &text, out)) {
      rw_fail(error, RW_ERROR_INVALID, _("The value for %s needs a delimiter that MSH-2 lacks"), place);
      return NULL;
    }
  }
  return g_string_free(g_steal_pointer(&out), FALSE);
}
