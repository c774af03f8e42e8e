/* Writes a tree as segments, with ISA padded and the trailers filled in. */

#include "engine/core/error.h"
#include "engine/formats/edi/private.h"

#include <glib/gi18n.h>

#define MOST_POSITIONS 999

typedef struct {
  RwEdiSyntax syntax;
  RwEdiEnvelope envelope;
  GString *out;
  GPtrArray *findings; /* not heeded */
  GError **error;
} Writer;

static gboolean fail_part(const Writer *writer, const RwPart *part) {
  return rw_fail(writer->error, RW_ERROR_INVALID,
                 _("“%s” has no place there. The parts of an EDI message have names such as NM1, NM1.3 and "
                   "NM1.3.1"),
                 part->name);
}

static gboolean is_tag(const char *name) {
  const gsize size = strspn(name, G_CSET_A_2_Z G_CSET_DIGITS);
  return !name[size] && size >= 2 && size <= 3 && g_ascii_isalpha(*name);
}

/* Lists the segments, each followed by those of its loop. */
static gboolean flatten(const Writer *writer, const RwPart *parent, GPtrArray *segments) {
  for (guint i = 0; i < parent->children->len; i++) {
    RwPart *part = rw_part_child(parent, i);
    if (!is_tag(part->name) && is_tag(parent->name) && segments->len > 0)
      continue;
    if (!is_tag(part->name))
      return fail_part(writer, part);
    g_ptr_array_add(segments, part);
    if (!flatten(writer, part, segments))
      return FALSE;
  }
  return TRUE;
}

static const char *const envelope_order[] = {"UNA", "UNB", "ISA", "ISB", "ISE", "TA1", "UNG", "GS", "UNH",
                                             "ST",  "",    "SE",  "UNT", "GE",  "UNE", "IEA", "UNZ"};

static int rank(const char *tag) {
  for (int i = 0; i < (int)G_N_ELEMENTS(envelope_order); i++)
    if (g_str_equal(envelope_order[i], tag))
      return i;
  return rank("");
}

static int compare_segments(const RwPart **a, const RwPart **b) {
  return rank((*a)->name) - rank((*b)->name);
}

/* A map may fill in the envelope at any point. With one transaction there is no doubt where it belongs. */
static void put_envelope_outside(GPtrArray *segments) {
  gboolean seen[G_N_ELEMENTS(envelope_order)] = {0};
  for (guint i = 0; i < segments->len; i++) {
    const int place = rank(((const RwPart *)segments->pdata[i])->name);
    if (seen[place] && *envelope_order[place])
      return;
    seen[place] = TRUE;
  }
  g_ptr_array_sort(segments, (GCompareFunc)compare_segments);
}

static RwPart *find_position(const RwPart *parent, guint position, guint repeat) {
  char name[32];
  g_snprintf(name, sizeof name, "%s.%u", parent->name, position);
  return rw_part_find(parent, name, repeat);
}

static const char *find_value(const RwPart *segment, guint position, const char *otherwise) {
  const RwPart *part = find_position(segment, position, 0);
  if (part && part->children->len > 0)
    part = find_position(part, 1, 0);
  return part && part->value && *part->value ? part->value : otherwise;
}

static gboolean find_last_position(const Writer *writer, const RwPart *parent, guint level, guint *last) {
  const gsize prefix = strlen(parent->name);
  for (guint i = 0; i < parent->children->len; i++) {
    const RwPart *part = rw_part_child(parent, i);
    guint64 position = 0;
    if (level == RW_EDI_ELEMENT && is_tag(part->name))
      continue;
    if (level >= RW_EDI_N_LEVELS || !g_str_has_prefix(part->name, parent->name) ||
        part->name[prefix] != '.' ||
        !g_ascii_string_to_unsigned(part->name + prefix + 1, 10, 1, MOST_POSITIONS, &position, NULL) ||
        part->name[prefix + 1] == '0')
      return fail_part(writer, part);
    *last = MAX(*last, (guint)position);
  }
  return TRUE;
}

static gboolean write_parts(Writer *writer, const RwPart *parent, guint level);

static gboolean write_repeats(Writer *writer, const RwPart *parent, guint position, guint level) {
  const RwPart *part = NULL;
  for (guint repeat = 0; (part = find_position(parent, position, repeat)); repeat++) {
    const char separator = writer->syntax.separator[RW_EDI_REPEAT];
    if (repeat > 0 && (level != RW_EDI_ELEMENT || !separator))
      return rw_fail(writer->error, RW_ERROR_INVALID,
                     _("%s cannot repeat. Elements do from X12 version 00402 and EDIFACT syntax 4 on"),
                     part->name);
    g_string_append_len(writer->out, &separator, repeat > 0);
    if (!write_parts(writer, part, level == RW_EDI_ELEMENT ? RW_EDI_COMPONENT : RW_EDI_N_LEVELS))
      return FALSE;
  }
  return TRUE;
}

/* Writes what is within @parent, whose parts are at @level. */
static gboolean write_parts(Writer *writer, const RwPart *parent, guint level) {
  guint last = 0;
  if (!find_last_position(writer, parent, level, &last))
    return FALSE;
  /* A value beside parts is the first of them. */
  if (level != RW_EDI_ELEMENT && parent->value && !find_position(parent, 1, 0) &&
      !rw_edi_escape(&writer->syntax, rw_span_of_string(parent->value), parent->name, writer->out,
                     writer->error))
    return FALSE;
  for (guint position = 1; position <= last; position++) {
    if (level == RW_EDI_ELEMENT || position > 1)
      g_string_append_c(writer->out, writer->syntax.separator[level]);
    if (!write_repeats(writer, parent, position, level))
      return FALSE;
  }
  return TRUE;
}

static gboolean write_isa(Writer *writer, const RwPart *segment) {
  const gboolean is_old = strcmp(find_value(segment, RW_EDI_ISA_VERSION, "00501"), "00402") < 0;
  const char *const usual[RW_EDI_ISA_COMPONENT + 1] = {[1] = "00",
                                                       [3] = "00",
                                                       [RW_EDI_ISA_REPEAT] = is_old ? "U" : "^",
                                                       [RW_EDI_ISA_VERSION] = "00501",
                                                       [14] = "0",
                                                       [RW_EDI_ISA_COMPONENT] = ":"};
  const char terminator = *find_value(segment, RW_EDI_ISA_TERMINATOR, "~");
  writer->syntax = (RwEdiSyntax){.separator = {*find_value(segment, RW_EDI_ISA_ELEMENT, "*")},
                                 .terminator = (char)(terminator == '\r' ? '\n' : terminator),
                                 .is_x12 = true};
  for (guint i = 1; i <= RW_EDI_ISA_COMPONENT; i++) {
    g_autofree char *place = g_strdup_printf("ISA-%u", i);
    g_autofree char *text =
        rw_edi_pad_isa(i, find_value(segment, i, usual[i] ? usual[i] : ""), writer->error);
    g_string_append_c(writer->out, writer->syntax.separator[RW_EDI_ELEMENT]);
    if (!text || !rw_edi_escape(&writer->syntax, rw_span_of_string(text), place, writer->out, writer->error))
      return FALSE;
  }
  return TRUE;
}

static gboolean write_una(Writer *writer, const RwPart *segment) {
  const char *advice = find_value(segment, 1, ":+.? '");
  if (strlen(advice) != 6)
    return rw_edi_fail_syntax(&writer->syntax, writer->error);
  g_string_append_len(writer->out, advice, 5);
  writer->syntax.terminator = (char)(advice[5] == '\r' ? '\n' : advice[5]);
  return TRUE;
}

static gboolean write_binary(Writer *writer, const RwPart *segment, guint element) {
  const char separator = writer->syntax.separator[RW_EDI_ELEMENT];
  const char *data = find_value(segment, element, "");
  if (element > 2) {
    g_string_append_c(writer->out, separator);
    if (!write_repeats(writer, segment, 1, RW_EDI_ELEMENT))
      return FALSE;
  }
  g_string_append_printf(writer->out, "%c%zu%c%s", separator, strlen(data), separator, data);
  return TRUE;
}

/* Ends the segment that starts at @start, and reads it back to learn its delimiters and control number. */
static gboolean finish_segment(Writer *writer, gsize start) {
  g_string_append_c(writer->out, writer->syntax.terminator);
  if (writer->syntax.terminator != '\n')
    g_string_append_c(writer->out, '\n');
  RwSpan rest = rw_span_skip(rw_span_of_gstring(writer->out), start);
  RwEdiSegment segment;
  if (rw_edi_next_segment(&writer->syntax, &rest, TRUE, &segment) != RW_EDI_FOUND)
    return rw_edi_fail_syntax(&writer->syntax, writer->error);
  rw_edi_envelope_feed(&writer->envelope, &segment, writer->findings);
  return TRUE;
}

static guint get_count(const Writer *writer, RwEdiLayer layer) {
  return writer->envelope.count[layer] + (layer == RW_EDI_TRANSACTION);
}

/* Writes the trailers of @layer and of those within it, where they are open. */
static gboolean close_layers(Writer *writer, RwEdiLayer layer) {
  for (RwEdiLayer inner = RW_EDI_N_LAYERS; inner-- > layer;) {
    const gsize start = writer->out->len;
    if (!writer->envelope.control[inner])
      continue;
    rw_edi_envelope_append_trailer(&writer->envelope, &writer->syntax, inner, get_count(writer, inner),
                                   writer->out);
    if (!finish_segment(writer, start))
      return FALSE;
  }
  return TRUE;
}

static gboolean write_body(Writer *writer, const RwPart *segment) {
  const char *tag = segment->name;
  if (segment->value && *segment->value) {
    g_string_append(writer->out, segment->value);
    return g_str_has_prefix(segment->value, tag)
               ? rw_edi_check_raw(&writer->syntax, rw_span_of_string(segment->value), 0, tag, writer->error)
               : rw_fail(writer->error, RW_ERROR_INVALID, _("The value for the segment %s lacks its tag"),
                         tag);
  }
  g_string_append(writer->out, tag);
  if (g_str_equal(tag, writer->syntax.is_x12 ? "ISA" : "UNA"))
    return writer->syntax.is_x12 ? write_isa(writer, segment) : write_una(writer, segment);
  if (writer->syntax.is_x12 && (g_str_equal(tag, "BIN") || g_str_equal(tag, "BDS")))
    return write_binary(writer, segment, g_str_equal(tag, "BIN") ? 2 : 3);
  if (g_str_equal(tag, "UNB") && !writer->syntax.advised) {
    /* Its own version is not known yet, and releasing a character needlessly does no harm. */
    writer->syntax = writer->envelope.dialect->usual;
    writer->syntax.separator[RW_EDI_REPEAT] = '*';
  }
  return write_parts(writer, segment, RW_EDI_ELEMENT);
}

/* A trailer that is given is kept as it is only if it is right. */
static gboolean write_segment(Writer *writer, const RwPart *segment) {
  const RwEdiDialect *dialect = writer->envelope.dialect;
  const RwEdiLayer opened = g_str_equal(segment->name, "UNA")
                                ? RW_EDI_INTERCHANGE
                                : rw_edi_find_layer(dialect->header, segment->name);
  const RwEdiLayer closed = rw_edi_find_layer(dialect->trailer, segment->name);
  if (!close_layers(writer, MIN(opened, closed + 1)))
    return FALSE;
  const char *control = closed < RW_EDI_N_LAYERS ? writer->envelope.control[closed] : NULL;
  if (control && (!rw_edi_is_count(find_value(segment, 1, ""), get_count(writer, closed)) ||
                  !rw_edi_is_control(dialect, closed, find_value(segment, 2, ""), control)))
    return close_layers(writer, closed);
  const gsize start = writer->out->len;
  return write_body(writer, segment) && finish_segment(writer, start);
}

GBytes *rw_edi_assemble(const RwFormat *format, const RwPart *root, GError **error) {
  const RwEdiDialect *dialect = rw_edi_get_dialect(format);
  g_autoptr(GString) out = g_string_new(NULL);
  g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) segments = g_ptr_array_new();
  Writer writer = {dialect->usual, {.dialect = dialect}, out, findings, error};
  gboolean written = flatten(&writer, root, segments);
  put_envelope_outside(segments);
  for (guint i = 0; written && i < segments->len; i++)
    written = write_segment(&writer, segments->pdata[i]);
  written = written && close_layers(&writer, RW_EDI_INTERCHANGE);
  rw_edi_envelope_clear(&writer.envelope);
  return written ? rw_edi_from_text(out->str, (RwEncoding){0}, error) : NULL;
}
