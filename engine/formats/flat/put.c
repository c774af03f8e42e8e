/* Writes values into one record. */

#include "engine/core/error.h"
#include "engine/formats/csv/scan.h"
#include "engine/formats/flat/private.h"

#include <glib/gi18n.h>

typedef struct {
  const RwFlatSchema *schema;
  const RwFlatNode *target;
  const GString *value; /* encoded; NULL for padding alone */
  gboolean utf8;
  GError **error;
} Put;

static gboolean would_end_record(const RwFlatSchema *schema, const char *text) {
  return strpbrk(text, "\r\n") ||
         (schema->ending == RW_FLAT_ENDS_WITH_TEXT && strstr(text, schema->terminator));
}

static gboolean fail_holding(const char *place, GError **error) {
  return rw_fail(error, RW_ERROR_INVALID,
                 _("The value for %s has a line end or a delimiter, which this format cannot hold"), place);
}

/* Turns @text into a cell of @parent. */
static gboolean protect(const RwFlatSchema *schema, const RwFlatNode *parent, gboolean was_quoted,
                        const char *place, GString *text, GError **error) {
  const gboolean has_separator = parent->separator && strchr(text->str, parent->separator);
  const gboolean can_quote = parent->separator && parent->quotes;
  if (!can_quote || schema->ending != RW_FLAT_ENDS_LINE) {
    const gboolean leaves_it_to_parent = !parent->is_record;
    if ((has_separator && !can_quote) || (!leaves_it_to_parent && would_end_record(schema, text->str)))
      return fail_holding(place, error);
  }
  if (can_quote) {
    g_autofree char *plain = g_strdup(text->str);
    g_string_truncate(text, 0);
    if (was_quoted)
      rw_csv_quote_always(text, plain);
    else
      rw_csv_quote(text, plain, parent->separator);
  }
  return TRUE;
}

static gboolean pad(const Put *put, const RwFlatNode *field, GString *text) {
  const gsize length = rw_flat_length(rw_span_of_gstring(text), put->utf8);
  if (field->width > 0 && length > field->width)
    return rw_fail(put->error, RW_ERROR_INVALID,
                   _("The value for %s has %zu characters, and there is room for %u"), field->name, length,
                   field->width);
  if (!field->pad || !field->width)
    return TRUE;
  /* Zeros would turn an empty value into a number. */
  const char filler = (char)(field->pad == '0' && put->value && length == 0 ? ' ' : field->pad);
  const gboolean has_sign = filler == '0' && (text->str[0] == '-' || text->str[0] == '+');
  g_autofree char *padding = g_strnfill(field->width - length, filler);
  g_string_insert(text, field->aligns_right ? has_sign : -1, padding);
  return TRUE;
}

static RwSpan make_room(const RwFlatNode *field, GString *text, gboolean utf8) {
  const char separator = field->parent->separator;
  if (!separator)
    for (gsize length = rw_flat_length(rw_span_of_gstring(text), utf8); length < field->offset; length++)
      g_string_append_c(text, ' ');
  RwSpan cell = rw_flat_locate(field, rw_span_of_gstring(text), utf8);
  for (guint i = 0; !cell.data && i < field->place; i++) {
    g_string_append_c(text, separator);
    cell = rw_flat_locate(field, rw_span_of_gstring(text), utf8);
  }
  return cell;
}

/* Changes @text, which is that of @parent, on the way down to the target. */
static gboolean put_within(const Put *put, const RwFlatNode *parent, GString *text) {
  const RwFlatNode *field = put->target;
  while (field->parent != parent)
    field = field->parent;
  const RwSpan cell = make_room(field, text, put->utf8);
  const gboolean quoted = rw_flat_is_quoted(field, cell);
  if (!cell.data || (quoted && !rw_csv_is_well_quoted(cell)))
    return rw_fail(put->error, RW_ERROR_INVALID, _("%s cannot be set, since a quote is not closed"),
                   field->name);

  g_autoptr(GString) inner = g_string_new(field == put->target && put->value ? put->value->str : NULL);
  if (field != put->target) {
    g_autoptr(GString) unquoted = g_string_new(NULL);
    if (quoted)
      rw_csv_unquote(cell, unquoted);
    rw_string_append_span(inner, rw_flat_unpad(field, quoted ? rw_span_of_gstring(unquoted) : cell));
    if (!put_within(put, field, inner))
      return FALSE;
  }
  if (!pad(put, field, inner) || !protect(put->schema, parent, quoted, field->name, inner, put->error))
    return FALSE;
  const gssize start = cell.data - text->str;
  g_string_erase(text, start, (gssize)cell.size);
  g_string_insert_len(text, start, inner->str, (gssize)inner->len);
  return TRUE;
}

gboolean rw_flat_put(const RwFlatSchema *schema, const RwFlatNode *field, const char *value,
                     const char *charset, GString *line, GError **error) {
  g_autoptr(GString) encoded = g_string_new(NULL);
  const RwFlatNode *record = field;
  while (!record->is_record)
    record = record->parent;
  return (!value || rw_encode_field(value, charset, field->name, encoded, error)) &&
         put_within(&(Put){schema, field, value ? encoded : NULL, rw_flat_is_utf8(charset), error}, record,
                    line);
}

gboolean rw_flat_put_blank(const RwFlatSchema *schema, const RwFlatNode *record, GString *line,
                           GError **error) {
  for (guint i = 0; i < record->fields->len; i++) {
    const RwFlatNode *field = record->fields->pdata[i];
    if (!rw_flat_put(schema, field, field->id, "UTF-8", line, error) ||
        (!field->separator && !rw_flat_put_blank(schema, field, line, error)))
      return FALSE;
  }
  while (record->is_record && line->len < record->width)
    g_string_append_c(line, ' ');
  return TRUE;
}

gboolean rw_flat_put_raw(const RwFlatSchema *schema, const char *value, const char *charset,
                         const char *place, GString *line, GError **error) {
  return would_end_record(schema, value) ? fail_holding(place, error)
                                         : rw_encode_field(value, charset, place, line, error);
}

gboolean rw_flat_escape(const RwFormat *format, const char *text, GString *out, GError **error) {
  const RwFlatSchema *schema = rw_flat_get_schema(format);
  g_autoptr(GString) cell = g_string_new(text);
  if (!protect(schema, schema->root, FALSE, _("the template"), cell, error))
    return FALSE;
  g_string_append(out, cell->str);
  return TRUE;
}
