/* Checks a message against its schema. */

#include "engine/core/error.h"
#include "engine/formats/flat/private.h"

#include <glib/gi18n.h>

static gboolean is_number(const char *text) {
  text += *text == '-' || *text == '+';
  const gsize whole = strspn(text, G_CSET_DIGITS);
  const char *fraction = text + whole + (text[whole] == '.');
  const gsize decimals = strspn(fraction, G_CSET_DIGITS);
  return whole + decimals > 0 && !fraction[decimals];
}

static gboolean is_date(const char *text, const char *pattern) {
  enum {
    YEAR,
    MONTH,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    N_UNITS
  };
  static const char letters[] = "YMDhms";
  guint values[N_UNITS] = {0};
  if (strlen(text) != strlen(pattern))
    return FALSE;
  for (gsize i = 0; pattern[i]; i++) {
    const char *letter = strchr(letters, pattern[i]);
    if (letter ? !g_ascii_isdigit(text[i]) : text[i] != pattern[i])
      return FALSE;
    if (letter)
      values[letter - letters] = MIN(values[letter - letters] * 10 + (guint)(text[i] - '0'), 10000);
  }
  g_autoptr(GDateTime) time = g_date_time_new_utc(
      (int)values[YEAR] + (strstr(pattern, "YYYY") ? 0 : 2000), strchr(pattern, 'M') ? (int)values[MONTH] : 1,
      strchr(pattern, 'D') ? (int)values[DAY] : 1, (int)values[HOUR], (int)values[MINUTE], values[SECOND]);
  return time != NULL;
}

static char *check_value(const RwFlatIndex *index, const RwField *field, const RwFlatNode *node) {
  g_autoptr(GError) error = NULL;
  g_autofree char *value =
      field->span.data ? rw_flat_read((const RwIndex *)index, field, &error) : g_strdup("");
  if (!value)
    return g_strdup_printf("%s: %s", field->path, error ? error->message : "");
  if (!value[strspn(value, " ")])
    return node->required ? g_strdup_printf(_("%s is required"), field->path) : NULL;
  if (node->width > 0 && g_utf8_strlen(value, -1) > node->width)
    return g_strdup_printf(_("%s has more than %u characters"), field->path, node->width);
  if (node->type == RW_FLAT_NUMBER && !is_number(value))
    return g_strdup_printf(_("%s is not a number"), field->path);
  if (node->type == RW_FLAT_DATE && !is_date(value, node->pattern))
    return g_strdup_printf(_("%s is not a date of the form %s"), field->path, node->pattern);
  return NULL;
}

static char *check_record(const RwFlatIndex *index, const char *path, const RwFlatRecord *record) {
  const RwFlatNode *node = record->line.node;
  const gboolean utf8 = rw_flat_is_utf8(index->buffer.source.charset);
  const gsize length = rw_flat_length(record->line.span, utf8);
  if (node == index->schema->unknown)
    return g_strdup_printf(_("%s is a record of no kind that the format has there"), path);
  if (record->occurrence > 1 && !node->repeats)
    return g_strdup_printf(_("%s is one too many, since the record does not repeat"), path);
  if (node->width > 0 && length != node->width)
    return g_strdup_printf(_("%s has %zu characters, and must have %u"), path, length, node->width);
  if (rw_flat_overflows(&record->line, utf8))
    return g_strdup_printf(_("%s has more than %u fields"), path, node->fields->len);
  return NULL;
}

static void add(GPtrArray *findings, char *finding) {
  if (finding)
    g_ptr_array_add(findings, finding);
}

static void check_within(const RwFlatIndex *index, const RwField *parent, GPtrArray *findings) {
  g_autoptr(GArray) fields = rw_fields_new();
  rw_flat_list((const RwIndex *)index, parent, RW_FIELDS_DEFINED, fields);
  for (guint i = 0; i < fields->len; i++) {
    const RwField *field = &g_array_index(fields, RwField, i);
    const RwFlatNode *node = index->schema->nodes->pdata[field->marks[1]];
    if (!parent && i == 0 && !node->is_record && field->span.data)
      add(findings, check_record(index, node->parent->name, index->records->pdata[field->marks[0]]));
    if (!node->is_record)
      add(findings, check_value(index, field, node));
    else if (field->span.data)
      add(findings, check_record(index, field->path, index->records->pdata[field->marks[0]]));
    else if (node->required && (parent || index->schema->per_file))
      add(findings, g_strdup_printf(_("%s is required"), field->path));
    if (field->span.size > 0)
      check_within(index, field, findings);
  }
}

void rw_flat_validate(const RwIndex *base, GPtrArray *findings) {
  check_within(rw_flat_cast(base), NULL, findings);
}

static gboolean fail_overflowing(const char *place, GError **error) {
  return rw_fail(error, RW_ERROR_INVALID,
                 _("%s has text after its last field, which would be lost. Add a field for it to the format"),
                 place);
}

/* What cannot be read is reported when it is read. */
static gboolean overflows(const RwFlatIndex *index, const RwField *field) {
  const RwFlatNode *node = index->schema->nodes->pdata[field->marks[1]];
  const RwFlatRecord *record = index->records->pdata[field->marks[0]];
  if (node->is_record)
    return rw_flat_overflows(&record->line, rw_flat_is_utf8(index->buffer.source.charset));
  g_autofree char *text = rw_flat_read((const RwIndex *)index, field, NULL);
  return text && rw_flat_overflows(&(RwFlatLine){.node = node, .span = rw_span_of_string(text)}, TRUE);
}

static gboolean check_listed_within(const RwFlatIndex *index, const RwField *parent, GError **error) {
  g_autoptr(GArray) fields = rw_fields_new();
  rw_flat_list((const RwIndex *)index, parent, RW_FIELDS_PRESENT, fields);
  for (guint i = 0; i < fields->len; i++) {
    const RwField *field = &g_array_index(fields, RwField, i);
    const RwFlatNode *node = index->schema->nodes->pdata[field->marks[1]];
    /* The schema's only record is not listed itself. */
    if (!parent && i == 0 && !node->is_record &&
        overflows(index, &(RwField){.marks = {field->marks[0], node->parent->number}}))
      return fail_overflowing(node->parent->name, error);
    if (field->shape < RW_SHAPE_RECORD)
      continue;
    if (overflows(index, field))
      return fail_overflowing(field->path, error);
    if (!check_listed_within(index, field, error))
      return FALSE;
  }
  return TRUE;
}

gboolean rw_flat_check_listed(const RwIndex *base, GError **error) {
  return check_listed_within(rw_flat_cast(base), NULL, error);
}
