/* Edits that leave every other byte as it was. */

#include "engine/core/error.h"
#include "engine/formats/flat/private.h"

#include <glib/gi18n.h>

typedef struct {
  const RwFlatIndex *index;
  const RwFlatPath *path;
  RwEditKind kind;
  const char *value;
  GArray *splices;
  GError **error;
} Editor;

static gboolean refuse(const Editor *editor, const char *reason) {
  return rw_fail(editor->error, RW_ERROR_INVALID, _("%s cannot be changed: %s"), editor->path->base.text,
                 reason);
}

/* @node is a field of the record in @line, or a record for all of it. */
static gboolean put(const Editor *editor, const RwFlatNode *node, GString *line) {
  const char *charset = editor->index->buffer.source.charset;
  if (!node->is_record)
    return rw_flat_put(editor->index->schema, node, editor->value, charset, line, editor->error);
  g_string_truncate(line, 0);
  return rw_flat_put_raw(editor->index->schema, editor->value, charset, editor->path->base.text, line,
                         editor->error);
}

/* Puts @line at @at, and ends it as the message's first record is ended. */
static void add_line(const Editor *editor, const char *at, GString *line) {
  const GPtrArray *records = editor->index->records;
  const RwFlatLine *first = &((const RwFlatRecord *)records->pdata[MIN(1, records->len - 1)])->line;
  const RwFlatRecord *last = records->pdata[records->len - 1];
  const RwSpan ending = first->tail > 0 || records->len > 2
                            ? (RwSpan){rw_span_end(first->span), first->tail}
                            : rw_span_of_string(editor->index->schema->terminator);
  const gboolean follows_open_line = records->len > 1 && at == last->end && last->line.tail == 0;
  g_string_insert_len(line, follows_open_line ? 0 : -1, ending.data, (gssize)ending.size);
  rw_splices_add(editor->splices, (RwSpan){at, 0}, rw_span_of_gstring(line));
}

static gboolean edit_record(const Editor *editor, const RwFlatRecord *record) {
  const RwFlatNode *node = rw_flat_find_target(record, editor->path);
  const RwSpan span = record->line.span;
  if (!node)
    return refuse(editor, _("the record has no such field"));
  if (editor->kind == RW_EDIT_REMOVE && node->is_record) {
    rw_splices_add(editor->splices, rw_span_between(span.data, record->end), rw_span_of_string(""));
    return TRUE;
  }
  g_autofree char *old = NULL;
  const gboolean is_read =
      rw_flat_read_value(node, span, editor->index->buffer.source.charset, "", &old, NULL);
  if (editor->kind != RW_EDIT_INSERT && is_read &&
      (old ? g_str_equal(old, editor->value) : editor->kind == RW_EDIT_REMOVE))
    return TRUE;
  g_autoptr(GString) line = g_string_new_len(span.data, (gssize)span.size);
  if (!put(editor, node, line))
    return FALSE;
  if (editor->kind == RW_EDIT_INSERT)
    add_line(editor, span.data, line);
  else
    rw_splices_add(editor->splices, span, rw_span_of_gstring(line));
  return TRUE;
}

/* After the last record that the schema does not put later. */
static const char *find_room(const RwFlatRecord *parent, const RwFlatNode *node) {
  for (guint i = parent->children ? parent->children->len : 0; i-- > 0;) {
    const RwFlatRecord *sibling = parent->children->pdata[i];
    if (!node->parent || (sibling->line.node->parent && sibling->line.node->place <= node->place))
      return sibling->end;
  }
  return rw_span_end(parent->line.span) + parent->line.tail;
}

static gboolean add_record(const Editor *editor, const RwFlatRecord *parent, const RwFlatNode *node,
                           guint occurrence) {
  const gboolean fits = parent && (!node->parent || node->parent == parent->line.node);
  const GPtrArray *others = fits ? rw_flat_find_children(parent, node) : NULL;
  if (editor->kind == RW_EDIT_REMOVE)
    return TRUE;
  if (!fits || occurrence != (others ? others->len : 0) + 1)
    return refuse(editor, _("a record that has to come before it is missing"));
  g_autoptr(GString) line = g_string_new(NULL);
  if (!rw_flat_put_blank(editor->index->schema, node, line, editor->error) ||
      !put(editor, editor->path->field ? editor->path->field : node, line))
    return FALSE;
  add_line(editor, find_room(parent, node), line);
  return TRUE;
}

static gboolean edit_named_field(const Editor *editor) {
  g_autoptr(GPtrArray) records = rw_flat_find_records(editor->index, editor->path);
  const RwFlatNode *node = editor->path->field;
  while (!node->is_record)
    node = node->parent;
  return records->pdata[0] ? edit_record(editor, records->pdata[0])
                           : add_record(editor, editor->index->records->pdata[0], node, 1);
}

static gboolean edit_within(const Editor *editor, const RwFlatRecord *parent) {
  const guint level = editor->path->n_steps - 1;
  const RwFlatStep *step = &editor->path->steps[level];
  const GPtrArray *records = rw_flat_find_candidates(editor->index, editor->path, level, parent);
  const guint count = records ? records->len : 0;
  if (step->occurrence != RW_EVERY)
    return records && step->occurrence <= count ? edit_record(editor, records->pdata[step->occurrence - 1])
                                                : add_record(editor, parent, step->node, step->occurrence);
  for (guint i = 0; i < count; i++)
    if (!edit_record(editor, records->pdata[i]))
      return FALSE;
  return TRUE;
}

static gboolean edit_all(const Editor *editor) {
  if (editor->kind == RW_EDIT_INSERT && editor->path->field)
    return refuse(editor, _("only a record can be inserted"));
  if (editor->path->field && editor->path->n_steps == 0)
    return edit_named_field(editor);
  g_autoptr(GPtrArray) parents = rw_flat_follow(editor->index, editor->path, editor->path->n_steps - 1);
  for (guint i = 0; i < parents->len; i++)
    if (!edit_within(editor, parents->pdata[i]))
      return FALSE;
  return TRUE;
}

GBytes *rw_flat_edit(const RwIndex *base, const RwEdit *edit, RwEncoding *encoding, GError **error) {
  g_autoptr(GArray) splices = rw_splices_new();
  const Editor editor = {rw_flat_cast(base),
                         (const RwFlatPath *)edit->path,
                         edit->kind,
                         edit->kind == RW_EDIT_REMOVE ? "" : edit->value,
                         splices,
                         error};
  return edit_all(&editor) ? rw_buffer_splice(&editor.index->buffer, splices, error) : NULL;
}
