/* Checks a message against its version's dictionary. */

#include "engine/core/error.h"
#include "engine/formats/hl7/dictionary.h"
#include "engine/formats/hl7/layout.h"

#include <glib/gi18n.h>

#define LONGEST_QUOTE 40

typedef struct {
  const RwHl7Index *index;
  const RwHl7Dictionary *dictionary;
  GPtrArray *findings;
  GString *path;  /* of what is being checked */
  GString *title; /* the same in words */
} Checker;

G_GNUC_PRINTF(2, 3) static void report(const Checker *checker, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *flaw = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_ptr_array_add(checker->findings,
                  checker->title->len > 0
                      ? g_strdup_printf("%s (%s): %s", checker->path->str, checker->title->str, flaw)
                      : g_strdup_printf("%s: %s", checker->path->str, flaw));
}

static void look_at(const Checker *checker, const char *path, const char *title) {
  g_string_assign(checker->path, path);
  g_string_assign(checker->title, title ? title : "");
}

/* The start of @span, fit for one line of a finding. Newly allocated. */
static char *quote(RwSpan span) {
  g_autofree char *start =
      g_strdelimit(g_utf8_make_valid(span.data, (gssize)MIN(span.size, LONGEST_QUOTE)), "\r\n", ' ');
  return g_strconcat(start, span.size > LONGEST_QUOTE ? "…" : "", NULL);
}

static void check_primitive(const Checker *checker, const char *type, const char *table, RwSpan span) {
  g_autofree char *text = rw_hl7_unescape(checker->index, span);
  if (!text) {
    report(checker, _("the value is not text in %s"), checker->index->charset);
    return;
  }
  const char *expected = rw_hl7_check_type(type, text);
  if (!expected && (!g_str_equal(type, "ID") || rw_hl7_dictionary_allows(checker->dictionary, table, text)))
    return;
  g_autofree char *shown = quote(rw_span_of_string(text));
  g_autofree char *zeroes = g_strnfill(g_ascii_isdigit(*table) ? 4 - MIN(strlen(table), 4) : 0, '0');
  if (expected)
    report(checker, _("“%s” is not %s"), shown, expected);
  else
    report(checker, _("“%s” is not a code of table %s%s"), shown, zeroes, table);
}

/* @span is a value whose parts are those of @level. Parts that its type lacks are passed over, as the
 * standard tells receivers to do. */
static void check_value(const Checker *checker, const char *type, const char *table, RwSpan span,
                        guint level) {
  /* Before 2.5 the time within a TS is plain text, and has the same form. */
  type = g_str_equal(type, "TS") ? "DTM" : type;
  const RwHl7Items items = rw_hl7_dictionary_components(checker->dictionary, type);
  const char *separators = checker->index->delimiters.separator;
  if (items.count == 0 || level == RW_HL7_N_LEVELS) {
    for (RwSpan rest = span; level < RW_HL7_N_LEVELS; level++, rest = span)
      rw_hl7_next_part(&rest, separators[level], &span);
    if (span.size > 0 && !rw_span_is(span, "\"\""))
      check_primitive(checker, type, table, span);
    return;
  }

  const gsize path_size = checker->path->len;
  const gsize title_size = checker->title->len;
  RwSpan part;
  for (guint i = 0; i < items.count && rw_hl7_next_part(&span, separators[level], &part); i++) {
    g_string_append_printf(checker->path, ".%u", i + 1);
    g_string_append(g_string_append(checker->title, title_size > 0 ? ", " : ""), items.items[i].title);
    check_value(checker, items.items[i].type, items.items[i].table, part, level + 1);
    g_string_truncate(checker->path, path_size);
    g_string_truncate(checker->title, title_size);
  }
}

static gboolean has_value(const RwHl7Delimiters *delimiters, RwSpan span) {
  for (gsize i = 0; i < span.size; i++)
    if (!memchr(delimiters->separator, span.data[i], RW_HL7_N_LEVELS))
      return TRUE;
  return FALSE;
}

static void check_field(const Checker *checker, RwSpan segment, const RwHl7Item *item, RwSpan rest) {
  const RwHl7Delimiters *delimiters = &checker->index->delimiters;
  if (item->required && !has_value(delimiters, rest))
    report(checker, _("the field is required, and has no value"));

  char buffer[4];
  const char *type = rw_hl7_type_of_field(checker->index, segment, item, buffer);
  const gsize path_size = checker->path->len;
  guint count = 0;
  for (RwSpan repeat; rw_hl7_next_part(&rest, delimiters->separator[RW_HL7_REPEAT], &repeat);) {
    if (++count > 1 || rest.data)
      g_string_append_printf(checker->path, "[%u]", count);
    check_value(checker, type, item->table, repeat, RW_HL7_COMPONENT);
    g_string_truncate(checker->path, path_size);
  }
  if (count > 1 && !item->repeats && (*item->title || *item->type))
    report(checker, _("the field may not repeat, and has %u repeats"), count);
}

static void check_segment(const Checker *checker, const RwHl7Layout *layout, guint number) {
  const RwSpan segment = rw_hl7_segment(checker->index, number);
  char id[4];
  if (!rw_hl7_read_id(checker->index, number, id)) {
    g_autofree char *shown = quote(segment);
    report(checker, _("“%s” follows it, and is not a segment"), shown);
    return;
  }
  g_autofree char *name = rw_hl7_name_segment(checker->index, number);
  const char *title = rw_hl7_dictionary_title(checker->dictionary, id);
  look_at(checker, name, title);
  if (layout->seats[number].unexpected && id[0] != 'Z')
    report(checker, _("the message’s structure has no place for this segment here"));

  const RwHl7Items items = rw_hl7_dictionary_fields(checker->dictionary, id);
  RwSpan rest = segment;
  for (guint position = 1; position <= items.count; position++) {
    RwSpan field = {"", 0};
    rw_hl7_next_field(checker->index, &rest, position, &field);
    if (rw_hl7_is_literal(id, position) || (field.size == 0 && !items.items[position - 1].required))
      continue;
    look_at(checker, name, items.items[position - 1].title);
    g_string_append_printf(checker->path, "-%u", position);
    check_field(checker, segment, &items.items[position - 1], field);
  }
  look_at(checker, name, title);
}

static void report_gap(const Checker *checker, const RwHl7Gap *gap) {
  const char *ids = gap->place->ids;
  const char id[4] = {ids[0], ids[1], ids[2]};
  g_autofree char *before = rw_hl7_name_segment(checker->index, gap->before - 1);
  look_at(checker, id, rw_hl7_dictionary_title(checker->dictionary, id));
  report(checker, _("the segment is required, and is missing after %s"), before);
}

/* Types and events that start with Z are a site's own. */
static void check_type_is_known(const Checker *checker) {
  RwSpan rest = rw_hl7_raw_field(checker->index, "MSH", 9);
  g_autofree char *shown = quote(rest);
  for (RwSpan part; rw_hl7_next_part(&rest, checker->index->delimiters.separator[RW_HL7_COMPONENT], &part);)
    if (rw_span_has_prefix(part, "Z"))
      return;
  look_at(checker, "MSH-9", rw_hl7_item_at(rw_hl7_dictionary_fields(checker->dictionary, "MSH"), 9)->title);
  if (*shown)
    report(checker, _("“%s” is not a message of this version, so the order of its segments was not checked"),
           shown);
}

void rw_hl7_validate(const RwIndex *base, GPtrArray *findings) {
  const RwHl7Index *index = rw_hl7_cast(base);
  const RwHl7Layout *layout = rw_hl7_layout_of(index);
  g_autoptr(GString) path = g_string_new(NULL);
  g_autoptr(GString) title = g_string_new(NULL);
  const Checker checker = {index, rw_hl7_dictionary_of(index), findings, path, title};
  if (!layout->grammar)
    check_type_is_known(&checker);

  const GArray *gaps = layout->gaps;
  for (guint i = 0, gap = 0; i < index->segments->len; i++) {
    check_segment(&checker, layout, i);
    for (; gap < gaps->len && g_array_index(gaps, RwHl7Gap, gap).before == i + 1; gap++)
      report_gap(&checker, &g_array_index(gaps, RwHl7Gap, gap));
  }
}

gboolean rw_hl7_check_listed(const RwIndex *index, GError **error) {
  const RwHl7Index *hl7 = rw_hl7_cast(index);
  for (guint i = 0; i < hl7->segments->len; i++) {
    char id[4];
    if (rw_hl7_read_id(hl7, i, id))
      continue;
    const RwSpan line = rw_hl7_segment(hl7, i);
    g_autofree char *shown = quote(line);
    return rw_fail(
        error, RW_ERROR_INVALID,
        _("Line %u of the message, “%s”, is not a segment and would be lost. If a long line was wrapped, join it again"),
        1 + rw_span_count_line_ends(rw_span_between(hl7->body.data, line.data)), shown);
  }
  return TRUE;
}
