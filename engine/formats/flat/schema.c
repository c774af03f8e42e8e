#include "engine/formats/flat/schema.h"

#include "engine/formats/attributes.h"

#include <glib/gi18n.h>

#define MOST_NODES 20000
#define UNKNOWN_NAME "_unknown"

typedef struct {
  RwFlatSchema *schema;
  GHashTable *dictionary; /* from a name to its xmlNode */
  guint *line;
  GError **error;
} Builder;

static const char *const format_attributes[] = {"base",       "name",   "message", "separator", "quotes",
                                                "terminator", "length", "skip",    NULL};
static const char *const record_attributes[] = {"name",      "title", "required", "repeats",
                                                "separator", "ref",   NULL};
static const char *const field_attributes[] = {"name",     "title", "width",   "align",     "pad", "id",
                                               "required", "type",  "pattern", "separator", "ref", NULL};

const RwFlatNode *rw_flat_find_node(const GPtrArray *nodes, const char *name) {
  for (guint i = 0; i < nodes->len; i++)
    if (g_str_equal(((const RwFlatNode *)nodes->pdata[i])->name, name))
      return nodes->pdata[i];
  return NULL;
}

const RwFlatNode *rw_flat_find_record(const RwFlatSchema *schema, const RwFlatNode *parent,
                                      const char *name) {
  return parent->records->len > 0 && g_str_equal(name, UNKNOWN_NAME)
             ? schema->unknown
             : rw_flat_find_node(parent->records, name);
}

static void node_free(RwFlatNode *node) {
  g_ptr_array_unref(node->fields);
  g_ptr_array_unref(node->records);
  g_free(node->name);
  g_free(node->title);
  g_free(node->id);
  g_free(node->pattern);
  g_free(node);
}

static RwFlatNode *add_node(RwFlatSchema *schema, const char *name, gboolean is_record) {
  RwFlatNode *node = g_new(RwFlatNode, 1);
  *node = (RwFlatNode){.name = g_strdup(name),
                       .number = schema->nodes->len,
                       .is_record = is_record,
                       .fields = g_ptr_array_new(),
                       .records = g_ptr_array_new()};
  g_ptr_array_add(schema->nodes, node);
  return node;
}

static gboolean read_field(const RwAttributes *element, RwFlatNode *field) {
  guint align = 0;
  guint type = RW_FLAT_TEXT;
  field->id = g_strdup(rw_attributes_get(element, "id"));
  field->pattern = g_strdup(rw_attributes_get(element, "pattern"));
  field->pad = field->parent->separator && !rw_attributes_get(element, "align") ? '\0' : ' ';
  if (!rw_attributes_read_number(element, "width", 1, &field->width) ||
      !rw_attributes_read_character(element, "pad", &field->pad) ||
      !rw_attributes_read_choice(element, "align", (const char *const[]){"left", "right", NULL}, &align) ||
      !rw_attributes_read_choice(element, "type", (const char *const[]){"text", "number", "date", NULL},
                                 &type))
    return FALSE;
  field->aligns_right = align == 1;
  field->type = type;
  if (type == RW_FLAT_DATE && !field->pattern)
    field->pattern = g_strdup("YYYYMMDD");
  if (field->id && (!*field->id || !g_str_is_ascii(field->id) || !field->parent->is_record))
    return rw_attributes_fail(element, _("An id is ASCII text, on a field that is directly in a record"));
  if (field->id && field->width > 0 && strlen(field->id) > field->width)
    return rw_attributes_fail(element, _("The id “%s” is wider than its field"), field->id);
  if (field->id && !field->width && !field->parent->separator)
    field->width = (guint)strlen(field->id);
  if (field->pad == '0' && !field->aligns_right)
    return rw_attributes_fail(element, _("pad=\"0\" needs align=\"right\", or 10 would read as 1"));
  return TRUE;
}

/* Gives a record or a composite without a separator the width of its fields. */
static gboolean measure(const RwAttributes *element, RwFlatNode *node, guint length) {
  if (node->separator || node->fields->len == 0)
    return TRUE;
  const RwFlatNode *last = node->fields->pdata[node->fields->len - 1];
  const guint room = node->is_record ? length : node->width;
  if (room > 0 && last->offset + last->width > room)
    return rw_attributes_fail(element, _("The fields of “%s” take %u characters, and there is room for %u"),
                              node->name, last->offset + last->width, room);
  node->width = room > 0 ? room : last->width > 0 ? last->offset + last->width : 0;
  return TRUE;
}

static gboolean check_place(const RwAttributes *element, const RwFlatNode *parent, gboolean is_record) {
  const char *name = rw_attributes_get(element, "name");
  const RwFlatNode *last = parent->fields->len > 0 ? parent->fields->pdata[parent->fields->len - 1] : NULL;
  if (!name || !*name)
    return rw_attributes_fail(element, _("<%s> needs a name"), rw_xml_name(element->node));
  if (strpbrk(name, "/.[]*") || g_str_equal(name, UNKNOWN_NAME))
    return rw_attributes_fail(element, _("“%s” cannot be a name, since paths use / . [ ] * and %s"), name,
                              UNKNOWN_NAME);
  if (rw_flat_find_node(parent->fields, name) || rw_flat_find_node(parent->records, name))
    return rw_attributes_fail(element, _("The name “%s” is used twice"), name);
  if (is_record && !parent->is_record)
    return rw_attributes_fail(element, _("A field cannot hold a record"));
  if (!is_record && !parent->parent)
    return rw_attributes_fail(element, _("A field belongs in a <record> or a <dictionary>"));
  if (!is_record && last && !last->width && !parent->separator)
    return rw_attributes_fail(element, _("“%s”, before this field, needs a width, or the format a separator"),
                              last->name);
  return TRUE;
}

static RwFlatNode *attach(const Builder *builder, const RwAttributes *element, RwFlatNode *parent,
                          gboolean is_record) {
  RwFlatNode *node = add_node(builder->schema, rw_attributes_get(element, "name"), is_record);
  GPtrArray *siblings = is_record ? parent->records : parent->fields;
  const RwFlatNode *before = siblings->len > 0 ? siblings->pdata[siblings->len - 1] : NULL;
  node->title = g_strdup(rw_attributes_get(element, "title"));
  node->parent = parent;
  node->place = siblings->len;
  node->offset = before && !is_record ? before->offset + before->width : 0;
  node->separator = (char)(is_record ? builder->schema->root->separator : 0);
  node->quotes = is_record && builder->schema->root->quotes;
  g_ptr_array_add(siblings, node);
  return node;
}

static gboolean add_children(const Builder *builder, xmlNode *source, RwFlatNode *parent, guint level);

/* A <use> stands for the dictionary's element, and its own attributes win. */
static gboolean add_child(const Builder *builder, xmlNode *child, RwFlatNode *parent, guint level) {
  const char *ref = rw_xml_get(child, "ref") ? rw_xml_get(child, "ref") : "";
  xmlNode *source = rw_xml_is(child, "use") ? g_hash_table_lookup(builder->dictionary, ref) : child;
  const RwAttributes element = {child, source, builder->line, builder->error};
  if (!source)
    return rw_attributes_fail(&element, _("No dictionary has a record or a field called “%s”"), ref);
  const gboolean is_record = rw_xml_is(source, "record");
  if (!is_record && !rw_xml_is(source, "field"))
    return rw_attributes_fail(&element, _("<%s> is not <record>, <field> or <use>"), rw_xml_name(child));
  if (level == RW_FLAT_MOST_LEVELS || builder->schema->nodes->len == MOST_NODES)
    return rw_attributes_fail(&element, _("The schema is too deep or too large. Does a record use itself?"));
  const char *const *known = is_record ? record_attributes : field_attributes;
  if (!rw_attributes_check(&element, known) ||
      !rw_attributes_check(&(RwAttributes){source, NULL, builder->line, builder->error}, known) ||
      !check_place(&element, parent, is_record))
    return FALSE;

  RwFlatNode *node = attach(builder, &element, parent, is_record);
  if (!rw_attributes_read_flag(&element, "required", &node->required) ||
      !rw_attributes_read_flag(&element, "repeats", &node->repeats) ||
      !rw_attributes_read_character(&element, "separator", &node->separator) ||
      (!is_record && !read_field(&element, node)) || !add_children(builder, source, node, level + 1) ||
      !measure(&element, node, builder->schema->length))
    return FALSE;
  if (is_record && node->fields->len == 0)
    return rw_attributes_fail(&element, _("The record “%s” needs a field"), node->name);
  if (is_record && !node->width && builder->schema->ending == RW_FLAT_ENDS_BY_LENGTH)
    return rw_attributes_fail(&element, _("With terminator=\"none\", the record “%s” needs a fixed width"),
                              node->name);
  return TRUE;
}

static gboolean add_children(const Builder *builder, xmlNode *source, RwFlatNode *parent, guint level) {
  RW_XML_FOR_EACH (child, source)
    if (*rw_xml_name(child) && !(level == 0 && rw_xml_is(child, "dictionary")) &&
        !add_child(builder, child, parent, level))
      return FALSE;
  return TRUE;
}

static gboolean read_dictionary(const Builder *builder, xmlNode *dictionary) {
  RW_XML_FOR_EACH (entry, dictionary) {
    const RwAttributes element = {entry, NULL, builder->line, builder->error};
    const char *name = rw_xml_get(entry, "name");
    if (!name || !(rw_xml_is(entry, "record") || rw_xml_is(entry, "field")))
      return rw_attributes_fail(&element, _("A dictionary holds records and fields, each with a name"));
    if (!g_hash_table_insert(builder->dictionary, (char *)name, entry))
      return rw_attributes_fail(&element, _("The name “%s” is used twice"), name);
  }
  return TRUE;
}

static gboolean read_terminator(const RwAttributes *format, RwFlatSchema *schema) {
  static const char *const words[][2] = {{"lf", "\n"}, {"crlf", "\r\n"}, {"cr", "\r"}, {"none", ""}};
  const char *text = rw_attributes_get(format, "terminator") ? rw_attributes_get(format, "terminator") : "lf";
  for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
    if (g_str_equal(text, words[i][0])) {
      schema->terminator = g_strdup(words[i][1]);
      schema->ending = *schema->terminator ? RW_FLAT_ENDS_LINE : RW_FLAT_ENDS_BY_LENGTH;
      return TRUE;
    }
  }
  schema->terminator = g_strdup(text);
  schema->ending = RW_FLAT_ENDS_WITH_TEXT;
  return (*text && g_str_is_ascii(text) && !g_ascii_isalnum(*text) && *text != '\\') ||
         rw_attributes_fail(format, _("terminator=\"%s\" must be lf, crlf, cr, none or ASCII signs"), text);
}

static gboolean read_format(const RwAttributes *format, RwFlatSchema *schema, RwFlatNode *root) {
  guint message = 0;
  root->quotes = TRUE;
  const gboolean valid =
      rw_attributes_check(format, format_attributes) && read_terminator(format, schema) &&
      rw_attributes_read_choice(format, "message", (const char *const[]){"record", "file", NULL}, &message) &&
      rw_attributes_read_character(format, "separator", &root->separator) &&
      rw_attributes_read_flag(format, "quotes", &root->quotes) &&
      rw_attributes_read_number(format, "length", 1, &schema->length) &&
      rw_attributes_read_number(format, "skip", 0, &schema->skip);
  schema->per_file = message == 1;
  return valid && (!schema->length || !root->separator ||
                   rw_attributes_fail(format, _("A format has a length or a separator, and not both")));
}

static gboolean has_id(const RwFlatNode *record) {
  for (guint i = 0; i < record->fields->len; i++)
    if (((const RwFlatNode *)record->fields->pdata[i])->id)
      return TRUE;
  return FALSE;
}

static gboolean check_top(const RwAttributes *format, RwFlatSchema *schema) {
  const GPtrArray *top = schema->root->records;
  if (top->len == 0)
    return rw_attributes_fail(format, _("A flat format needs a <record>"));
  guint defaults = 0;
  for (guint i = 0; i < top->len; i++)
    defaults += !has_id(top->pdata[i]);
  const RwFlatNode *first = top->pdata[0];
  if (!schema->per_file && top->len == 1 && first->records->len == 0)
    schema->only = first;
  return schema->per_file || defaults <= 1 ||
         rw_attributes_fail(format,
                            _("Several top-level records have no field with an id, so one alone cannot "
                              "be told apart. Give them ids, or set message=\"file\""));
}

static gboolean build(const Builder *builder, xmlNode *source) {
  const RwAttributes format = {source, NULL, builder->line, builder->error};
  RwFlatNode *root = add_node(builder->schema, "", TRUE);
  RwFlatNode *unknown = add_node(builder->schema, UNKNOWN_NAME, TRUE);
  unknown->repeats = TRUE;
  builder->schema->root = root;
  builder->schema->unknown = unknown;
  RW_XML_FOR_EACH (child, source)
    if (rw_xml_is(child, "dictionary") && !read_dictionary(builder, child))
      return FALSE;
  return read_format(&format, builder->schema, root) && add_children(builder, source, root, 0) &&
         check_top(&format, builder->schema);
}

RwDefinition *rw_flat_define(xmlNode *root, guint *line, GError **error) {
  RwFlatSchema schema = {.nodes = g_ptr_array_new_with_free_func((GDestroyNotify)node_free)};
  g_autoptr(GHashTable) dictionary = g_hash_table_new(g_str_hash, g_str_equal);
  if (build(&(Builder){&schema, dictionary, line, error}, root))
    return g_memdup2(&schema, sizeof schema);
  g_ptr_array_unref(schema.nodes);
  g_free(schema.terminator);
  return NULL;
}
