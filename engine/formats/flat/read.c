/* Reads values and fields out of an index. A field's marks are the numbers of its record and its node. */

#include "engine/formats/flat/private.h"

#include <glib/gi18n.h>

#define NO_RECORD G_MAXUINT

gboolean rw_flat_get(const RwIndex *base, const RwPath *base_path, GPtrArray *values, GError **error) {
  const RwFlatIndex *index = rw_flat_cast(base);
  const RwFlatPath *path = (const RwFlatPath *)base_path;
  g_autoptr(GPtrArray) records = rw_flat_find_records(index, path);
  for (guint i = 0; i < records->len; i++) {
    const RwFlatRecord *record = records->pdata[i];
    const RwFlatNode *node = record ? rw_flat_find_target(record, path) : NULL;
    char *value = NULL;
    if (node && !rw_flat_read_value(node, record->line.span, index->buffer.source.charset, base_path->text,
                                    &value, error))
      return FALSE;
    g_ptr_array_add(values, value);
  }
  return TRUE;
}

guint rw_flat_count(const RwIndex *base, const RwPath *base_path) {
  const RwFlatIndex *index = rw_flat_cast(base);
  const RwFlatPath *path = (const RwFlatPath *)base_path;
  g_autoptr(GPtrArray) parents =
      path->n_steps > 0 ? rw_flat_follow(index, path, path->n_steps - 1) : rw_flat_find_records(index, path);
  if (path->n_steps == 0)
    return parents->pdata[0] != NULL;
  guint count = 0;
  for (guint i = 0; i < parents->len; i++) {
    const GPtrArray *records = rw_flat_find_candidates(index, path, path->n_steps - 1, parents->pdata[i]);
    count += records ? records->len : 0;
  }
  return count;
}

/* What is being listed. */
typedef struct {
  const RwFlatIndex *index;
  const RwField *parent;      /* nullable */
  const RwFlatRecord *record; /* NULL if the message lacks it */
  const RwFlatNode *node;
  RwFieldSet set;
  GArray *fields;
} Listing;

static RwField describe(const Listing *listing, const RwFlatNode *node, const char *index,
                        const char *wildcard) {
  const RwField *parent = listing->parent;
  const char *joint = !parent ? "" : listing->node->is_record ? "/" : ".";
  return (RwField){.name = g_strdup(node->name),
                   .title = g_strdup(node->title),
                   .path = g_strconcat(parent ? parent->path : "", joint, node->name, index, NULL),
                   .pattern = g_strconcat(parent ? parent->pattern : "", joint, node->name, wildcard, NULL),
                   .shape = node->fields->len > 0 ? RW_SHAPE_RECORD : RW_SHAPE_TEXT,
                   .repeats = *wildcard != '\0',
                   .marks = {listing->record ? listing->record->number : NO_RECORD, node->number}};
}

static void add_fields(const Listing *listing, RwSpan text) {
  const gboolean utf8 = rw_flat_is_utf8(listing->index->buffer.source.charset);
  for (guint i = 0; i < listing->node->fields->len; i++) {
    const RwFlatNode *node = listing->node->fields->pdata[i];
    RwSpan cell = rw_flat_locate(node, text, utf8);
    if (!cell.data && listing->set == RW_FIELDS_PRESENT)
      break;
    if (cell.size > 1 && rw_flat_is_quoted(node, cell))
      cell = (RwSpan){cell.data + 1, cell.size - 2};
    RwField field = describe(listing, node, "", "");
    field.span = rw_flat_unpad(node, cell);
    g_array_append_val(listing->fields, field);
  }
}

/* A record's span covers those within it. @record is NULL if the message lacks it. */
static void add_record(const Listing *listing, const RwFlatNode *node, const RwFlatRecord *record) {
  const RwFlatSchema *schema = listing->index->schema;
  const gboolean repeats = (node->repeats && (schema->per_file || node->parent != schema->root)) ||
                           (record && rw_flat_find_children(record->parent, node)->len > 1);
  g_autofree char *index = g_strdup_printf("[%u]", record ? record->occurrence : 1);
  RwField field = describe(listing, node, repeats ? index : "", repeats ? "[*]" : "");
  field.marks[0] = record ? record->number : NO_RECORD;
  if (record)
    field.span = record->children ? rw_span_between(record->line.span.data, record->end) : record->line.span;
  g_array_append_val(listing->fields, field);
}

static void add_records(const Listing *listing) {
  const RwFlatRecord *parent = listing->record;
  for (guint i = 0; parent && parent->children && i < parent->children->len; i++) {
    const RwFlatRecord *record = parent->children->pdata[i];
    add_record(listing, record->line.node, record);
  }
  for (guint i = 0; listing->set == RW_FIELDS_DEFINED && i < listing->node->records->len; i++)
    if (!parent || !rw_flat_find_children(parent, listing->node->records->pdata[i]))
      add_record(listing, listing->node->records->pdata[i], NULL);
}

/* Where a message is the schema's only record, its fields stand at the top. */
void rw_flat_list(const RwIndex *base, const RwField *parent, RwFieldSet set, GArray *fields) {
  const RwFlatIndex *index = rw_flat_cast(base);
  const RwFlatSchema *schema = index->schema;
  Listing listing = {index, parent, index->records->pdata[0], schema->root, set, fields};
  const RwFlatRecord *first = index->records->len > 1 ? index->records->pdata[1] : NULL;
  if (parent) {
    listing.record = parent->marks[0] == NO_RECORD ? NULL : index->records->pdata[parent->marks[0]];
    listing.node = schema->nodes->pdata[parent->marks[1]];
  } else if (schema->only && index->records->len <= 2 && (!first || first->line.node == schema->only)) {
    listing.record = first;
    listing.node = schema->only;
  }
  if (parent && !listing.node->is_record) {
    add_fields(&listing, parent->span);
    return;
  }
  add_fields(&listing, listing.record ? listing.record->line.span : (RwSpan){0});
  add_records(&listing);
}

char *rw_flat_read(const RwIndex *base, const RwField *field, GError **error) {
  const RwFlatIndex *index = rw_flat_cast(base);
  const RwFlatRecord *record = index->records->pdata[field->marks[0]];
  char *value = NULL;
  if (!rw_flat_read_value(index->schema->nodes->pdata[field->marks[1]], record->line.span,
                          index->buffer.source.charset, field->path, &value, error))
    return NULL;
  return value ? value : g_strdup("");
}

char *rw_flat_summarise(const RwIndex *base) {
  const RwFlatIndex *index = rw_flat_cast(base);
  const guint count = index->records->len - 1;
  if (count != 1)
    return g_strdup_printf(ngettext("%u record", "%u records", count), count);
  return rw_buffer_summarise(&index->buffer, ((const RwFlatRecord *)index->records->pdata[1])->line.span);
}

RwShape rw_flat_shape_at(const RwIndex *base, const RwPath *base_path) {
  const RwFlatPath *path = (const RwFlatPath *)base_path;
  g_autoptr(GPtrArray) records = rw_flat_find_records(rw_flat_cast(base), path);
  const RwFlatNode *node =
      records->len > 0 && records->pdata[0] ? rw_flat_find_target(records->pdata[0], path) : NULL;
  return node && node->fields->len > 0 ? RW_SHAPE_RECORD : RW_SHAPE_TEXT;
}
