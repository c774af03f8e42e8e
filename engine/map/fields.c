#include "engine/map/fields.h"

#include "engine/formats/hl7/hl7.h"

#define MOST_FIELDS 20000U
#define MOST_ITEMS 12U
#define MOST_VISITS 200000U
#define LONGEST_VALUE 80
#define LARGEST_VALUE_READ ((gsize)64 * 1024)

struct RwMapSide {
  const RwFormat *format;
  RwMapField *root;
  GHashTable *by_key;
  GHashTable *by_ending; /* for a path that leaves its groups out */
  guint visits;
};

static void field_free(RwMapField *field) {
  g_free(field->pattern);
  g_free(field->name);
  g_free(field->title);
  g_free(field->value);
  g_ptr_array_unref(field->children);
  g_free(field);
}

static RwMapField *field_new(RwMapField *parent, const char *pattern, const char *name) {
  RwMapField *field = g_new(RwMapField, 1);
  *field = (RwMapField){g_strdup(pattern), g_strdup(name), .parent = parent,
                        .children = g_ptr_array_new_with_free_func((GDestroyNotify)field_free)};
  if (parent)
    g_ptr_array_add(parent->children, field);
  return field;
}

RwMapSide *rw_map_side_new(const RwFormat *format) {
  return g_memdup2(&(RwMapSide){format, field_new(NULL, "", ""),
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), 0},
                   sizeof(RwMapSide));
}

void rw_map_side_free(RwMapSide *side) {
  field_free(side->root);
  g_hash_table_unref(side->by_key);
  g_hash_table_unref(side->by_ending);
  g_free(side);
}

const RwFormat *rw_map_side_get_format(const RwMapSide *side) {
  return side->format;
}

const RwMapField *rw_map_side_get_root(const RwMapSide *side) {
  return side->root;
}

/* The path without its numbers and wildcards. */
static char *make_key(const RwMapSide *side, const char *path) {
  GString *key = g_string_new(NULL);
  for (const char *at = path; *at; at++) {
    const gsize size = strspn(at + 1, "0123456789*");
    const gboolean is_item =
        side->format->counts_from_zero && *at == '/' && size > 0 && strchr("/", at[size + 1]);
    if (*at == '[' && size > 0 && at[size + 1] == ']') {
      at += size + 1;
    } else if (is_item) {
      g_string_append(key, "/*");
      at += size;
    } else {
      g_string_append_c(key, *at);
    }
  }
  return g_string_free(key, FALSE);
}

/* @key without its outermost group; NULL if it has none. */
static const char *skip_group(const RwMapSide *side, const char *key) {
  return side->format->root_shape == RW_SHAPE_LIST && *key != '/' && strchr(key, '/') ? strchr(key, '/') + 1
                                                                                      : NULL;
}

const RwMapField *rw_map_side_find(const RwMapSide *side, const char *path) {
  g_autofree char *key = path ? make_key(side, path) : NULL;
  const RwMapField *field = key ? g_hash_table_lookup(side->by_key, key) : NULL;
  for (const char *rest = key; !field && rest; rest = skip_group(side, rest))
    field = g_hash_table_lookup(side->by_ending, rest);
  return field;
}

static RwMapField *get_field(const RwMapSide *side, RwMapField *parent, const char *pattern,
                             const char *name) {
  g_autofree char *key = make_key(side, pattern);
  RwMapField *field = g_hash_table_lookup(side->by_key, key);
  if (field || g_hash_table_size(side->by_key) >= MOST_FIELDS)
    return field;
  field = field_new(parent, pattern, name);
  for (const char *rest = key; rest; rest = skip_group(side, rest))
    if (!g_hash_table_contains(side->by_ending, rest))
      g_hash_table_insert(side->by_ending, g_strdup(rest), field);
  g_hash_table_insert(side->by_key, g_steal_pointer(&key), field);
  return field;
}

void rw_map_side_add_path(RwMapSide *side, const char *path) {
  if (path && !rw_map_side_find(side, path))
    get_field(side, side->root, path, path);
}

static char *read_start(const RwMessage *message, const RwField *field) {
  if (field->span.size > LARGEST_VALUE_READ)
    return g_format_size(field->span.size);
  g_autofree char *value = rw_message_read_field(message, field, NULL);
  return value && *value
             ? g_strdelimit(g_utf8_substring(value, 0, MIN(g_utf8_strlen(value, -1), LONGEST_VALUE)),
                            "\r\n\t", ' ')
             : NULL;
}

static void add_fields(RwMapSide *side, const RwMessage *message, const RwField *outer, RwMapField *parent,
                       gboolean with_values) {
  g_autoptr(GArray) fields = rw_message_list_fields(message, outer, RW_FIELDS_DEFINED, NULL);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; fields && i < fields->len && side->visits < MOST_VISITS; i++) {
    const RwField *found = &g_array_index(fields, RwField, i);
    const guint items = GPOINTER_TO_UINT(g_hash_table_lookup(seen, found->pattern));
    RwMapField *field = items < MOST_ITEMS ? get_field(side, parent, found->pattern, found->name) : NULL;
    if (!field)
      continue;
    side->visits++;
    g_hash_table_insert(seen, found->pattern, GUINT_TO_POINTER(items + 1));
    field->title = field->title ? field->title : g_strdup(found->title);
    field->is_expected |= (with_values ? found->span.size > 0 : found->span.data != NULL) ||
                          rw_format_get_base(side->format) != &rw_hl7_format;
    field->repeats |= found->repeats;
    field->has_parts |= found->shape >= RW_SHAPE_RECORD;
    if (found->shape >= RW_SHAPE_RECORD)
      add_fields(side, message, found, field, with_values);
    const gboolean is_composite = outer && side->format->root_shape == RW_SHAPE_LIST &&
                                  found->shape == RW_SHAPE_RECORD && outer->shape == RW_SHAPE_RECORD;
    if (with_values && !field->value && found->span.data && (found->shape < RW_SHAPE_RECORD || is_composite))
      field->value = read_start(message, found);
  }
}

void rw_map_side_add_message(RwMapSide *side, const RwMessage *message, gboolean with_values) {
  add_fields(side, message, NULL, side->root, with_values);
}
