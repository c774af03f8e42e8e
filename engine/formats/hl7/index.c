/* Finds a message's delimiters, segments and character set. Fields are sought only when asked for. */

#include "engine/core/charset.h"
#include "engine/core/error.h"
#include "engine/formats/hl7/private.h"

#include <glib/gi18n.h>

#define MAX_ENCODING_CHARACTERS 5

/* The delimiters go by position, and those after the first may be left out. */
gboolean rw_hl7_read_delimiters(RwSpan header, RwHl7Delimiters *delimiters) {
  if (header.size < 5 || !(g_ascii_ispunct(header.data[3]) || header.data[3] == '\t'))
    return FALSE;
  char found[MAX_ENCODING_CHARACTERS] = {0};
  gsize count = 0;
  for (gsize i = 4; i < header.size && header.data[i] != header.data[3]; i++) {
    const char character = header.data[i];
    if (character == '\r' || character == '\n')
      break;
    /* Text that was once a string in a program often has its backslash twice. */
    if (i == 7 && character == '\\' && found[2] == '\\')
      continue;
    if (count == MAX_ENCODING_CHARACTERS || !g_ascii_ispunct(character) || memchr(found, character, count))
      return FALSE;
    found[count++] = character;
  }
  *delimiters = (RwHl7Delimiters){{header.data[3], found[1], found[0], found[3]}, found[2], found[4]};
  return count > 0;
}

gboolean rw_hl7_starts_segment(RwSpan line, char field_separator) {
  if (line.size < 4 || !g_ascii_isupper(line.data[0]) || line.data[3] != field_separator)
    return FALSE;
  return (g_ascii_isupper(line.data[1]) || g_ascii_isdigit(line.data[1])) &&
         (g_ascii_isupper(line.data[2]) || g_ascii_isdigit(line.data[2]));
}

gboolean rw_hl7_is_segment(RwSpan line, char field_separator) {
  return line.size >= 3 && g_ascii_isalpha(line.data[0]) && g_ascii_isalnum(line.data[1]) &&
         g_ascii_isalnum(line.data[2]) && (line.size == 3 || line.data[3] == field_separator);
}

/* Looks a stretch at a time, so that a file with only one of the two is not searched to its end each line. */
const char *rw_hl7_find_line_end(RwSpan span) {
  while (span.size > 0) {
    const gsize stretch = MIN(span.size, 256);
    const char *carriage_return = memchr(span.data, '\r', stretch);
    const char *line_feed =
        memchr(span.data, '\n', carriage_return ? (gsize)(carriage_return - span.data) : stretch);
    if (line_feed || carriage_return)
      return line_feed ? line_feed : carriage_return;
    span = rw_span_skip(span, stretch);
  }
  return span.data;
}

static RwSpan skip_blank(RwSpan span) {
  while (span.size > 0 && g_ascii_isspace(span.data[0]))
    span = rw_span_skip(span, 1);
  return span;
}

/* CR always ends a segment. LF does where MSH ended with it; after CR LF, only if a segment follows. */
static const char *find_segment_end(const RwHl7Index *index, RwSpan rest) {
  if (g_str_equal(index->terminator, "\r")) {
    const char *end = memchr(rest.data, '\r', rest.size);
    return end ? end : rw_span_end(rest);
  }
  for (;;) {
    const char *end = rw_hl7_find_line_end(rest);
    if (end == rw_span_end(rest) || *end == '\r' || index->terminator[0] == '\n')
      return end;
    rest = skip_blank(rw_span_between(end, rw_span_end(rest)));
    if (memchr(end, '\r', (gsize)(rest.data - end)) ||
        rw_hl7_starts_segment(rest, index->delimiters.separator[RW_HL7_FIELD]))
      return end;
  }
}

static void find_segments(RwHl7Index *index) {
  RwSpan rest = skip_blank(index->body);
  const RwSpan after_header = rw_span_between(rw_hl7_find_line_end(rest), rw_span_end(rest));
  index->terminator = rw_span_has_prefix(after_header, "\r\n") ? "\r\n"
                      : rw_span_has_prefix(after_header, "\n") ? "\n"
                                                               : "\r";
  g_array_set_size(index->segments, 0);
  while (rest.size > 0) {
    RwSpan segment = rw_span_between(rest.data, find_segment_end(index, rest));
    rest = rw_span_skip(rest, segment.size);
    while (rest.size == 0 && segment.data[segment.size - 1] == '\n')
      segment.size--;
    g_array_append_val(index->segments, segment);
    rest = skip_blank(rest);
  }
}

/* With ISO 2022 the first repeat of MSH-18 is ASCII or empty, and a later one names the set that matters. */
char *rw_hl7_resolve_label(const RwHl7Delimiters *delimiters, RwSpan label) {
  RwSpan name = {"", 0};
  RwSpan repeat;
  while ((name.size == 0 || rw_span_is(name, "ASCII") || rw_span_is(name, "ISO IR6")) &&
         rw_hl7_next_part(&label, delimiters->separator[RW_HL7_REPEAT], &repeat))
    if (repeat.size > 0 && !rw_span_is(repeat, "\"\""))
      name = repeat;
  if (name.size == 0)
    return NULL;
  g_autofree char *text = g_strstrip(g_utf8_make_valid(name.data, (gssize)MIN(name.size, 64)));
  return *text ? g_strdup(rw_charset_resolve(text)) : NULL;
}

static void choose_charset(RwHl7Index *index, RwEncoding encoding) {
  const char *setting = encoding.charset ? encoding.charset : "UTF-8";
  const RwSpan label = rw_hl7_raw_field(index, "MSH", RW_HL7_CHARSET_FIELD);
  char *declared = encoding.forced ? NULL : rw_hl7_resolve_label(&index->delimiters, label);
  index->declared = declared ? declared : g_strdup(setting);
  index->charset = g_strdup(index->marked ? "UTF-8" : index->declared);
}

static gboolean convert_if_needed(RwHl7Index *index, GError **error) {
  if (rw_charset_is_transparent(index->charset) || rw_charset_is_plain(index->body) ||
      !rw_charset_is_usable(index->charset))
    return TRUE;
  char *text = rw_charset_decode(index->body, index->charset);
  if (!text)
    return rw_hl7_fail_decoding(index, _("The message"), error);
  g_bytes_unref(index->bytes);
  index->bytes = g_bytes_new_take(text, strlen(text));
  index->body = rw_span_of_bytes(index->bytes);
  index->converted = TRUE;
  find_segments(index);
  return TRUE;
}

static gboolean read_header(RwSpan body, RwHl7Delimiters *delimiters, GError **error) {
  const RwSpan header = skip_blank(body);
  if (rw_span_has_prefix(header, "FHS") || rw_span_has_prefix(header, "BHS"))
    return rw_fail(error, RW_ERROR_INVALID, _("This is a batch, where a single HL7 message is expected"));
  if (!rw_span_has_prefix(header, "MSH"))
    return rw_fail(error, RW_ERROR_INVALID, _("Not an HL7 message: it does not start with an MSH segment"));
  if (!rw_hl7_read_delimiters(header, delimiters))
    return rw_fail(error, RW_ERROR_INVALID,
                   _("MSH-1 and MSH-2 must be two to six different punctuation marks, such as |^~\\&"));
  return TRUE;
}

RwIndex *rw_hl7_index(const RwFormat *format, GBytes *bytes, RwEncoding encoding, GError **error) {
  RwHl7Index found = {.body = rw_span_of_bytes(bytes), .definition = format->definition};
  found.marked = rw_span_has_prefix(found.body, RW_UTF8_BOM);
  if (found.marked)
    found.body = rw_span_skip(found.body, strlen(RW_UTF8_BOM));
  if (!read_header(found.body, &found.delimiters, error))
    return NULL;

  RwHl7Index *index = g_memdup2(&found, sizeof found);
  index->original = g_bytes_ref(bytes);
  index->bytes = g_bytes_ref(bytes);
  index->segments = g_array_sized_new(FALSE, FALSE, sizeof(RwSpan), 16);
  find_segments(index);
  choose_charset(index, encoding);
  if (!convert_if_needed(index, error)) {
    rw_hl7_free_index((RwIndex *)index);
    return NULL;
  }
  return (RwIndex *)index;
}

void rw_hl7_free_index(RwIndex *index) {
  RwHl7Index *hl7 = (RwHl7Index *)index;
  g_clear_pointer(&hl7->layout, rw_hl7_layout_free);
  g_clear_pointer(&hl7->roster, g_array_unref);
  g_array_unref(hl7->segments);
  g_bytes_unref(hl7->original);
  g_bytes_unref(hl7->bytes);
  g_free(hl7->charset);
  g_free(hl7->declared);
  g_free(hl7);
}
