/* Reads <format base="csv">. */

#include "engine/formats/attributes.h"
#include "engine/formats/csv/private.h"

#include <glib/gi18n.h>

static const RwCsvDefinition usual = {.has_header = TRUE};

const RwCsvDefinition *rw_csv_get_definition(const RwFormat *format) {
  return format->definition ? (const RwCsvDefinition *)format->definition : &usual;
}

static gboolean add_name(const RwAttributes *field, GPtrArray *names) {
  const char *name = rw_attributes_get(field, "name");
  if (!rw_xml_is(field->node, "field"))
    return rw_attributes_fail(field, _("A CSV format holds only <field>, and not <%s>"),
                              rw_xml_name(field->node));
  if (!name || !*name)
    return rw_attributes_fail(field, _("<%s> needs a name"), "field");
  if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
    return rw_attributes_fail(field, _("The name “%s” is used twice"), name);
  g_ptr_array_add(names, g_strdup(name));
  return rw_attributes_check(field, (const char *const[]){"name", NULL});
}

RwDefinition *rw_csv_define(xmlNode *root, guint *line, GError **error) {
  const RwAttributes format = {root, NULL, line, error};
  RwCsvDefinition definition = usual;
  if (!rw_attributes_check(
          &format, (const char *const[]){"base", "name", "separator", "header", "formulas", "skip", NULL}) ||
      !rw_attributes_read_character(&format, "separator", &definition.separator) ||
      !rw_attributes_read_flag(&format, "header", &definition.has_header) ||
      !rw_attributes_read_flag(&format, "formulas", &definition.writes_formulas) ||
      !rw_attributes_read_number(&format, "skip", 0, &definition.skip))
    return NULL;
  if (!definition.has_header && !definition.separator)
    definition.separator = ',';

  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  RW_XML_FOR_EACH (node, root)
    if (*rw_xml_name(node) && !add_name(&(RwAttributes){node, NULL, line, error}, names))
      return NULL;
  definition.names = names->len > 0 ? g_strdupv((char **)names->pdata) : NULL;
  return g_memdup2(&definition, sizeof definition);
}
