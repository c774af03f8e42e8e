/* Splits a file into transactions, and gives each an envelope that counts it alone. */

#include "engine/formats/edi/private.h"

#define MOST_FINDINGS 5

struct RwSplitMemory {
  RwEdiSyntax syntax;
  RwEdiEnvelope envelope;
  GString *headers[RW_EDI_TRANSACTION]; /* of the interchange and the group, as written */
  const char *line_end;                 /* static; what follows a terminator */
};

/* The segments that make up one piece. */
typedef struct {
  RwSpan span;
  gboolean needs_more;
} Run;

static void free_memory(RwSplitMemory *memory) {
  rw_edi_envelope_clear(&memory->envelope);
  for (guint layer = 0; layer < RW_EDI_TRANSACTION; layer++)
    g_string_free(memory->headers[layer], TRUE);
  g_free(memory);
}

static RwSplitMemory *get_memory(RwSplitState *state) {
  if (!state->memory) {
    const RwEdiDialect *dialect = rw_edi_get_dialect(state->format);
    const RwSplitMemory memory = {
        dialect->usual, {.dialect = dialect}, {g_string_new(NULL), g_string_new(NULL)}, ""};
    state->memory = g_memdup2(&memory, sizeof memory);
    state->free_memory = free_memory;
  }
  return state->memory;
}

static char *join(GPtrArray *findings) {
  g_ptr_array_set_size(findings, (int)MIN(findings->len, MOST_FINDINGS));
  g_ptr_array_add(findings, NULL);
  return findings->len > 1 ? g_strjoinv(". ", (char **)findings->pdata) : NULL;
}

/* Up to the trailer of @layer, or to what shows that it is missing. For an interchange, the span is empty
 * unless it holds just one transaction, or none and an acknowledgement. */
static Run find_run(const RwSplitMemory *memory, RwSpan data, gboolean at_end, RwEdiLayer layer) {
  const RwEdiDialect *dialect = memory->envelope.dialect;
  RwEdiSyntax syntax = memory->syntax;
  RwSpan rest = data;
  guint transactions = 0;
  gboolean acknowledges = FALSE;
  for (gboolean first = TRUE;; first = FALSE) {
    if (!first && !syntax.advised && rw_edi_starts_interchange(&syntax, rest))
      break;
    RwEdiSegment segment;
    RwSpan next = rest;
    const RwEdiScan scan = rw_edi_next_segment(&syntax, &next, at_end, &segment);
    if (scan == RW_EDI_END && !at_end)
      return (Run){.needs_more = TRUE};
    if (scan != RW_EDI_FOUND)
      break;
    const RwEdiLayer opened = rw_edi_find_layer(dialect->header, segment.tag);
    const RwEdiLayer closed = rw_edi_find_layer(dialect->trailer, segment.tag);
    if (layer == RW_EDI_TRANSACTION && !first && (opened <= layer || closed < layer))
      break;
    transactions += opened == RW_EDI_TRANSACTION;
    acknowledges = acknowledges || rw_edi_is(&segment, "TA1");
    if (transactions > 1)
      return (Run){0};
    rest = next;
    if (closed == layer)
      break;
  }
  return (Run){{data.data, transactions == 1 || acknowledges ? data.size - rest.size : 0}, FALSE};
}

static void feed_run(RwSplitMemory *memory, RwSpan span, RwEdiLayer layer, GPtrArray *findings) {
  for (RwEdiSegment segment; rw_edi_next_segment(&memory->syntax, &span, TRUE, &segment) == RW_EDI_FOUND;)
    rw_edi_envelope_feed(&memory->envelope, &segment, findings);
  rw_edi_envelope_abandon(&memory->envelope, layer, findings);
}

static GBytes *wrap(const RwSplitMemory *memory, RwSpan transaction, gboolean closes) {
  GString *body = g_string_sized_new(transaction.size + 512);
  for (guint layer = 0; layer < RW_EDI_TRANSACTION; layer++)
    if (memory->envelope.control[layer])
      rw_string_append_span(body, rw_span_of_gstring(memory->headers[layer]));
  rw_string_append_span(body, transaction);
  for (RwEdiLayer layer = RW_EDI_TRANSACTION; closes && layer-- > 0;) {
    if (!memory->envelope.control[layer])
      continue;
    rw_edi_envelope_append_trailer(&memory->envelope, &memory->syntax, layer, 1, body);
    if (memory->syntax.terminator != '\n')
      g_string_append_c(body, memory->syntax.terminator);
    g_string_append(body, memory->line_end);
  }
  return g_string_free_to_bytes(body);
}

/* The last transaction of a file that is cut short gets no trailers, lest it pass for whole. */
static void take_run(RwSplitMemory *memory, RwSpan span, RwEdiLayer layer, gboolean ends_file, RwPiece *piece,
                     GPtrArray *findings) {
  feed_run(memory, span, layer, findings);
  *piece = (RwPiece){.kind = RW_PIECE_MESSAGE, .size = span.size};
  if (layer == RW_EDI_TRANSACTION)
    piece->body = wrap(memory, span, !ends_file);
}

/* Up to the next interchange. */
static gboolean take_stray(const RwSplitMemory *memory, RwSpan data, gboolean at_end, RwPiece *piece) {
  RwSpan rest = rw_span_skip(data, 1);
  while (rest.size > 0 &&
         (g_ascii_isalnum(rest.data[-1]) || !rw_edi_starts_interchange(&memory->syntax, rest)))
    rest = rw_span_skip(rest, 1);
  *piece = (RwPiece){.kind = RW_PIECE_STRAY, .size = data.size - rest.size};
  return at_end || rest.size > 0;
}

/* A segment outside any transaction. */
static void take_outer(RwSplitMemory *memory, const RwEdiSegment *segment, RwPiece *piece,
                       GPtrArray *findings) {
  const RwEdiEnvelope *envelope = &memory->envelope;
  const RwEdiLayer opened = rw_edi_find_layer(envelope->dialect->header, segment->tag);
  const RwSpan whole = rw_edi_whole(segment);
  *piece = (RwPiece){.kind = RW_PIECE_FILLER, .size = whole.size};
  if (opened == RW_EDI_GROUP ||
      (!memory->syntax.advised && rw_edi_starts_interchange(&memory->syntax, whole)))
    g_string_truncate(memory->headers[opened == RW_EDI_GROUP], 0);
  if (opened == RW_EDI_INTERCHANGE)
    memory->line_end = rw_span_find_line_end((RwSpan){rw_span_end(segment->span), segment->tail}, "");
  if (opened < RW_EDI_TRANSACTION || rw_edi_is_preamble(segment))
    rw_string_append_span(memory->headers[opened == RW_EDI_GROUP], whole);
  else if (rw_edi_find_layer(envelope->dialect->trailer, segment->tag) == RW_EDI_N_LAYERS)
    piece->kind = RW_PIECE_STRAY;
  rw_edi_envelope_feed(&memory->envelope, segment, findings);
  memory->syntax = segment->syntax;
}

static gboolean split(RwSplitMemory *memory, RwSpan data, gboolean at_end, RwPiece *piece,
                      GPtrArray *findings) {
  RwEdiSyntax syntax = memory->syntax;
  RwSpan rest = data;
  RwEdiSegment segment;
  const RwEdiScan scan = rw_edi_next_segment(&syntax, &rest, at_end, &segment);
  if (scan == RW_EDI_END)
    return FALSE;
  if (scan == RW_EDI_BROKEN) {
    g_autoptr(GError) error = NULL;
    rw_edi_fail_syntax(&syntax, &error);
    g_ptr_array_add(findings, g_strdup(error->message));
    return take_stray(memory, data, at_end, piece);
  }
  const gboolean starts = !memory->syntax.advised && rw_edi_starts_interchange(&syntax, data);
  if (starts || rw_edi_is(&segment, memory->envelope.dialect->header[RW_EDI_TRANSACTION])) {
    const RwEdiLayer layer = starts ? RW_EDI_INTERCHANGE : RW_EDI_TRANSACTION;
    const Run run = find_run(memory, data, at_end, layer);
    if (run.span.size > 0)
      take_run(memory, run.span, layer, at_end && run.span.size == data.size, piece, findings);
    if (run.span.size > 0 || run.needs_more)
      return !run.needs_more;
  } else if (!memory->syntax.advised && !memory->envelope.control[RW_EDI_INTERCHANGE]) {
    return take_stray(memory, data, at_end, piece);
  }
  take_outer(memory, &segment, piece, findings);
  return TRUE;
}

gboolean rw_edi_split(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece) {
  RwSplitMemory *memory = get_memory(state);
  *piece = (RwPiece){.kind = RW_PIECE_FILLER, .size = data.size - rw_edi_skip_space(data).size};
  if (piece->size > 0 || rw_split_mark(data, piece))
    return TRUE;
  g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func(g_free);
  if (!split(memory, data, at_end, piece, findings))
    return FALSE;
  piece->warning = join(findings);
  state->had_envelope = state->had_envelope || memory->envelope.control[RW_EDI_INTERCHANGE];
  return TRUE;
}

char *rw_edi_finish_split(const RwSplitState *state) {
  g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func(g_free);
  if (state->memory)
    rw_edi_envelope_abandon(&state->memory->envelope, RW_EDI_INTERCHANGE, findings);
  return join(findings);
}
