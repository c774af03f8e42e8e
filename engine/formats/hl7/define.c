/* Reads <format base="hl7"> into rows that the dictionary adds to each version. */

#include "engine/core/error.h"
#include "engine/formats/hl7/dictionary.h"

#include <glib/gi18n.h>

#define MOST_FIELDS 1000

typedef struct {
  GString *rows;
  guint *line;
  GError **error;
} Reader;

/* Empty if absent. */
static const char *get(const xmlNode *node, const char *attribute) {
  const char *value = rw_xml_get(node, attribute);
  return value ? value : "";
}

/* @attributes has a space on each side of every name. */
static gboolean check_element(const Reader *reader, xmlNode *node, const char *name, const char *attributes) {
  *reader->line = rw_xml_line(node);
  if (!rw_xml_is(node, name))
    return rw_fail(
        reader->error, RW_ERROR_INVALID,
        _("<%s> does not belong here. An HL7 format has <segment> with <field>, and <table> with <code>"),
        (const char *)node->name);
  for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next) {
    const char *key = (const char *)attribute->name;
    g_autofree char *word = g_strdup_printf(" %s ", key);
    if (!attribute->ns && !strstr(attributes, word))
      return rw_fail(reader->error, RW_ERROR_INVALID, _("<%s> has no attribute “%s”. It has:%.*s"), name, key,
                     (int)strlen(attributes) - 1, attributes);
    if (strpbrk(get(node, key), "\t\r\n"))
      return rw_fail(reader->error, RW_ERROR_INVALID, _("“%s” cannot hold a tab or a line break"), key);
  }
  return TRUE;
}

static gboolean append_flag(const Reader *reader, const xmlNode *node, const char *attribute) {
  const char *value = get(node, attribute);
  if (*value && !g_str_equal(value, "true") && !g_str_equal(value, "false"))
    return rw_fail(reader->error, RW_ERROR_INVALID, _("“%s” must be true or false"), attribute);
  g_string_append(reader->rows, !*value ? "\t" : *value == 't' ? "\ty" : "\tn");
  return TRUE;
}

static gboolean is_type(const char *type) {
  static const char *const primitives[] = {"",   "DT",  "DTM", "FT", "GTS", "ID", "IS", "NM",
                                           "SI", "SNM", "ST",  "TM", "TN",  "TX", NULL};
  gboolean known = g_strv_contains(primitives, type);
  for (guint version = RW_HL7_N_VERSIONS; !known && version-- > 0;)
    known = rw_hl7_dictionary_components(rw_hl7_dictionary_get(NULL, version), type).count > 0;
  return known;
}

/* The standard writes table 136 as 0136. */
static const char *get_table(const xmlNode *node, const char *attribute) {
  return get(node, attribute) + strspn(get(node, attribute), "0");
}

/* @number comes in as that of the field before. */
static gboolean read_field(const Reader *reader, xmlNode *node, const char *id, guint64 *number) {
  if (!check_element(reader, node, "field", " number name type required repeats table "))
    return FALSE;
  if (rw_xml_get(node, "number")
          ? !g_ascii_string_to_unsigned(get(node, "number"), 10, 1, MOST_FIELDS, number, NULL)
          : ++*number > MOST_FIELDS)
    return rw_fail(reader->error, RW_ERROR_INVALID, _("A field’s number must be from 1 to %d"), MOST_FIELDS);
  if (!rw_xml_get(node, "number") && *number == 1 && id[0] != 'Z')
    return rw_fail(reader->error, RW_ERROR_INVALID, _("A field of the standard segment %s needs its number"),
                   id);
  if (!is_type(get(node, "type")))
    return rw_fail(reader->error, RW_ERROR_INVALID,
                   _("“%s” is not an HL7 data type such as ST, NM, DTM or CWE"), get(node, "type"));

  g_string_append_printf(reader->rows, "F\t%s\t%u\t%s\t%s", id, (guint)*number, get(node, "name"),
                         get(node, "type"));
  if (!append_flag(reader, node, "required") || !append_flag(reader, node, "repeats"))
    return FALSE;
  g_string_append_printf(reader->rows, "\t%s\n", get_table(node, "table"));
  return TRUE;
}

static gboolean read_segment(const Reader *reader, xmlNode *node) {
  if (!check_element(reader, node, "segment", " id name "))
    return FALSE;
  const char *id = get(node, "id");
  if (!g_regex_match_simple("^[A-Z][A-Z0-9]{2}$", id, 0, 0))
    return rw_fail(reader->error, RW_ERROR_INVALID,
                   _("<segment> needs an id of three capitals or digits, such as ZPI"));
  g_string_append_printf(reader->rows, "S\t%s\t%s\n", id, get(node, "name"));
  guint64 number = 0;
  RW_XML_FOR_EACH (field, node) {
    if (!read_field(reader, field, id, &number))
      return FALSE;
  }
  return TRUE;
}

static gboolean read_table(const Reader *reader, xmlNode *node) {
  if (!check_element(reader, node, "table", " id name "))
    return FALSE;
  if (!*get_table(node, "id"))
    return rw_fail(reader->error, RW_ERROR_INVALID, _("<table> needs an id, such as 0136"));
  RW_XML_FOR_EACH (code, node) {
    if (!check_element(reader, code, "code", " value name "))
      return FALSE;
    if (!*get(code, "value"))
      return rw_fail(reader->error, RW_ERROR_INVALID, _("<code> needs a value"));
    g_string_append_printf(reader->rows, "T\t%s\t%s\n", get_table(node, "id"), get(code, "value"));
  }
  return TRUE;
}

RwDefinition *rw_hl7_define(xmlNode *root, guint *line, GError **error) {
  g_autoptr(GString) rows = g_string_new(NULL);
  const Reader reader = {rows, line, error};
  RW_XML_FOR_EACH (node, root) {
    if (!(rw_xml_is(node, "table") ? read_table(&reader, node) : read_segment(&reader, node)))
      return NULL;
  }
  return rw_hl7_definition_new(g_string_free(g_steal_pointer(&rows), FALSE));
}
