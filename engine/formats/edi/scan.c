/* Finds segments, and the parts within one. */

#include "engine/core/limits.h"
#include "engine/formats/edi/private.h"

/* More than a header takes, so that none is judged by a part of it. */
#define LOOKAHEAD 1024
#define UNA_SIZE 8
#define LONGEST_COPY 64

static gboolean is_space(char byte) {
  return byte == ' ' || byte == '\t' || rw_is_line_break(byte) || byte == '\0' || byte == '\x1A';
}

RwSpan rw_edi_skip_space(RwSpan text) {
  while (text.size > 0 && is_space(text.data[0]))
    text = rw_span_skip(text, 1);
  return text;
}

static const char *skip_wrapping(const RwEdiSyntax *syntax, const char *at, const char *end) {
  while (at < end && syntax->terminator != '\n' && rw_is_line_break(*at))
    at++;
  return at;
}

static gboolean is_byte(char byte, char delimiter) {
  return byte == delimiter || (delimiter == '\n' && byte == '\r');
}

const char *rw_edi_find(const RwEdiSyntax *syntax, RwSpan span, char delimiter) {
  if (!delimiter)
    return NULL;
  if (!syntax->release && delimiter != '\n')
    return memchr(span.data, delimiter, span.size);
  const char *end = rw_span_end(span);
  for (const char *at = span.data; at < end; at += at < end) {
    if (is_byte(*at, delimiter))
      return at;
    if (syntax->release && *at == syntax->release)
      at = skip_wrapping(syntax, at + 1, end);
  }
  return NULL;
}

static void read_tag(RwEdiSegment *segment, RwSpan text) {
  const RwEdiSyntax *syntax = &segment->syntax;
  const char *end = rw_span_end(text);
  const char *at = text.data;
  gsize size = 0;
  for (; at < end && size < 3 && g_ascii_isalnum(*at); at = skip_wrapping(syntax, at + 1, end))
    segment->tag[size++] = g_ascii_toupper(*at);
  const gboolean ends = at == end || *at == syntax->separator[RW_EDI_ELEMENT] ||
                        *at == syntax->separator[RW_EDI_COMPONENT] || is_byte(*at, syntax->terminator);
  if (size < 2 || !ends || !g_ascii_isalpha(segment->tag[0]))
    segment->tag[0] = '\0';
}

/* The end of a BIN or BDS segment by its own count, which may lie beyond the bytes at hand; else 0. */
static gsize measure_binary(const RwEdiSegment *segment, guint element) {
  g_autofree char *text = rw_edi_dup_element(segment, element - 1);
  const RwEdiPlace place = rw_edi_locate(segment, &(RwEdiAddress){{element}, 1});
  guint64 size = 0;
  if (place.absent || !g_ascii_string_to_unsigned(text, 10, 0, RW_MAX_MESSAGE_SIZE, &size, NULL))
    return 0;
  return (gsize)(place.span.data - segment->span.data) + size;
}

/* Sets the segment's span. FALSE if more bytes are needed. */
static gboolean find_end(RwEdiSegment *segment, RwSpan text, gboolean at_end) {
  const RwEdiSyntax *syntax = &segment->syntax;
  const gsize skipped = syntax->advised ? MIN(text.size, UNA_SIZE) : 0;
  const char *end = rw_edi_find(syntax, rw_span_skip(text, skipped), syntax->terminator);
  segment->span = rw_span_between(text.data, end ? end : rw_span_end(text));
  while (!end && segment->span.size > 0 && is_space(segment->span.data[segment->span.size - 1]))
    segment->span.size--;

  const guint8 binary = !syntax->is_x12             ? 0
                        : rw_edi_is(segment, "BIN") ? 2
                        : rw_edi_is(segment, "BDS") ? 3
                                                    : 0;
  const gsize size = binary ? measure_binary(segment, binary) : 0;
  if (size > 0 && size < text.size && is_byte(text.data[size], syntax->terminator)) {
    segment->span.size = size;
    segment->binary = binary;
  }
  return at_end || (end && size < text.size);
}

RwEdiScan rw_edi_next_segment(RwEdiSyntax *syntax, RwSpan *rest, gboolean at_end, RwEdiSegment *segment) {
  if (rest->size == 0 || (!at_end && rest->size < LOOKAHEAD))
    return RW_EDI_END;
  *segment = (RwEdiSegment){.syntax = *syntax};
  if (!rw_edi_read_syntax(&segment->syntax, *rest))
    return RW_EDI_BROKEN;
  if (segment->syntax.advised)
    g_strlcpy(segment->tag, "UNA", sizeof segment->tag);
  else
    read_tag(segment, *rest);
  if (!find_end(segment, *rest, at_end))
    return RW_EDI_END;

  RwSpan after = rw_span_skip(*rest, segment->span.size);
  while (after.size > 0 && (after.data[0] == segment->syntax.terminator || is_space(after.data[0])))
    after = rw_span_skip(after, 1);
  if (after.size == 0 && !at_end)
    return RW_EDI_END;
  segment->tail = (guint)(after.data - rw_span_end(segment->span));
  *syntax = segment->syntax;
  *rest = after;
  return RW_EDI_FOUND;
}

static gboolean take_until(RwSpan *rest, const char *separator, RwSpan *part) {
  const char *end = rw_span_end(*rest);
  *part = rw_span_between(rest->data, separator ? separator : end);
  *rest = separator ? rw_span_between(separator + 1, end) : (RwSpan){0};
  return TRUE;
}

gboolean rw_edi_next_part(const RwEdiSyntax *syntax, RwSpan *rest, RwEdiLevel level, RwSpan *part) {
  return rest->data && take_until(rest, rw_edi_find(syntax, *rest, syntax->separator[level]), part);
}

gboolean rw_edi_next_element(const RwEdiSegment *segment, RwSpan *rest, guint element, RwSpan *part) {
  if (rest->data && segment->syntax.advised) {
    /* Its one element follows the tag directly, and includes the terminator. */
    *part = element == 0 ? (RwSpan){rest->data, 3} : *rest;
    *rest = element == 0 ? (RwSpan){rest->data + 3, rest->size - 3 + (segment->tail > 0)} : (RwSpan){0};
    return TRUE;
  }
  if (rest->data && segment->binary && element == segment->binary)
    return take_until(rest, NULL, part);
  return rw_edi_next_part(&segment->syntax, rest, RW_EDI_ELEMENT, part);
}

gboolean rw_edi_is_literal(const RwEdiSegment *segment, guint element) {
  return (segment->binary && element == segment->binary) || segment->syntax.advised ||
         (segment->syntax.is_x12 && rw_edi_is(segment, "ISA"));
}

static RwEdiPlace make_absent(const char *at, guint level, guint missing, const RwEdiAddress *address) {
  RwEdiPlace place = {.span = {at, 0}, .absent = TRUE};
  place.missing[level] = missing;
  for (guint below = level + 1; below < MIN(address->depth, RW_EDI_N_LEVELS); below++)
    place.missing[below] = address->position[below] - 1;
  return place;
}

RwEdiPlace rw_edi_descend(const RwEdiSegment *segment, RwSpan span, RwEdiLevel level,
                          const RwEdiAddress *address) {
  const RwEdiSyntax *syntax = rw_edi_is_literal(segment, address->position[RW_EDI_ELEMENT])
                                  ? &(const RwEdiSyntax){0}
                                  : &segment->syntax;
  for (; level < MIN(address->depth, RW_EDI_N_LEVELS); level++) {
    RwSpan rest = span;
    for (guint found = 0; found < address->position[level]; found++)
      if (!rw_edi_next_part(syntax, &rest, level, &span))
        return make_absent(rw_span_end(span), level, address->position[level] - found, address);
  }
  return (RwEdiPlace){.span = span};
}

RwEdiPlace rw_edi_locate(const RwEdiSegment *segment, const RwEdiAddress *address) {
  const guint element = address->position[RW_EDI_ELEMENT];
  RwSpan rest = segment->span;
  RwSpan span = rest;
  if (address->depth == 0)
    return (RwEdiPlace){.span = span};
  if (element == RW_EDI_ISA_ELEMENT && rw_edi_is(segment, "ISA") && span.size > 3)
    return (RwEdiPlace){.span = {span.data + 3, 1}};
  if (element == RW_EDI_ISA_TERMINATOR && rw_edi_is(segment, "ISA") && segment->tail > 0)
    return (RwEdiPlace){.span = {rw_span_end(span), 1}};
  for (guint found = 0; found <= element; found++)
    if (!rw_edi_next_element(segment, &rest, found, &span))
      return make_absent(rw_span_end(segment->span), RW_EDI_ELEMENT, element + 1 - found, address);
  return rw_edi_descend(segment, span, RW_EDI_REPEAT, address);
}

char *rw_edi_dup_element(const RwEdiSegment *segment, guint element) {
  const RwSpan span = rw_edi_locate(segment, &(RwEdiAddress){{element}, 1}).span;
  GString *text = g_string_new(NULL);
  for (gsize i = 0; i < span.size && text->len < LONGEST_COPY; i++)
    if (!rw_is_line_break(span.data[i]))
      g_string_append_c(text, g_ascii_isprint(span.data[i]) ? span.data[i] : '_');
  return g_string_free(text, FALSE);
}
