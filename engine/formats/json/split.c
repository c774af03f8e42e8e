/* A file holds one value, or several one after another. Each keeps the white space that follows it. */

#include "engine/formats/json/private.h"

/* What looks like a flaw this near the end of the data may only be a word that is not all there yet. */
#define LONGEST_WORD 5

/* Set once a value has stood on one line, after which a flaw spoils only its own line. */
#define HAS_LINES 1U

/* Where the next value starts; NULL if something else follows. */
static const char *find_next(const char *start, const char *after, const char *end) {
  const char *next = rw_skip_blanks(after, end);
  if (next == end || *next == '{' || *next == '[')
    return next;
  return memchr(after, '\n', (gsize)(next - after)) && !memchr(start, '\n', (gsize)(after - start)) ? next
                                                                                                    : NULL;
}

gboolean rw_json_split(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece) {
  const char *end = rw_span_end(data);
  const gboolean is_marked = rw_span_has_prefix(data, RW_UTF8_BOM);
  const char *start = rw_skip_blanks(data.data, end);
  if (is_marked || start == end) {
    *piece = (RwPiece){.kind = RW_PIECE_FILLER, .size = is_marked ? strlen(RW_UTF8_BOM) : data.size};
    return TRUE;
  }

  const RwJsonScan scan = rw_json_scan(data, NULL);
  if (!at_end && end - rw_skip_blanks(scan.at, end) <= LONGEST_WORD)
    return FALSE;
  const char *line_end = memchr(start, '\n', (gsize)(end - start));
  const char *next = scan.flaw ? NULL : find_next(start, scan.at, end);
  if (next)
    state->flaws_reported = line_end && line_end >= scan.at ? HAS_LINES : 0;
  else if (state->flaws_reported == HAS_LINES && line_end)
    next = rw_skip_blanks(line_end, end);
  *piece = (RwPiece){.kind = RW_PIECE_MESSAGE, .size = (gsize)((next ? next : end) - data.data)};
  return next || at_end;
}
