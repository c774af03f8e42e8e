/* Finds and reads the fields of one record. */

#include "engine/core/error.h"
#include "engine/formats/csv/scan.h"
#include "engine/formats/flat/private.h"

#include <glib/gi18n.h>

static gsize measure_character(RwSpan span, gboolean utf8) {
  const gsize size = utf8 ? (gsize)g_utf8_skip[(guchar)span.data[0]] : 1;
  return size > 1 && size <= span.size && g_utf8_validate_len(span.data, size, NULL) ? size : 1;
}

RwSpan rw_flat_take(RwSpan span, gsize count, gboolean utf8) {
  gsize size = 0;
  for (; count > 0 && size < span.size; count--)
    size += (guchar)span.data[size] < 0x80 ? 1 : measure_character(rw_span_skip(span, size), utf8);
  return (RwSpan){span.data, size};
}

gsize rw_flat_length(RwSpan span, gboolean utf8) {
  gsize count = 0;
  for (; span.size > 0; count++)
    span = rw_span_skip(span, measure_character(span, utf8));
  return count;
}

gboolean rw_flat_next_cell(const RwFlatNode *parent, RwSpan *rest, RwSpan *cell) {
  if (parent->quotes || !rest->data)
    return rw_csv_next_cell(rest, parent->separator, cell);
  const char *separator = memchr(rest->data, parent->separator, rest->size);
  *cell = separator ? rw_span_between(rest->data, separator) : *rest;
  *rest = separator ? rw_span_skip(*rest, cell->size + 1) : (RwSpan){0};
  return TRUE;
}

RwSpan rw_flat_locate(const RwFlatNode *field, RwSpan text, gboolean utf8) {
  if (!text.data)
    return text;
  if (!field->parent->separator) {
    text = rw_span_skip(text, rw_flat_take(text, field->offset, utf8).size);
    return field->width > 0 ? rw_flat_take(text, field->width, utf8) : text;
  }
  RwSpan cell = {0};
  for (guint i = 0; i <= field->place; i++)
    if (!rw_flat_next_cell(field->parent, &text, &cell))
      return (RwSpan){0};
  return cell;
}

gboolean rw_flat_is_quoted(const RwFlatNode *field, RwSpan cell) {
  return field->parent->separator && field->parent->quotes && rw_span_has_prefix(cell, "\"");
}

/* Zeros are left to the caller, since a sign may stand before them. */
RwSpan rw_flat_unpad(const RwFlatNode *field, RwSpan cell) {
  if (!field->pad || (field->fields->len > 0 && !field->separator))
    return cell;
  const char pad = (char)(field->pad == '0' ? ' ' : field->pad);
  while (field->aligns_right && cell.size > 0 && cell.data[0] == pad)
    cell = rw_span_skip(cell, 1);
  while (!field->aligns_right && cell.size > 0 && cell.data[cell.size - 1] == pad)
    cell.size--;
  return cell;
}

static void drop_zeros(char *text) {
  text += *text == '-' || *text == '+';
  gsize zeros = strspn(text, "0");
  zeros -= zeros > 0 && !g_ascii_isalnum(text[zeros]);
  memmove(text, text + zeros, strlen(text + zeros) + 1);
}

/* Narrows @text from the record to @field. It then lies in the record or in @scratch. */
static gboolean narrow(const RwFlatNode *field, gboolean utf8, const char *place, RwSpan *text,
                       GString *scratch, GError **error) {
  if (!field->parent->is_record && !narrow(field->parent, utf8, place, text, scratch, error))
    return FALSE;
  *text = rw_flat_locate(field, *text, utf8);
  if (rw_flat_is_quoted(field, *text)) {
    if (!rw_csv_unquote(*text, scratch))
      return rw_fail(error, RW_ERROR_INVALID, _("The quote that starts %s is not closed, or text follows it"),
                     place);
    *text = rw_span_of_gstring(scratch);
  }
  const gboolean is_cut = !field->parent->separator && field->aligns_right &&
                          rw_flat_length(*text, utf8) < field->width && rw_flat_unpad(field, *text).size > 0;
  *text = rw_flat_unpad(field, *text);
  return !is_cut || rw_fail(error, RW_ERROR_INVALID, _("The record ends in the middle of %s"), place);
}

gboolean rw_flat_read_value(const RwFlatNode *field, RwSpan line, const char *charset, const char *place,
                            char **value, GError **error) {
  g_autoptr(GString) scratch = g_string_new(NULL);
  *value = NULL;
  if (!field->is_record && !narrow(field, rw_flat_is_utf8(charset), place, &line, scratch, error))
    return FALSE;
  *value = line.data ? rw_decode_field(line, charset, place, error) : NULL;
  if (*value && field->pad == '0' && field->fields->len == 0)
    drop_zeros(*value);
  return *value || !line.data;
}
