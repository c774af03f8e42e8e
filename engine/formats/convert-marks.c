/* Between JSON and XML. What XML could not tell apart, such as 1 from "1" or an array of one from its item,
 * is kept in attributes of our own: the marks. */

#include "engine/formats/convert-private.h"

/* The objects around a value, for the prefixes that they declare. */
typedef struct Scope Scope;
struct Scope {
  const RwPart *object;
  const Scope *outer;
};

static gboolean could_be_attribute(const RwPart *member) {
  return member->name[0] == '@' && member->shape == RW_SHAPE_TEXT &&
         !g_str_equal(member->name, RW_MARKS_DECLARATION) &&
         xmlValidateQName((const xmlChar *)member->name + 1, 0) == 0;
}

static gboolean is_declared(const char *name, const Scope *scope) {
  const char *colon = strchr(name, ':');
  if (!colon || g_str_has_prefix(name, "xml:"))
    return TRUE;
  g_autofree char *declaration = g_strdup_printf("@xmlns:%.*s", (int)(colon - name), name);
  for (; scope; scope = scope->outer)
    for (guint i = 0; i < scope->object->children->len && could_be_attribute(rw_part_child(scope->object, i));
         i++)
      if (g_str_equal(rw_part_child(scope->object, i)->name, declaration))
        return TRUE;
  return FALSE;
}

static gboolean is_attribute(const RwPart *member, const Scope *scope) {
  return could_be_attribute(member) &&
         (g_str_has_prefix(member->name, "@xmlns:") || is_declared(member->name + 1, scope));
}

static gboolean is_text(const RwPart *member) {
  return g_str_equal(member->name, RW_XML_TEXT) && member->shape == RW_SHAPE_TEXT && *member->value;
}

static void add_text(RwPart *element, const char *name, const char *value) {
  rw_part_set(rw_part_add(element, name, RW_SHAPE_TEXT), value, RW_SHAPE_TEXT);
}

static RwPart *add_element(RwPart *parent, const char *key, const RwPart *json, const Scope *outer);

static void add_member(RwPart *element, const RwPart *member, const Scope *scope) {
  if (member->shape != RW_SHAPE_LIST || member->children->len == 0) {
    add_element(element, member->name, member, scope);
    return;
  }
  for (guint i = 0; i < member->children->len; i++) {
    RwPart *item = add_element(element, member->name, rw_part_child(member, i), scope);
    if (member->children->len == 1)
      add_text(item, RW_MARK_ARRAY, "true");
  }
}

static void add_content(RwPart *element, const RwPart *content, const Scope *scope) {
  for (guint i = 0; i < content->children->len; i++) {
    const RwPart *member = rw_part_child(rw_part_child(content, i), 0);
    if (is_text(member))
      add_text(element, RW_XML_TEXT, member->value);
    else
      add_element(element, member->name, member, scope);
  }
}

/* Only what would come back as it was becomes an attribute or text. */
static void add_members(RwPart *element, const RwPart *object, const Scope *scope) {
  guint i = 0;
  for (; i < object->children->len && is_attribute(rw_part_child(object, i), scope); i++)
    add_text(element, rw_part_child(object, i)->name, rw_part_child(object, i)->value);
  const RwPart *sole = i + 1 == object->children->len ? rw_part_child(object, i) : NULL;
  if (sole && i > 0 && is_text(sole))
    add_text(element, RW_XML_TEXT, sole->value);
  else if (sole && g_str_equal(sole->name, RW_CONTENT) && sole->children->len > 1 &&
           rw_convert_is_ordered(sole))
    add_content(element, sole, scope);
  else
    for (; i < object->children->len; i++)
      add_member(element, rw_part_child(object, i), scope);
}

/* NULL where the element tells it. */
static const char *name_type(const RwPart *json) {
  if (json->shape == RW_SHAPE_LITERAL)
    return json->value[0] == 'n' ? "null" : g_ascii_isalpha(json->value[0]) ? "boolean" : "number";
  if (json->shape == RW_SHAPE_LIST)
    return "array";
  return json->shape == RW_SHAPE_RECORD && json->children->len == 0 ? "object" : NULL;
}

static RwPart *add_element(RwPart *parent, const char *key, const RwPart *json, const Scope *outer) {
  const Scope scope = {json, outer};
  const gboolean has_prefix = strchr(key, ':') && !strstr(key, "_x") &&
                              xmlValidateQName((const xmlChar *)key, 0) == 0 && is_declared(key, &scope);
  g_autofree char *name = has_prefix ? g_strdup(key) : rw_convert_encode_name(key);
  RwPart *element = rw_part_add(parent, name, RW_SHAPE_RECORD);
  const char *type = name_type(json);
  element->value = g_strcmp0(type, "null") == 0 ? NULL : g_strdup(json->value);
  if (type)
    add_text(element, RW_MARK_TYPE, type);
  if (json->shape == RW_SHAPE_RECORD)
    add_members(element, json, &scope);
  for (guint i = 0; json->shape == RW_SHAPE_LIST && i < json->children->len; i++)
    add_element(element, "item", rw_part_child(json, i), outer);
  return element;
}

static gboolean has_marks(const RwPart *part) {
  gboolean found = g_str_has_prefix(part->name, RW_MARK_PREFIX);
  for (guint i = 0; !found && i < part->children->len; i++)
    found = has_marks(rw_part_child(part, i));
  return found;
}

RwPart *rw_convert_json_to_xml(const RwPart *json) {
  const RwPart *sole =
      json->shape == RW_SHAPE_RECORD && json->children->len == 1 ? rw_part_child(json, 0) : NULL;
  const gboolean is_wrapped = !sole || sole->shape == RW_SHAPE_LIST ||
                              g_str_equal(sole->name, RW_JSON_ELEMENT) ||
                              g_str_equal(sole->name, RW_BATCH_ELEMENT);
  RwPart *document = rw_part_new("", RW_SHAPE_RECORD);
  RwPart *root =
      add_element(document, is_wrapped ? RW_JSON_ELEMENT : sole->name, is_wrapped ? json : sole, NULL);
  if (is_wrapped || has_marks(root))
    add_text(root, RW_MARKS_DECLARATION, RW_MARKS_NAMESPACE);
  return document;
}

static const char *find_value(const RwPart *element, const char *name) {
  const RwPart *part = rw_part_find(element, name, 0);
  return part ? part->value : NULL;
}

static gboolean is_mark(const RwPart *part, gboolean is_marked) {
  return is_marked &&
         (g_str_has_prefix(part->name, RW_MARK_PREFIX) || g_str_equal(part->name, RW_MARKS_DECLARATION));
}

static gboolean is_mixed(const RwPart *element) {
  guint count = 0;
  for (guint i = 0; i < element->children->len; i++)
    count += rw_part_child(element, i)->name[0] != '@';
  return count > 1 && rw_part_find(element, RW_XML_TEXT, 0);
}

static void apply_type(const char *type, RwPart *plain) {
  if (g_strcmp0(type, "null") == 0)
    rw_part_set(plain, "null", RW_SHAPE_LITERAL);
  else if (g_strcmp0(type, "object") == 0 || g_strcmp0(type, "array") == 0)
    rw_part_set(plain, NULL, g_strcmp0(type, "object") == 0 ? RW_SHAPE_RECORD : RW_SHAPE_LIST);
  else if (g_strcmp0(type, "number") == 0 || g_strcmp0(type, "boolean") == 0)
    plain->shape = RW_SHAPE_LITERAL;
}

/* Makes @plain what @element says, with its marks applied and its names decoded. */
static void interpret(const RwPart *element, gboolean is_marked, RwPart *plain) {
  const char *type = is_marked ? find_value(element, RW_MARK_TYPE) : NULL;
  const gboolean is_array = g_strcmp0(type, "array") == 0;
  const gboolean mixed = is_mixed(element);
  plain->repeats = is_marked && find_value(element, RW_MARK_ARRAY);
  plain->shape = is_array ? RW_SHAPE_LIST : RW_SHAPE_RECORD;
  RwPart *parent = plain;
  for (guint i = 0; i < element->children->len; i++) {
    const RwPart *child = rw_part_child(element, i);
    if (is_mark(child, is_marked))
      continue;
    if (mixed && parent == plain && child->name[0] != '@')
      parent = rw_part_add(plain, RW_CONTENT, RW_SHAPE_LIST);
    g_autofree char *name =
        child->name[0] == '@' ? g_strdup(child->name) : rw_convert_decode_name(child->name);
    interpret(child, is_marked, rw_part_add(parent, is_array ? "" : name, RW_SHAPE_TEXT));
  }
  const char *text = element->value ? element->value : find_value(element, RW_XML_TEXT);
  if (plain->children->len == 0 || (text && !mixed && plain->children->len == 1)) {
    rw_part_set(plain, text ? text : "", RW_SHAPE_TEXT);
    apply_type(type, plain);
  }
}

RwPart *rw_convert_xml_to_json(const RwPart *element) {
  const gboolean is_marked = g_strcmp0(find_value(element, RW_MARKS_DECLARATION), RW_MARKS_NAMESPACE) == 0;
  const gboolean is_wrapper = is_marked && g_str_equal(element->name, RW_JSON_ELEMENT);
  g_autofree char *name = rw_convert_decode_name(element->name);
  g_autoptr(RwPart) plain = rw_part_new("", RW_SHAPE_RECORD);
  interpret(element, is_marked, is_wrapper ? plain : rw_part_add(plain, name, RW_SHAPE_TEXT));
  return rw_convert_plain_to_json(plain);
}
