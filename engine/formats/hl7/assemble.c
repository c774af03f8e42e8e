/* Writes a message from a tree of parts. */

#include "engine/core/charset.h"
#include "engine/core/error.h"
#include "engine/core/limits.h"
#include "engine/formats/hl7/dictionary.h"

#include <glib/gi18n.h>

typedef struct {
  RwHl7Delimiters delimiters;
  const char *header;          /* MSH, MSH-1 and MSH-2 */
  const RwHl7Grammar *grammar; /* nullable */
  GString *out;
  GError **error;
} Writer;

/* A part, and where it goes among its siblings. */
typedef struct {
  const RwPart *part;
  guint order;
} Slot;

static int compare_slots(const Slot *a, const Slot *b) {
  return (a->order > b->order) - (a->order < b->order);
}

gboolean rw_hl7_steps(const RwPath *base, GArray *steps, GError **error) {
  const RwHl7Path *path = (const RwHl7Path *)base;
  if (base->many)
    return rw_fail(error, RW_ERROR_INVALID, _("“%s” names several places, where one is needed"), base->text);
  for (guint i = 0; i < path->n_leaders; i++)
    if (!g_str_equal(path->leaders[i].segment, "MSH"))
      rw_path_steps_add(steps, path->leaders[i].segment, path->leaders[i].occurrence - 1);
  rw_path_steps_add(steps, path->segment, path->occurrence - 1);

  g_autoptr(GString) name = g_string_new(path->segment);
  for (guint level = 0; level < path->depth; level++) {
    if (level == RW_HL7_REPEAT)
      continue;
    g_string_append_printf(name, ".%u", path->position[level]);
    rw_path_steps_add(steps, name->str, level == RW_HL7_FIELD ? path->position[RW_HL7_REPEAT] - 1 : 0);
  }
  return TRUE;
}

static gboolean names_segment(const RwPart *part) {
  return strlen(part->name) == 3 && rw_hl7_is_segment(rw_span_of_string(part->name), '\0');
}

static gboolean is_blank(const RwPart *part) {
  for (guint i = 0; i < part->children->len; i++)
    if (!is_blank(rw_part_child(part, i)))
      return FALSE;
  return !part->value;
}

static gboolean refuse(const Writer *writer, const RwPart *part, const char *reason) {
  return rw_fail(writer->error, RW_ERROR_INVALID, _("Cannot write “%s” in an HL7 message: %s"), part->name,
                 reason);
}

/* Adds a Slot for each numbered part within @parent, by position. */
static gboolean sort_parts(const Writer *writer, const RwPart *parent, guint level, GArray *slots) {
  const gsize size = strlen(parent->name);
  for (guint i = 0; i < parent->children->len; i++) {
    const RwPart *part = rw_part_child(parent, i);
    guint64 position = 0;
    if (level == RW_HL7_FIELD && names_segment(part))
      continue;
    if (level == RW_HL7_N_LEVELS || g_ascii_strncasecmp(part->name, parent->name, size) != 0 ||
        part->name[size] != '.' ||
        !g_ascii_string_to_unsigned(part->name + size + 1, 10, 1, RW_MAX_PATH_INDEX, &position, NULL))
      return refuse(writer, part, _("the names within PID must be like PID.5, PID.5.1 and PID.5.1.2"));
    g_array_append_vals(slots, &(Slot){part, (guint)position}, 1);
  }
  g_array_sort(slots, (GCompareFunc)compare_slots);
  return TRUE;
}

static gboolean write_separators(const Writer *writer, const RwPart *part, guint level, guint count) {
  if (count > 0 && !writer->delimiters.separator[level])
    return refuse(writer, part, _("MSH-2 does not define the delimiter that this needs"));
  while (count-- > 0)
    g_string_append_c(writer->out, writer->delimiters.separator[level]);
  return TRUE;
}

static gboolean write_value(const Writer *writer, const RwPart *part, guint level);

/* Writes the parts within @parent, of which those up to @at are there already. Separators come only before
 * something that has a value. */
static gboolean write_parts(const Writer *writer, const RwPart *parent, guint level, guint at) {
  g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(Slot));
  gboolean ok = sort_parts(writer, parent, level, slots);
  guint repeats = 0;
  for (guint i = 0; ok && i < slots->len; i++) {
    const Slot *slot = &g_array_index(slots, Slot, i);
    repeats = i > 0 && slot[-1].order == slot->order ? repeats + 1 : 0;
    if (repeats > 0 && level != RW_HL7_FIELD)
      return refuse(writer, slot->part, _("only a field can repeat"));
    if (is_blank(slot->part) || (level == RW_HL7_FIELD && rw_hl7_is_literal(parent->name, slot->order)))
      continue;
    ok = write_separators(writer, slot->part, level, slot->order - at) &&
         write_separators(writer, slot->part, RW_HL7_REPEAT, repeats) &&
         write_value(writer, slot->part, MAX(level, RW_HL7_REPEAT) + 1);
    at = slot->order;
    repeats = 0;
  }
  return ok;
}

/* A value beside parts is the first of them, unless that is given too. */
static gboolean write_value(const Writer *writer, const RwPart *part, guint level) {
  g_autofree char *first = part->children->len > 0 ? g_strconcat(part->name, ".1", NULL) : NULL;
  if (part->value && !(first && rw_part_find(part, first, 0)) &&
      !rw_hl7_escape_formatted(&writer->delimiters, part->value, writer->out))
    return refuse(writer, part, _("the value needs escaping, and MSH-2 has no escape character"));
  return !first || write_parts(writer, part, level, 1);
}

static gboolean write_segment(const Writer *writer, const RwPart *part) {
  const char *value = part->value ? part->value : "";
  if (!names_segment(part))
    return refuse(writer, part, _("it is not the name of a segment, such as PID"));
  if (*value && (part->children->len > 0 || !g_str_has_prefix(value, part->name) || strpbrk(value, "\r\n") ||
                 !rw_hl7_is_segment(rw_span_of_string(value), writer->delimiters.separator[RW_HL7_FIELD])))
    return refuse(writer, part, _("a segment takes either fields or its whole text, starting with its name"));

  const gboolean is_header = rw_hl7_is_literal(part->name, 1);
  g_autofree char *id = g_ascii_strup(part->name, -1);
  g_string_append(writer->out, *value ? value : is_header ? writer->header : id);
  const gboolean ok = write_parts(writer, part, RW_HL7_FIELD, is_header ? 2 : 0);
  g_string_append_c(writer->out, '\r');
  return ok;
}

static const RwHl7Node *find_place(const Writer *writer, const RwHl7Node *leader, const RwPart *part) {
  return writer->grammar ? rw_hl7_grammar_find_member(writer->grammar, leader, part->name) : NULL;
}

/* Writes a segment and those within it, in the structure's order so that each reads back as its own. One that
 * the structure lacks follows the one before it. */
static gboolean write_group(const Writer *writer, const RwPart *part, const RwHl7Node *place) {
  g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(Slot));
  Slot slot = {part, place ? place->number : 0};
  g_array_append_val(slots, slot);
  for (guint i = 0; i < part->children->len; i++) {
    slot.part = rw_part_child(part, i);
    if (!names_segment(slot.part))
      continue;
    const RwHl7Node *member = find_place(writer, place, slot.part);
    slot.order = member ? member->number : slot.order;
    g_array_append_val(slots, slot);
  }
  g_array_sort(slots, (GCompareFunc)compare_slots);

  gboolean ok = TRUE;
  for (guint i = 0; ok && i < slots->len; i++) {
    const RwPart *next = g_array_index(slots, Slot, i).part;
    ok = next == part ? write_segment(writer, part)
                      : write_group(writer, next, find_place(writer, place, next));
  }
  return ok;
}

static const char *find_value(const RwPart *parent, const char *name, const char *fallback) {
  const RwPart *part = rw_part_find(parent, name, 0);
  return part && part->value && *part->value ? part->value : fallback;
}

/* Newly allocated: MSH with its first two fields, or the whole of it if it is given as text. */
static char *make_header(const RwPart *header) {
  if (header->value && *header->value)
    return g_strdup(header->value);
  return g_strconcat("MSH", find_value(header, "MSH.1", "|"), find_value(header, "MSH.2", "^~\\&"), NULL);
}

static RwIndex *index_text(const RwFormat *format, const char *text, gsize size, GError **error) {
  g_autoptr(GBytes) bytes = g_bytes_new(text, size);
  return rw_hl7_index(format, bytes, (RwEncoding){NULL, TRUE}, error);
}

static gboolean is_mislabelled(const RwHl7Index *index, const GString *text) {
  g_autofree char *charset =
      rw_hl7_resolve_label(&index->delimiters, rw_hl7_raw_field(index, "MSH", RW_HL7_CHARSET_FIELD));
  return charset && g_ascii_strcasecmp(charset, "UTF-8") != 0 &&
         (strstr(charset, "UTF-") || !rw_charset_is_plain((RwSpan){text->str, text->len}));
}

static GBytes *relabel(const RwFormat *format, const GString *text, GError **error) {
  g_autoptr(RwHl7Index) index = (RwHl7Index *)index_text(format, text->str, text->len, error);
  return index ? rw_hl7_recode(index, "UTF-8", rw_charset_hl7_name("UTF-8"), "\r", error) : NULL;
}

GBytes *rw_hl7_assemble(const RwFormat *format, const RwPart *root, GError **error) {
  g_autoptr(RwPart) blank = rw_part_new("MSH", RW_SHAPE_RECORD);
  const RwPart *given = rw_part_find(root, "MSH", 0);
  const RwPart *header = given ? given : blank;
  g_autofree char *start = make_header(header);
  g_autoptr(RwHl7Index) index = (RwHl7Index *)index_text(format, start, strlen(start), error);
  if (!index)
    return NULL;

  /* The header is first written alone, to learn the structure and the character set. */
  g_autoptr(GString) out = g_string_new(NULL);
  Writer writer = {index->delimiters, start, NULL, out, error};
  g_autoptr(RwHl7Index) written =
      write_segment(&writer, header) ? (RwHl7Index *)index_text(format, out->str, out->len, error) : NULL;
  if (!written)
    return NULL;
  writer.grammar = rw_hl7_grammar_of(written);
  const RwHl7Node *top = writer.grammar ? rw_hl7_grammar_node(writer.grammar, 1) : NULL;

  g_string_truncate(out, 0);
  gboolean ok = write_group(&writer, header, top);
  for (guint i = 0; ok && i < root->children->len; i++)
    if (rw_part_child(root, i) != header)
      ok = write_group(&writer, rw_part_child(root, i), find_place(&writer, top, rw_part_child(root, i)));
  if (!ok)
    return NULL;
  return is_mislabelled(written, out) ? relabel(format, out, error)
                                      : g_string_free_to_bytes(g_steal_pointer(&out));
}
