/* Puts a message's records into a tree. */

#include "engine/formats/flat/private.h"

static void record_free(RwFlatRecord *record) {
  for (guint i = 0; record->by_place && i <= record->line.node->records->len; i++)
    g_clear_pointer(&record->by_place[i], g_ptr_array_unref);
  g_clear_pointer(&record->children, g_ptr_array_unref);
  g_free(record->by_place);
  g_free(record);
}

static guint append(GPtrArray **array, RwFlatRecord *record) {
  if (!*array)
    *array = g_ptr_array_new();
  g_ptr_array_add(*array, record);
  return (*array)->len;
}

static guint find_place(const RwFlatRecord *parent, const RwFlatNode *node) {
  return node->parent ? node->place : parent->line.node->records->len;
}

const GPtrArray *rw_flat_find_children(const RwFlatRecord *parent, const RwFlatNode *node) {
  return parent->by_place && node ? parent->by_place[find_place(parent, node)] : NULL;
}

static RwFlatRecord *add_record(RwFlatIndex *index, RwFlatLine line, RwFlatRecord *parent) {
  RwFlatRecord *record = g_new(RwFlatRecord, 1);
  *record = (RwFlatRecord){.line = line,
                           .number = index->records->len,
                           .parent = parent,
                           .end = rw_span_end(line.span) + line.tail};
  g_ptr_array_add(index->records, record);
  if (!parent)
    return record;
  if (!parent->by_place)
    parent->by_place = g_new0(GPtrArray *, parent->line.node->records->len + 1);
  append(&parent->children, record);
  record->occurrence = append(&parent->by_place[find_place(parent, line.node)], record);
  GPtrArray *namesakes = g_hash_table_lookup(index->by_name, line.node->name);
  if (append(&namesakes, record) == 1)
    g_hash_table_insert(index->by_name, line.node->name, namesakes);
  return record;
}

static void add_records(RwFlatIndex *index) {
  const RwFlatSchema *schema = index->schema;
  RwFlatMatcher matcher = {.schema = schema, .utf8 = rw_flat_is_utf8(index->buffer.source.charset)};
  RwSpan rest = index->buffer.source.span;
  if (schema->per_file)
    rest = rw_flat_skip_header(&matcher, rest);
  RwFlatRecord *open[RW_FLAT_MOST_LEVELS + 2] = {
      add_record(index, (RwFlatLine){.node = schema->root, .span = {rest.data, 0}}, NULL)};
  g_autofree guint8 *seen = g_new0(guint8, schema->nodes->len);
  for (RwFlatLine line; rw_flat_next_line(&matcher, &rest, &line);) {
    RwFlatRecord *record = add_record(index, line, open[line.level]);
    for (RwFlatRecord *outer = record->parent; outer; outer = outer->parent)
      outer->end = record->end;
    open[line.level + 1] = record;
    if (!seen[line.node->number])
      g_ptr_array_add(index->firsts, record);
    seen[line.node->number] = TRUE;
  }
}

RwIndex *rw_flat_index(const RwFormat *format, GBytes *bytes, RwEncoding encoding, GError **error) {
  RwFlatIndex *index = g_new0(RwFlatIndex, 1);
  index->schema = rw_flat_get_schema(format);
  index->records = g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
  index->firsts = g_ptr_array_new();
  index->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
  if (!rw_buffer_init(&index->buffer, bytes, encoding, error)) {
    rw_flat_free_index((RwIndex *)index);
    return NULL;
  }
  add_records(index);
  return (RwIndex *)index;
}

void rw_flat_free_index(RwIndex *index) {
  RwFlatIndex *own = (RwFlatIndex *)index;
  rw_buffer_clear(&own->buffer);
  g_ptr_array_unref(own->records);
  g_ptr_array_unref(own->firsts);
  g_hash_table_unref(own->by_name);
  g_free(own);
}
