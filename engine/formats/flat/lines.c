/* Cuts text into records, and tells each one's kind and place. */

#include "engine/formats/csv/scan.h"
#include "engine/formats/flat/private.h"

static RwSpan skip_line_end(RwSpan text) {
  text = rw_span_skip(text, rw_span_has_prefix(text, "\r") ? 1 : 0);
  return rw_span_skip(text, rw_span_has_prefix(text, "\n") ? 1 : 0);
}

static RwSpan up_to_line_end(RwSpan text, gsize most) {
  gsize size = 0;
  while (size < MIN(text.size, most) && !rw_is_line_break(text.data[size]))
    size++;
  return (RwSpan){text.data, size};
}

/* A line that has room for two records of the format's length is from a file without line ends. */
static RwSpan cut_line(const RwFlatMatcher *matcher, RwSpan text) {
  const RwFlatSchema *schema = matcher->schema;
  RwSpan line = text;
  if (schema->root->separator && schema->root->quotes) {
    rw_csv_next_line(&text, schema->root->separator, &line);
    return line;
  }
  if (!schema->length)
    return up_to_line_end(text, G_MAXSIZE);
  const gsize two = (gsize)schema->length * 2;
  line = up_to_line_end(text, rw_flat_take(text, two, matcher->utf8).size);
  return line.size >= two && rw_flat_length(line, matcher->utf8) == two
             ? rw_flat_take(line, schema->length, matcher->utf8)
             : line;
}

/* The record at the start of @text, supposing that it is of the kind @node. */
static RwSpan cut(const RwFlatMatcher *matcher, const RwFlatNode *node, RwSpan text) {
  const RwFlatSchema *schema = matcher->schema;
  if (schema->ending == RW_FLAT_ENDS_LINE)
    return cut_line(matcher, text);
  if (schema->ending == RW_FLAT_ENDS_WITH_TEXT) {
    const char *end = memmem(text.data, text.size, schema->terminator, strlen(schema->terminator));
    return end ? rw_span_between(text.data, end) : up_to_line_end(text, G_MAXSIZE);
  }
  node = node->width > 0 ? node : schema->root->records->pdata[0];
  return up_to_line_end(text, rw_flat_take(text, node->width, matcher->utf8).size);
}

static RwSpan skip_record(const RwFlatSchema *schema, RwSpan text, RwSpan record) {
  text = rw_span_skip(text, record.size);
  if (schema->ending == RW_FLAT_ENDS_WITH_TEXT && rw_span_has_prefix(text, schema->terminator))
    text = rw_span_skip(text, strlen(schema->terminator));
  return skip_line_end(text);
}

RwSpan rw_flat_skip_header(const RwFlatMatcher *matcher, RwSpan text) {
  for (guint i = 0; i < matcher->schema->skip && text.size > 0; i++)
    text = skip_record(matcher->schema, text, cut(matcher, matcher->schema->unknown, text));
  return text;
}

/* How many characters of @text are the record's ids; -1 if one of them is not there. */
static int match_ids(const RwFlatNode *record, RwSpan text, gboolean utf8) {
  int matched = 0;
  for (guint i = 0; i < record->fields->len; i++) {
    const RwFlatNode *field = record->fields->pdata[i];
    if (!field->id)
      continue;
    RwSpan cell = rw_flat_locate(field, text, utf8);
    if (cell.size > 1 && rw_flat_is_quoted(field, cell))
      cell = (RwSpan){cell.data + 1, cell.size - 2};
    while (field->pad == '0' && cell.size > strlen(field->id) && cell.data[0] == '0')
      cell = rw_span_skip(cell, 1);
    if (!rw_span_is(cell, field->id) && !rw_span_is(rw_flat_unpad(field, cell), field->id))
      return -1;
    matched += (int)strlen(field->id);
  }
  return matched;
}

/* The longest id wins, then a record whose turn has not passed, then the innermost, then the first. */
static RwFlatLine match(const RwFlatMatcher *matcher, RwSpan text) {
  const RwFlatSchema *schema = matcher->schema;
  const gboolean by_kind = schema->ending == RW_FLAT_ENDS_BY_LENGTH;
  const RwSpan line = by_kind ? text : cut(matcher, schema->unknown, text);
  RwFlatLine best = {.node = schema->unknown, .span = line, .level = matcher->level};
  best.level -= best.level > 0 && matcher->open[best.level]->records->len == 0;
  int best_score = -1;
  for (guint level = matcher->level + 1; level-- > 0;) {
    const GPtrArray *records = (level > 0 ? matcher->open[level] : schema->root)->records;
    const RwFlatNode *last =
        level < matcher->level && (level > 0 || schema->per_file) ? matcher->open[level + 1] : NULL;
    for (guint i = 0; i < records->len; i++) {
      const RwFlatNode *record = records->pdata[i];
      const int score =
          match_ids(record, line, matcher->utf8) * 2 + (record->repeats || !last || i > last->place);
      if (score > best_score) {
        best_score = score;
        best = (RwFlatLine){.node = record, .span = line, .level = level};
      }
    }
  }
  if (by_kind)
    best.span = cut(matcher, best.node, text);
  return best;
}

gboolean rw_flat_next_line(RwFlatMatcher *matcher, RwSpan *rest, RwFlatLine *line) {
  while (rest->size > 0) {
    *line = match(matcher, *rest);
    *rest = skip_record(matcher->schema, *rest, line->span);
    line->tail = (guint)(rest->data - rw_span_end(line->span));
    /* Blanks are a record only where they fill one exactly. */
    const gboolean has_cells =
        line->node->separator && memchr(line->span.data, line->node->separator, line->span.size);
    if (!has_cells && rw_csv_is_blank(line->span, ' ') &&
        (line->span.size == 0 || line->span.size != line->node->width))
      continue;
    if (line->node != matcher->schema->unknown) {
      matcher->level = line->level + 1;
      matcher->open[matcher->level] = line->node;
    }
    return TRUE;
  }
  return FALSE;
}

gboolean rw_flat_overflows(const RwFlatLine *line, gboolean utf8) {
  const RwFlatNode *node = line->node;
  RwSpan rest = line->span;
  RwSpan cell;
  if (!node->separator)
    return node->width > 0 &&
           !rw_csv_is_blank(rw_span_skip(rest, rw_flat_take(rest, node->width, utf8).size), ' ');
  for (guint i = 0; i < node->fields->len; i++)
    rw_flat_next_cell(node, &rest, &cell);
  return !rw_csv_is_blank(rest, node->separator);
}
