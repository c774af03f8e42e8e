/* Checks and writes the counts and control numbers of trailers. */

#include "engine/core/charset.h"
#include "engine/formats/edi/private.h"

#include <glib/gi18n.h>

void rw_edi_envelope_clear(RwEdiEnvelope *envelope) {
  for (guint layer = 0; layer < RW_EDI_N_LAYERS; layer++)
    g_clear_pointer(&envelope->control[layer], g_free);
}

RwEdiLayer rw_edi_find_layer(const char *const *tags, const char *tag) {
  RwEdiLayer layer = 0;
  while (layer < RW_EDI_N_LAYERS && (tags[layer][0] != tag[0] || !g_str_equal(tags[layer], tag)))
    layer++;
  return layer;
}

gboolean rw_edi_is_count(const char *text, guint count) {
  return g_ascii_string_to_unsigned(text, 10, count, count, NULL, NULL);
}

/* X12's outer control numbers are numeric, so leading zeros do not matter there. */
gboolean rw_edi_is_control(const RwEdiDialect *dialect, RwEdiLayer layer, const char *text,
                           const char *control) {
  const char *zeros = dialect->usual.is_x12 && layer != RW_EDI_TRANSACTION ? "0" : "";
  return g_str_equal(text + strspn(text, zeros), control + strspn(control, zeros));
}

static void report(GPtrArray *findings, const RwEdiSegment *segment, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* @format goes on from the segment's path. */
static void report(GPtrArray *findings, const RwEdiSegment *segment, const char *format, ...) {
  GString *text = g_string_new(segment->tag);
  if (segment->occurrence > 1)
    g_string_append_printf(text, "[%u]", segment->occurrence);
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(text, format, arguments);
  va_end(arguments);
  g_ptr_array_add(findings, g_string_free(text, FALSE));
}

void rw_edi_envelope_abandon(RwEdiEnvelope *envelope, RwEdiLayer layer, GPtrArray *findings) {
  for (guint inner = RW_EDI_N_LAYERS; inner-- > layer;) {
    if (envelope->control[inner])
      g_ptr_array_add(findings, g_strdup_printf(_("%s is missing for the %s with the control number %s"),
                                                envelope->dialect->trailer[inner],
                                                envelope->dialect->header[inner], envelope->control[inner]));
    g_clear_pointer(&envelope->control[inner], g_free);
  }
}

/* A header counts in the nearest layer around it, so UNZ counts messages where there are no groups. */
static void open_layer(RwEdiEnvelope *envelope, RwEdiLayer layer, const RwEdiSegment *segment) {
  envelope->control[layer] = rw_edi_dup_element(segment, envelope->dialect->control[layer]);
  envelope->count[layer] = layer == RW_EDI_TRANSACTION;
  if (layer == RW_EDI_TRANSACTION && envelope->control[RW_EDI_GROUP])
    envelope->count[RW_EDI_GROUP]++;
  else if (layer != RW_EDI_INTERCHANGE)
    envelope->count[RW_EDI_INTERCHANGE]++;
}

static void close_layer(RwEdiEnvelope *envelope, RwEdiLayer layer, const RwEdiSegment *segment,
                        GPtrArray *findings) {
  const RwEdiDialect *dialect = envelope->dialect;
  g_autofree char *expected = g_steal_pointer(&envelope->control[layer]);
  g_autofree char *count = rw_edi_dup_element(segment, 1);
  g_autofree char *control = rw_edi_dup_element(segment, 2);
  if (!expected) {
    report(findings, segment, _(" has no %s before it"), dialect->header[layer]);
    return;
  }
  if (!rw_edi_is_count(count, envelope->count[layer]))
    report(findings, segment, _("-1 is “%s”, but the count is %u"), count, envelope->count[layer]);
  if (!rw_edi_is_control(dialect, layer, control, expected))
    report(findings, segment, _("-2 is “%s”, but %s-%u is “%s”"), control, dialect->header[layer],
           dialect->control[layer], expected);
}

void rw_edi_envelope_feed(RwEdiEnvelope *envelope, const RwEdiSegment *segment, GPtrArray *findings) {
  const RwEdiLayer opened = rw_edi_find_layer(envelope->dialect->header, segment->tag);
  const RwEdiLayer closed = rw_edi_find_layer(envelope->dialect->trailer, segment->tag);
  envelope->count[RW_EDI_TRANSACTION]++;
  if (opened < RW_EDI_N_LAYERS) {
    rw_edi_envelope_abandon(envelope, opened, findings);
    open_layer(envelope, opened, segment);
  } else if (closed < RW_EDI_N_LAYERS) {
    rw_edi_envelope_abandon(envelope, closed + 1, findings);
    close_layer(envelope, closed, segment, findings);
  } else if (segment->syntax.is_x12 && !segment->binary &&
             (rw_edi_is(segment, "BIN") || rw_edi_is(segment, "BDS"))) {
    report(findings, segment, _(" does not give the size of its data"));
  }
}

void rw_edi_envelope_append_trailer(const RwEdiEnvelope *envelope, const RwEdiSyntax *syntax,
                                    RwEdiLayer layer, guint count, GString *out) {
  const char separator = syntax->separator[RW_EDI_ELEMENT];
  g_string_append_printf(out, "%s%c%u%c%s", envelope->dialect->trailer[layer], separator, count, separator,
                         envelope->control[layer]);
}

static void check_isa(const RwEdiSegment *segment, GPtrArray *findings) {
  for (guint element = 1; element < RW_EDI_ISA_COMPONENT; element++) {
    g_autofree char *text = rw_edi_dup_element(segment, element);
    g_autofree char *blank = rw_edi_pad_isa(element, "", NULL);
    if (strlen(text) != strlen(blank))
      report(findings, segment, _("-%u is %zu bytes wide, and must be %zu"), element, strlen(text),
             strlen(blank));
  }
}

gboolean rw_edi_is_preamble(const RwEdiSegment *segment) {
  return g_strv_contains((const char *const[]){"UNA", "ISB", "ISE", "TA1", NULL}, segment->tag);
}

static gboolean is_astray(const RwEdiEnvelope *envelope, const RwEdiSegment *segment) {
  return !envelope->control[RW_EDI_TRANSACTION] &&
         rw_edi_find_layer(envelope->dialect->header, segment->tag) == RW_EDI_N_LAYERS &&
         rw_edi_find_layer(envelope->dialect->trailer, segment->tag) == RW_EDI_N_LAYERS &&
         !rw_edi_is_preamble(segment);
}

void rw_edi_validate(const RwIndex *base, GPtrArray *findings) {
  const RwEdiIndex *index = rw_edi_cast(base);
  g_auto(RwEdiEnvelope) envelope = {.dialect = rw_edi_get_dialect(index->format)};
  const RwSpan identifier = rw_edi_find_identifier(index->buffer.source.span);
  const gboolean is_ascii = rw_span_is(identifier, "UNOA") || rw_span_is(identifier, "UNOB");
  for (guint i = 0; i < index->segments->len; i++) {
    const RwEdiSegment *segment = rw_edi_segment(index, i);
    if (is_astray(&envelope, segment))
      report(findings, segment, _(" is not between %s and %s"), envelope.dialect->header[RW_EDI_TRANSACTION],
             envelope.dialect->trailer[RW_EDI_TRANSACTION]);
    if (rw_edi_is(segment, "ISA"))
      check_isa(segment, findings);
    if (is_ascii && !rw_charset_is_plain(segment->span))
      report(findings, segment, _(" has a character that %.4s lacks"), identifier.data);
    rw_edi_envelope_feed(&envelope, segment, findings);
  }
  rw_edi_envelope_abandon(&envelope, RW_EDI_INTERCHANGE, findings);
}
