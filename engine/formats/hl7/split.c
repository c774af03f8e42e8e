/* Cuts a file into messages, with or without batch envelopes and MLLP framing. */

#include "engine/formats/hl7/private.h"

#include <glib/gi18n.h>

#define START_BLOCK '\x0B'
#define END_BLOCK '\x1C'
#define END_OF_FILE '\x1A'

/* Enough of a line to tell whether it is a header. */
#define LOOKAHEAD 16

static gboolean is_filler(char byte) {
  return g_ascii_isspace(byte) || byte == '\0' || byte == START_BLOCK || byte == END_BLOCK ||
         byte == END_OF_FILE;
}

static RwSpan skip_filler(RwSpan span) {
  for (;;) {
    if (rw_span_has_prefix(span, RW_UTF8_BOM))
      span = rw_span_skip(span, strlen(RW_UTF8_BOM));
    else if (span.size > 0 && is_filler(span.data[0]))
      span = rw_span_skip(span, 1);
    else
      return span;
  }
}

static gboolean is_header(RwSpan line, const char *id) {
  RwHl7Delimiters delimiters;
  return rw_span_has_prefix(line, id) && rw_hl7_read_delimiters(line, &delimiters);
}

/* Also one whose delimiters are wrong, so that it is reported and does not join the message before it. */
static gboolean is_message_start(RwSpan line) {
  return rw_span_has_prefix(line, "MSH|") || is_header(line, "MSH");
}

static gboolean is_opening(RwSpan line) {
  return is_header(line, "FHS") || is_header(line, "BHS");
}

static gboolean is_trailer(RwSpan line) {
  return (rw_span_has_prefix(line, "BTS") || rw_span_has_prefix(line, "FTS")) &&
         (line.size == 3 || g_ascii_ispunct(line.data[3]) || line.data[3] == '\r' || line.data[3] == '\n');
}

gboolean rw_hl7_recognise(RwSpan head) {
  for (RwSpan rest = skip_filler(head); rest.size > 0;
       rest = skip_filler(rw_span_between(rw_hl7_find_line_end(rest), rw_span_end(rest))))
    if (is_message_start(rest) || is_opening(rest))
      return TRUE;
  return FALSE;
}

static char *check_count(RwSpan trailer, guint found) {
  if (trailer.size < 5 || !g_ascii_isdigit(trailer.data[4]))
    return NULL;
  g_autofree char *digits = g_strndup(trailer.data + 4, MIN(trailer.size - 4, 18));
  const unsigned long long stated = g_ascii_strtoull(digits, NULL, 10);
  if (stated == found)
    return NULL;
  return g_strdup_printf(trailer.data[0] == 'B'
                             ? _("BTS-1 gives the number of messages as %llu, but the batch has %u")
                             : _("FTS-1 gives the number of batches as %llu, but the file has %u"),
                         stated, found);
}

static char *follow_envelope(RwSplitState *state, RwSpan line) {
  char *warning = NULL;
  if (rw_span_has_prefix(line, "BTS"))
    warning = check_count(line, state->messages);
  else if (rw_span_has_prefix(line, "FTS"))
    warning = check_count(line, state->batches);

  if (line.data[0] == 'F')
    state->batches = 0;
  else if (is_opening(line))
    state->batches++;
  state->in_envelope = !rw_span_has_prefix(line, "FTS");
  state->messages = 0;
  return warning;
}

/* The line's content, less an MLLP end block, and its line end unless that is foreign to the message. */
static const char *end_of_last_line(RwSpan line, RwSpan data, gboolean returns_only) {
  const char *end = rw_span_end(line);
  const char *frame_end = memchr(line.data, END_BLOCK, line.size);
  if (frame_end && skip_filler(rw_span_between(frame_end, end)).size == 0)
    return frame_end;
  if (end[-1] == END_OF_FILE)
    return end - 1;
  const RwSpan after = rw_span_between(end, rw_span_end(data));
  if (returns_only)
    return end + rw_span_has_prefix(after, "\r");
  return end + (rw_span_has_prefix(after, "\r\n") ? 2 : MIN(after.size, 1));
}

static gboolean split_lines(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece) {
  const gboolean is_message = is_message_start(data);
  const RwSpan after_header = rw_span_between(rw_hl7_find_line_end(data), rw_span_end(data));
  const gboolean returns_only =
      rw_span_has_prefix(after_header, "\r") && !rw_span_has_prefix(after_header, "\r\n");
  gboolean hidden_segment = FALSE;
  RwSpan line;

  for (RwSpan rest = data;;) {
    line = rw_span_between(rest.data, rw_hl7_find_line_end(rest));
    rest = skip_filler(rw_span_skip(rest, line.size));
    if (rest.size < LOOKAHEAD && !at_end)
      return FALSE;
    if (rest.size == 0 || is_message_start(rest) || is_opening(rest))
      break;
    const gboolean in_text = returns_only && *rw_span_end(line) == '\n';
    if (is_trailer(rest) && (state->in_envelope || !in_text))
      break;
    hidden_segment |= is_message && in_text && rw_hl7_starts_segment(rest, data.data[3]);
  }

  piece->kind = is_message ? RW_PIECE_MESSAGE : RW_PIECE_STRAY;
  piece->size = (gsize)(end_of_last_line(line, data, returns_only) - data.data);
  if (hidden_segment)
    piece->warning = g_strdup(_("MSH ends with CR, so LF is read as part of a value, yet what follows an LF "
                                "looks like a segment. Save the file with one kind of line end"));
  if (is_message && state->messages++ == 0 && state->batches == 0)
    state->batches = 1;
  return TRUE;
}

gboolean rw_hl7_split(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece) {
  if (data.size < LOOKAHEAD && !at_end)
    return FALSE;
  *piece = (RwPiece){RW_PIECE_FILLER, data.size - skip_filler(data).size, NULL};
  if (piece->size > 0)
    return TRUE;
  if (!is_opening(data) && !is_trailer(data))
    return split_lines(state, data, at_end, piece);

  const RwSpan line = rw_span_between(data.data, rw_hl7_find_line_end(data));
  if (line.size == data.size && !at_end)
    return FALSE;
  piece->size = line.size;
  piece->warning = follow_envelope(state, line);
  return TRUE;
}
