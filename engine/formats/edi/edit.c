/* Edits that leave every other byte as it was, but for the counts that they would make wrong. */

#include "engine/core/error.h"
#include "engine/formats/edi/private.h"
#include "engine/formats/raw.h"

#include <glib/gi18n.h>

typedef struct {
  const RwEdiIndex *index;
  const RwEdiDialect *dialect;
  const RwEdiPath *path;
  RwEditKind kind;
  const char *value;
  GArray *splices;
  GHashTable *growth; /* from the number of a transaction's trailer to how many segments it gains */
  GError **error;
} Editor;

static gboolean refuse(const Editor *editor, const char *reason) {
  return rw_fail(editor->error, RW_ERROR_INVALID, _("%s cannot be changed: %s"), editor->path->base.text,
                 reason);
}

static void replace_with_number(const Editor *editor, const RwEdiSegment *segment, guint element,
                                gint64 number) {
  g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, number);
  rw_splices_add(editor->splices, rw_edi_locate(segment, &(RwEdiAddress){{element}, 1}).span,
                 rw_span_of_string(text));
}

/* Notes a segment that comes or goes at @number, if that is within a transaction. */
static void note_growth(const Editor *editor, guint number, int change) {
  const guint end = editor->index->segments->len;
  const guint trailer =
      rw_edi_find_first(editor->index, editor->dialect->trailer[RW_EDI_TRANSACTION], number, end);
  if (trailer == end || (trailer == number && change < 0) ||
      rw_edi_find_first(editor->index, editor->dialect->header[RW_EDI_TRANSACTION], number, trailer) <
          trailer)
    return;
  const int before = GPOINTER_TO_INT(g_hash_table_lookup(editor->growth, GUINT_TO_POINTER(trailer)));
  g_hash_table_insert(editor->growth, GUINT_TO_POINTER(trailer), GINT_TO_POINTER(before + change));
}

static void recount(gpointer number, gpointer change, gpointer data) {
  const Editor *editor = data;
  const RwEdiSegment *trailer = rw_edi_segment(editor->index, GPOINTER_TO_UINT(number));
  g_autofree char *text = rw_edi_dup_element(trailer, 1);
  gint64 count = 0;
  if (g_ascii_string_to_signed(text, 10, 0, G_MAXINT, &count, NULL))
    replace_with_number(editor, trailer, 1, MAX(0, count + GPOINTER_TO_INT(change)));
}

static gboolean gives_delimiters(const RwEdiSegment *segment, guint element) {
  if (!segment->syntax.is_x12 || !rw_edi_is(segment, "ISA"))
    return segment->syntax.advised;
  return element == 0 || element >= RW_EDI_ISA_COMPONENT ||
         (element == RW_EDI_ISA_REPEAT && segment->syntax.separator[RW_EDI_REPEAT]);
}

/* Appends the edit's value as it is to be written in @segment. */
static gboolean write_value(const Editor *editor, const RwEdiSegment *segment, GString *out) {
  const RwEdiAddress *address = &editor->path->address;
  const char *place = editor->path->base.text;
  const guint element = address->depth > 0 ? address->position[RW_EDI_ELEMENT] : 0;
  const gboolean is_isa = element > 0 && segment->syntax.is_x12 && rw_edi_is(segment, "ISA");
  g_autofree char *text =
      is_isa ? rw_edi_pad_isa(element, editor->value, editor->error) : g_strdup(editor->value);
  g_autoptr(GString) bytes = g_string_new(NULL);
  if (!text || !rw_encode_field(text, editor->index->buffer.source.charset, place, bytes, editor->error))
    return FALSE;
  const RwSpan span = rw_span_of_gstring(bytes);
  if (element > 0 && element == segment->binary)
    replace_with_number(editor, segment, element - 1, (gint64)span.size);
  else if (editor->kind == RW_EDIT_SET && element > 0)
    return rw_edi_escape(&segment->syntax, span, place, out, editor->error);
  else if (!rw_edi_check_raw(&segment->syntax, span, address->depth, place, editor->error))
    return FALSE;
  rw_string_append_span(out, span);
  return TRUE;
}

static gboolean write_segment(const Editor *editor, const RwEdiSegment *segment, GString *out) {
  const gsize start = out->len;
  if (!write_value(editor, segment, out))
    return FALSE;
  RwEdiSyntax syntax = segment->syntax;
  RwSpan rest = rw_span_skip(rw_span_of_gstring(out), start);
  RwEdiSegment written;
  return (rw_edi_next_segment(&syntax, &rest, TRUE, &written) == RW_EDI_FOUND && *written.tag) ||
         refuse(editor, _("a segment starts with its tag"));
}

/* Appends the separators that lead to @place, and the value. */
static gboolean write_place(const Editor *editor, const RwEdiSegment *segment, const RwEdiPlace *place,
                            GString *out) {
  for (guint level = 0; level < RW_EDI_N_LEVELS; level++) {
    if (place->missing[level] > 0 &&
        (!segment->syntax.separator[level] ||
         rw_edi_is_literal(segment, editor->path->address.position[RW_EDI_ELEMENT])))
      return refuse(editor, _("the message has no delimiter for such a part"));
    for (guint i = 0; i < place->missing[level]; i++)
      g_string_append_c(out, segment->syntax.separator[level]);
  }
  return write_value(editor, segment, out);
}

/* With the separator before it, or for the first repeat the one after it. */
static RwSpan widen_repeat(const RwEdiSegment *segment, RwSpan span, guint repeat) {
  if (repeat > 1)
    return (RwSpan){span.data - 1, span.size + 1};
  const char *end = rw_span_end(span);
  span.size += end < rw_span_end(segment->span) && *end == segment->syntax.separator[RW_EDI_REPEAT];
  return span;
}

static gboolean edit_place(const Editor *editor, const RwEdiSegment *segment, const RwEdiAddress *address,
                           const RwEdiPlace *place) {
  const gboolean is_repeat = address->depth == RW_EDI_REPEAT + 1;
  const gboolean inserts = editor->kind == RW_EDIT_INSERT && !place->absent;
  g_autofree char *old =
      place->absent ? NULL : rw_edi_decode(editor->index, segment, place->span, address, "", NULL);
  if ((editor->kind == RW_EDIT_REMOVE && place->absent) ||
      (editor->kind == RW_EDIT_SET && g_strcmp0(old, editor->value) == 0))
    return TRUE;
  if (gives_delimiters(segment, address->position[RW_EDI_ELEMENT]))
    return refuse(editor, _("it gives the delimiters"));
  if (inserts && (!is_repeat || !segment->syntax.separator[RW_EDI_REPEAT] ||
                  rw_edi_is_literal(segment, address->position[RW_EDI_ELEMENT])))
    return refuse(editor, _("only a segment, or a repeat where the message has them, can be inserted"));

  g_autoptr(GString) text = g_string_new(NULL);
  if (!write_place(editor, segment, place, text))
    return FALSE;
  RwSpan span = place->span;
  if (inserts) {
    g_string_append_c(text, segment->syntax.separator[RW_EDI_REPEAT]);
    span.size = 0;
  } else if (editor->kind == RW_EDIT_REMOVE && is_repeat) {
    span = widen_repeat(segment, span, address->position[RW_EDI_REPEAT]);
  }
  rw_splices_add(editor->splices, span, rw_span_of_gstring(text));
  return TRUE;
}

/* Puts a new segment before the one at @number, with the ending of the one before that. */
static gboolean add_segment(const Editor *editor, guint number) {
  const RwEdiSegment *model = rw_edi_segment(editor->index, MAX(number, 1) - 1);
  const RwEdiAddress *address = &editor->path->address;
  if (model->syntax.advised || (number == 0 && rw_edi_starts_interchange(&model->syntax, model->span)))
    return refuse(editor, _("nothing can stand before the interchange’s header"));
  RwEdiSegment fresh = {.syntax = model->syntax};
  g_strlcpy(fresh.tag, editor->path->steps[editor->path->n_steps - 1].tag, sizeof fresh.tag);
  fresh.span = rw_span_of_string(fresh.tag);
  const RwEdiPlace place = rw_edi_locate(&fresh, address);

  const RwSpan tail = {rw_span_end(model->span), model->tail};
  const gboolean terminated = rw_edi_find(&model->syntax, tail, model->syntax.terminator) != NULL;
  g_autoptr(GString) text = g_string_new_len(&model->syntax.terminator, number > 0 && !terminated);
  if (address->depth > 0)
    g_string_append(text, fresh.tag);
  if (address->depth > 0 ? !write_place(editor, &fresh, &place, text) : !write_segment(editor, &fresh, text))
    return FALSE;
  rw_string_append_span(text, terminated ? tail : (RwSpan){&model->syntax.terminator, 1});
  rw_splices_add(editor->splices, (RwSpan){number > 0 ? rw_span_end(tail) : model->span.data, 0},
                 rw_span_of_gstring(text));
  note_growth(editor, number, 1);
  return TRUE;
}

static gboolean edit_whole_segment(const Editor *editor, guint number) {
  const RwEdiSegment *segment = rw_edi_segment(editor->index, number);
  if (editor->kind == RW_EDIT_INSERT)
    return add_segment(editor, number);
  if (gives_delimiters(segment, 0))
    return refuse(editor, _("it gives the delimiters"));
  g_autoptr(GString) text = g_string_new(NULL);
  if (editor->kind == RW_EDIT_REMOVE)
    note_growth(editor, number, -1);
  else if (!write_segment(editor, segment, text))
    return FALSE;
  rw_splices_add(editor->splices, text->len > 0 ? segment->span : rw_edi_whole(segment),
                 rw_span_of_gstring(text));
  return TRUE;
}

static gboolean edit_segment(const Editor *editor, guint number) {
  const RwEdiSegment *segment = rw_edi_segment(editor->index, number);
  RwEdiAddress address = editor->path->address;
  if (address.depth == 0)
    return edit_whole_segment(editor, number);
  /* Removing every repeat empties the element. */
  if (editor->kind == RW_EDIT_REMOVE && address.depth == RW_EDI_REPEAT + 1 &&
      address.position[RW_EDI_REPEAT] == RW_EVERY)
    address = (RwEdiAddress){{address.position[RW_EDI_ELEMENT], 1, 1}, 1};
  g_autoptr(GArray) places = rw_edi_find_places(segment, &address);
  for (guint i = 0; i < places->len; i++)
    if (!edit_place(editor, segment, &address, &g_array_index(places, RwEdiPlace, i)))
      return FALSE;
  return TRUE;
}

/* A segment that is missing goes after the last with its tag, or else last in its loop or transaction. */
static gboolean add_missing(const Editor *editor, const RwEdiStep *step, RwEdiScope scope) {
  if (editor->kind == RW_EDIT_REMOVE || step->occurrence == RW_EVERY ||
      editor->path->address.position[RW_EDI_REPEAT] == RW_EVERY)
    return TRUE;
  guint count = 0;
  const guint *numbers = rw_edi_find_segments(editor->index, step->tag, scope.start, scope.end, &count);
  if (scope.end == 0 || step->occurrence > count + 1)
    return refuse(editor, _("a segment that has to come before it is missing"));
  if (count > 0)
    return add_segment(editor, numbers[count - 1] + 1);
  for (guint layer = 0; layer < RW_EDI_N_LAYERS; layer++)
    scope.end = rw_edi_find_first(editor->index, editor->dialect->trailer[layer], scope.start, scope.end);
  return add_segment(editor, scope.end);
}

static gboolean edit_scopes(const Editor *editor) {
  const RwEdiStep *last = &editor->path->steps[editor->path->n_steps - 1];
  g_autoptr(GArray) scopes = rw_edi_find_scopes(editor->index, editor->path);
  for (guint i = 0; i < scopes->len; i++) {
    guint count = 0;
    const guint *numbers = rw_edi_choose(editor->index, last, g_array_index(scopes, RwEdiScope, i), &count);
    if (count == 0 && !add_missing(editor, last, g_array_index(scopes, RwEdiScope, i)))
      return FALSE;
    for (guint j = 0; j < count; j++)
      if (!edit_segment(editor, numbers[j]))
        return FALSE;
  }
  return TRUE;
}

/* Takes @bytes, and converts them if UNB now names another character set. */
static GBytes *follow_identifier(const RwEdiIndex *index, GBytes *bytes, RwEncoding encoding,
                                 GError **error) {
  const RwSpan span = rw_span_of_bytes(bytes);
  const RwSource source = rw_plain_source(bytes, rw_edi_choose_encoding(span, encoding));
  if (g_str_equal(source.charset, index->buffer.charset))
    return bytes;
  g_autofree char *text = rw_source_to_text((RwSource){span, index->buffer.charset}, error);
  g_bytes_unref(bytes);
  return text ? rw_edi_from_text(text, encoding, error) : NULL;
}

GBytes *rw_edi_edit(const RwIndex *base, const RwEdit *edit, RwEncoding *encoding, GError **error) {
  const RwEdiIndex *index = rw_edi_cast(base);
  g_autoptr(GArray) splices = rw_splices_new();
  g_autoptr(GHashTable) growth = g_hash_table_new(NULL, NULL);
  Editor editor = {.index = index,
                   .dialect = rw_edi_get_dialect(index->format),
                   .path = (const RwEdiPath *)edit->path,
                   .kind = edit->kind,
                   .value = edit->kind == RW_EDIT_REMOVE ? "" : edit->value,
                   .splices = splices,
                   .growth = growth,
                   .error = error};
  if (!edit_scopes(&editor))
    return NULL;
  g_hash_table_foreach(growth, recount, &editor);
  GBytes *bytes = rw_buffer_splice(&index->buffer, splices, error);
  return bytes ? follow_identifier(index, bytes, *encoding, error) : NULL;
}
