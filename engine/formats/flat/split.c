/* Splits a file into top-level records, or takes it whole. */

#include "engine/formats/flat/private.h"

#include <glib/gi18n.h>

enum {
  HAS_MARK = 1 << 0,
  PAST_HEADER = 1 << 1,
};

/* What is wrong with @line so that values would be missed or misplaced, newly allocated; or NULL. */
static char *find_flaw(const RwFlatMatcher *matcher, const RwFlatLine *line, guint number) {
  if (line->node == matcher->schema->unknown)
    return g_strdup_printf(_("Record %u of the message is of no kind that the format has"), number);
  if (rw_flat_overflows(line, matcher->utf8))
    return g_strdup_printf(_("Record %u of the message is longer than a %s"), number, line->node->name);
  return NULL;
}

/* Takes records off @rest up to the next message. FALSE if they go on to its end. */
static gboolean take_message(RwFlatMatcher *matcher, RwSpan *rest, RwPiece *piece) {
  const RwFlatSchema *schema = matcher->schema;
  RwSpan after = *rest;
  RwFlatLine line;
  for (guint number = 1; rw_flat_next_line(matcher, &after, &line); number++) {
    if (!schema->per_file && number > 1 && line.level == 0)
      return after.size > 0;
    *rest = after;
    piece->kind =
        schema->per_file || number > 1 || line.node != schema->unknown ? RW_PIECE_MESSAGE : RW_PIECE_STRAY;
    if (!piece->warning && piece->kind == RW_PIECE_MESSAGE)
      piece->warning = find_flaw(matcher, &line, number);
    if (!schema->per_file && number == 1 && line.node->records->len == 0)
      return after.size > 0;
  }
  *rest = after;
  return FALSE;
}

gboolean rw_flat_split(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece) {
  const RwFlatSchema *schema = rw_flat_get_schema(state->format);
  if (rw_split_mark(data, piece)) {
    state->flaws_reported |= HAS_MARK;
    return TRUE;
  }
  if (schema->per_file && !at_end)
    return FALSE;
  const char *charset = state->encoding.charset;
  RwFlatMatcher matcher = {
      .schema = schema, .utf8 = !charset || rw_flat_is_utf8(charset) || (state->flaws_reported & HAS_MARK)};
  RwSpan rest = state->flaws_reported & PAST_HEADER ? data : rw_flat_skip_header(&matcher, data);
  *piece = (RwPiece){.kind = RW_PIECE_FILLER};
  const gboolean is_header = rest.size < data.size && !schema->per_file;
  const gboolean is_whole = is_header || take_message(&matcher, &rest, piece);
  /* A record of fixed length is told from a long line by the two that follow it. */
  if (!at_end && (!is_whole || rest.size <= (gsize)schema->length * 2 * 4)) {
    g_clear_pointer(&piece->warning, g_free);
    return FALSE;
  }
  piece->size = data.size - rest.size;
  state->flaws_reported |= PAST_HEADER;
  state->had_envelope = schema->skip > 0;
  return TRUE;
}
