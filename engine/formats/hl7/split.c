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
  state->had_envelope = TRUE;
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

/* What makes it likely that a message is not read as its author meant. */
typedef enum {
  FLAW_HIDDEN_SEGMENT = 1 << 0,
  FLAW_RUN_TOGETHER = 1 << 1,
  FLAW_LOOSE_LINE = 1 << 2,
  FLAW_PADDED = 1 << 3,
} Flaw;

/* A padded file is padded throughout, so that is said only once. */
static char *describe_flaws(RwSplitState *state, guint flaws) {
  if (flaws & FLAW_HIDDEN_SEGMENT)
    return g_strdup(
        _("MSH ends with CR, so LF is read as part of a value, yet what follows an LF looks like a "
          "segment. Save the file with one kind of line end"));
  if (flaws & FLAW_RUN_TOGETHER)
    return g_strdup(
        _("Another MSH starts in the middle of a line, and is read as part of this message. Put a "
          "line break before it"));
  if (flaws & FLAW_LOOSE_LINE)
    return g_strdup(_("A line of this message is not a segment, so no path reaches it. If a long line was "
                      "wrapped, join it again"));
  if (!(flaws & FLAW_PADDED & ~state->flaws_reported))
    return NULL;
  state->flaws_reported |= FLAW_PADDED;
  return g_strdup(_("MSH ends with blanks. Blanks at the end of a line are read as part of its last field"));
}

static guint find_header_flaws(RwSpan message, RwSpan header) {
  const gsize signature = strlen("MSH|^~\\&");
  const gboolean run_together =
      header.size >= signature && memmem(message.data + 1, message.size - 1, header.data, signature);
  return (run_together ? FLAW_RUN_TOGETHER : 0U) |
         (g_ascii_isspace(rw_span_end(header)[-1]) ? FLAW_PADDED : 0U);
}

/* One piece's lines, as they are gone through. */
typedef struct {
  gboolean returns_only; /* the header ends with CR alone */
  gboolean allows_text;  /* it ends with CR or CR LF, so an LF alone may be part of a value */
  RwSpan line;
  RwSpan rest; /* from the start of the next line */
} Lines;

static gboolean ends_with_line_feed(const Lines *lines) {
  return *rw_span_end(lines->line) == '\n';
}

/* Nothing after an MLLP end block belongs to the message before it. */
static gboolean is_last_line(const Lines *lines, const RwSplitState *state) {
  const RwSpan gap = rw_span_between(rw_span_end(lines->line) - 1, lines->rest.data);
  if (lines->rest.size == 0 || is_message_start(lines->rest) || is_opening(lines->rest) ||
      memchr(gap.data, END_BLOCK, gap.size))
    return TRUE;
  return is_trailer(lines->rest) &&
         (state->in_envelope || !lines->returns_only || !ends_with_line_feed(lines));
}

static guint advance(Lines *lines, char separator) {
  const gboolean in_text = lines->allows_text && ends_with_line_feed(lines);
  lines->line = rw_span_between(lines->rest.data, rw_hl7_find_line_end(lines->rest));
  lines->rest = skip_filler(rw_span_skip(lines->rest, lines->line.size));
  if (!in_text)
    return rw_hl7_is_segment(lines->line, separator) ? 0 : FLAW_LOOSE_LINE;
  return lines->returns_only && rw_hl7_starts_segment(lines->line, separator) ? FLAW_HIDDEN_SEGMENT : 0;
}

static gboolean split_lines(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece) {
  const gboolean is_message = is_message_start(data);
  const RwSpan header = rw_span_between(data.data, rw_hl7_find_line_end(data));
  const RwSpan after = rw_span_skip(data, header.size);
  const gboolean allows_text = rw_span_has_prefix(after, "\r");
  Lines lines = {allows_text && !rw_span_has_prefix(after, "\r\n"), allows_text, header, skip_filler(after)};
  guint flaws = 0;
  for (;;) {
    if (lines.rest.size < LOOKAHEAD && !at_end)
      return FALSE;
    if (is_last_line(&lines, state))
      break;
    flaws |= advance(&lines, (char)(is_message ? data.data[3] : '|'));
  }

  piece->kind = is_message ? RW_PIECE_MESSAGE : RW_PIECE_STRAY;
  piece->size = (gsize)(end_of_last_line(lines.line, data, lines.returns_only) - data.data);
  if (!is_message)
    return TRUE;
  piece->warning = describe_flaws(state, flaws | find_header_flaws((RwSpan){data.data, piece->size}, header));
  if (state->messages++ == 0 && state->batches == 0)
    state->batches = 1;
  return TRUE;
}

gboolean rw_hl7_split(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece) {
  if (data.size < LOOKAHEAD && !at_end)
    return FALSE;
  *piece = (RwPiece){.kind = RW_PIECE_FILLER, .size = data.size - skip_filler(data).size};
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
