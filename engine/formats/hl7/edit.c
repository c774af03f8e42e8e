/* An edit replaces one run of bytes, and leaves every other byte as it was. */

#include "engine/core/charset.h"
#include "engine/core/error.h"
#include "engine/formats/hl7/private.h"

#include <glib/gi18n.h>

typedef struct {
  const RwHl7Index *index;
  const RwHl7Path *path;
  const RwEdit *edit;
  RwSpan replaced;
  GString *replacement; /* UTF-8 */
} Splice;

static gboolean refuse(const Splice *splice, const char *reason, GError **error) {
  return rw_fail(error, RW_ERROR_INVALID, _("Cannot change %s: %s"), splice->path->base.text, reason);
}

/* Whether @value, written as it is, would reach beyond a place at @depth. */
static gboolean ends_early(const RwHl7Delimiters *delimiters, const char *value, guint depth) {
  for (guint level = 0; level < depth; level++)
    if (delimiters->separator[level] && strchr(value, delimiters->separator[level]))
      return TRUE;
  return strpbrk(value, "\r\n") != NULL;
}

static gboolean append_value(Splice *splice, GError **error) {
  const RwHl7Delimiters *delimiters = &splice->index->delimiters;
  const char *value = splice->edit->value;
  if (splice->edit->kind == RW_EDIT_SET)
    return rw_hl7_escape(delimiters, value, splice->replacement) ||
           refuse(splice, _("the value needs escaping, and MSH-2 has no escape character"), error);

  if (ends_early(delimiters, value, splice->path->depth))
    return refuse(splice, _("the value has a line break or a delimiter that would end it early"), error);
  g_string_append(splice->replacement, value);
  return TRUE;
}

static gboolean append_separators(Splice *splice, guint level, guint count, GError **error) {
  const char separator = splice->index->delimiters.separator[level];
  if (count > 0 && !separator)
    return refuse(splice, _("MSH-2 does not define the delimiter that this needs"), error);
  for (guint i = 0; i < count; i++)
    g_string_append_c(splice->replacement, separator);
  return TRUE;
}

static gboolean open_new_segment(Splice *splice, GError **error) {
  const int after = rw_hl7_find_opening(splice->index, splice->path);
  if (after < 0)
    return refuse(splice, _("the segments before it are missing"), error);
  splice->replaced = (RwSpan){rw_span_end(rw_hl7_segment(splice->index, (guint)after)), 0};
  g_string_append(splice->replacement, splice->index->terminator);
  return TRUE;
}

static gboolean plan_segment_edit(Splice *splice, int number, GError **error) {
  const RwHl7Index *index = splice->index;
  const RwEditKind kind = splice->edit->kind;
  if (number == 0 || kind == RW_EDIT_SET)
    return refuse(splice, _("name a field of the segment"), error);
  const RwHl7Extent extent =
      number > 0 ? rw_hl7_find_extent(index, splice->path, (guint)number) : (RwHl7Extent){0};
  if (kind == RW_EDIT_REMOVE) {
    if (number > 0)
      splice->replaced = rw_span_between(rw_span_end(rw_hl7_segment(index, extent.start - 1)),
                                         rw_span_end(rw_hl7_segment(index, extent.end - 1)));
    return TRUE;
  }

  const RwSpan value = rw_span_of_string(splice->edit->value);
  if (!rw_hl7_starts_segment(value, index->delimiters.separator[RW_HL7_FIELD]))
    return refuse(splice, _("the value must be a whole segment, starting with its name"), error);
  if (number < 0)
    return open_new_segment(splice, error) && append_value(splice, error);
  splice->replaced = rw_hl7_segment(index, (guint)number);
  if (!append_value(splice, error))
    return FALSE;
  if (kind == RW_EDIT_INSERT) {
    splice->replaced = (RwSpan){rw_hl7_segment(index, extent.start).data, 0};
    g_string_append(splice->replacement, index->terminator);
  }
  return TRUE;
}

/* A repeat goes with one of its separators. Anything else is emptied, since its neighbours keep their places.
 */
static void plan_removal(Splice *splice, RwSpan segment, RwSpan span) {
  splice->replaced = span;
  if (splice->path->depth != RW_HL7_REPEAT + 1)
    return;
  if (splice->path->position[RW_HL7_REPEAT] > 1)
    splice->replaced = (RwSpan){span.data - 1, span.size + 1};
  else if (rw_hl7_count_repeats(splice->index, segment, splice->path) > 1)
    splice->replaced.size++;
}

static gboolean holds_value(const Splice *splice, const RwHl7Place *place) {
  if (splice->edit->kind != RW_EDIT_SET || place->absent)
    return FALSE;
  g_autofree char *current = rw_hl7_read_place(splice->index, place, splice->path->depth);
  return g_strcmp0(current, splice->edit->value) == 0;
}

static gboolean plan_field_edit(Splice *splice, int number, GError **error) {
  const RwHl7Path *path = splice->path;
  const RwEditKind kind = splice->edit->kind;
  const RwSpan segment =
      number < 0 ? (RwSpan){path->segment, 3} : rw_hl7_segment(splice->index, (guint)number);
  const RwHl7Place place = rw_hl7_locate(splice->index, segment, path);
  if (place.literal)
    return refuse(splice, _("it defines the delimiters"), error);
  if (kind == RW_EDIT_INSERT && path->depth != RW_HL7_REPEAT + 1)
    return refuse(splice, _("only a segment or a repeat, such as PID-3[2], can be inserted"), error);
  if (kind == RW_EDIT_REMOVE) {
    if (!place.absent)
      plan_removal(splice, segment, place.span);
    return TRUE;
  }
  if (holds_value(splice, &place))
    return TRUE;

  splice->replaced = place.span;
  if (number < 0) {
    if (!open_new_segment(splice, error))
      return FALSE;
    g_string_append(splice->replacement, path->segment);
  }
  for (guint level = 0; level < RW_HL7_N_LEVELS; level++)
    if (!append_separators(splice, level, place.missing[level], error))
      return FALSE;
  if (!append_value(splice, error))
    return FALSE;
  if (kind != RW_EDIT_INSERT || place.absent || rw_hl7_count_repeats(splice->index, segment, path) == 0)
    return TRUE;
  splice->replaced.size = 0;
  return append_separators(splice, RW_HL7_REPEAT, 1, error);
}

static GBytes *apply(const Splice *splice, GError **error) {
  const RwHl7Index *index = splice->index;
  const RwSpan all = rw_span_of_bytes(index->bytes);
  const RwSpan text = {splice->replacement->str, splice->replacement->len};
  g_autoptr(GString) out = g_string_sized_new(all.size + text.size);
  rw_string_append_span(out, rw_span_between(all.data, splice->replaced.data));
  gboolean ok = rw_charset_encode(text, rw_hl7_body_charset(index), out);
  rw_string_append_span(out, rw_span_between(rw_span_end(splice->replaced), rw_span_end(all)));
  if (ok && index->converted) {
    g_autoptr(GString) whole = g_steal_pointer(&out);
    out = g_string_sized_new(whole->len);
    ok = rw_charset_encode((RwSpan){whole->str, whole->len}, index->charset, out);
  }
  if (!ok) {
    rw_hl7_fail_encoding(index->charset, splice->path->base.text, error);
    return NULL;
  }
  return g_string_free_to_bytes(g_steal_pointer(&out));
}

static gboolean check_label(const Splice *splice, const char *label, const char *charset, GError **error) {
  const guint *position = splice->path->position;
  if (splice->edit->kind == RW_EDIT_INSERT || position[RW_HL7_REPEAT] > 1 || position[RW_HL7_COMPONENT] > 1 ||
      position[RW_HL7_SUBCOMPONENT] > 1)
    return refuse(splice, _("it names the character set, so set the whole of MSH-18"), error);
  if (!rw_charset_is_usable(charset) || !rw_charset_is_plain(rw_span_of_string(label)) ||
      ends_early(&splice->index->delimiters, label, RW_HL7_FIELD + 1))
    return refuse(splice, _("the value is not a character set such as 8859/1 or UNICODE UTF-8"), error);
  return TRUE;
}

/* Changing MSH-18 converts the message, so that what it declares stays true. */
static GBytes *change_charset(const Splice *splice, RwEncoding *encoding, GError **error) {
  const char *label = splice->edit->kind == RW_EDIT_REMOVE ? "" : splice->edit->value;
  g_autofree char *named = rw_hl7_resolve_label(&splice->index->delimiters, rw_span_of_string(label));
  const char *charset = named ? named : encoding->charset ? encoding->charset : "UTF-8";
  if (!check_label(splice, label, charset, error))
    return NULL;
  encoding->forced = FALSE;
  return rw_hl7_recode(splice->index, charset, label, splice->index->terminator, error);
}

GBytes *rw_hl7_edit(const RwIndex *base, const RwEdit *edit, RwEncoding *encoding, GError **error) {
  const RwHl7Index *index = rw_hl7_cast(base);
  RwHl7Path buffer;
  const RwHl7Path *path = rw_hl7_path_for(index, edit->path, &buffer, error);
  if (!path)
    return NULL;
  g_autoptr(GString) replacement = g_string_new(NULL);
  Splice splice = {index, path, edit, {index->body.data, 0}, replacement};
  if (path->base.many) {
    refuse(&splice, _("[*] names several places; change them one by one"), error);
    return NULL;
  }

  const int number = rw_hl7_select_one(index, path);
  if (number == 0 && path->depth > 0 && path->position[RW_HL7_FIELD] == RW_HL7_CHARSET_FIELD)
    return change_charset(&splice, encoding, error);
  const gboolean planned =
      path->depth == 0 ? plan_segment_edit(&splice, number, error) : plan_field_edit(&splice, number, error);
  return planned ? apply(&splice, error) : NULL;
}
