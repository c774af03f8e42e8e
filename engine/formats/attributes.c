#include "engine/formats/attributes.h"

#include "engine/core/error.h"

#include <glib/gi18n.h>

#define LARGEST_NUMBER 100000U

const char *rw_attributes_get(const RwAttributes *attributes, const char *name) {
  const char *value = rw_xml_get(attributes->node, name);
  return value || !attributes->fallback ? value : rw_xml_get(attributes->fallback, name);
}

gboolean rw_attributes_fail(const RwAttributes *attributes, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  *attributes->line = rw_xml_line(attributes->node);
  rw_fail(attributes->error, RW_ERROR_INVALID, "%s", text);
  return FALSE;
}

gboolean rw_attributes_check(const RwAttributes *attributes, const char *const *known) {
  for (const xmlAttr *attribute = attributes->node->properties; attribute; attribute = attribute->next) {
    if (attribute->ns || g_strv_contains(known, (const char *)attribute->name))
      continue;
    g_autofree char *list = g_strjoinv(", ", (char **)known);
    return rw_attributes_fail(attributes, _("<%s> has no attribute “%s”. It takes: %s"),
                              rw_xml_name(attributes->node), (const char *)attribute->name, list);
  }
  return TRUE;
}

gboolean rw_attributes_read_choice(const RwAttributes *attributes, const char *name,
                                   const char *const *choices, guint *value) {
  const char *text = rw_attributes_get(attributes, name);
  if (!text)
    return TRUE;
  for (guint i = 0; choices[i]; i++) {
    if (g_str_equal(choices[i], text)) {
      *value = i;
      return TRUE;
    }
  }
  g_autofree char *list = g_strjoinv(", ", (char **)choices);
  return rw_attributes_fail(attributes, _("%s=\"%s\" must be one of: %s"), name, text, list);
}

gboolean rw_attributes_read_flag(const RwAttributes *attributes, const char *name, gboolean *value) {
  guint choice = (guint)*value;
  const gboolean valid =
      rw_attributes_read_choice(attributes, name, (const char *const[]){"false", "true", NULL}, &choice);
  *value = choice != 0;
  return valid;
}

gboolean rw_attributes_read_number(const RwAttributes *attributes, const char *name, guint least,
                                   guint *value) {
  const char *text = rw_attributes_get(attributes, name);
  guint64 number = *value;
  if (text && !g_ascii_string_to_unsigned(text, 10, least, LARGEST_NUMBER, &number, NULL))
    return rw_attributes_fail(attributes, _("%s=\"%s\" must be a number from %u to %u"), name, text, least,
                              LARGEST_NUMBER);
  *value = (guint)number;
  return TRUE;
}

gboolean rw_attributes_read_character(const RwAttributes *attributes, const char *name, char *value) {
  const char *text = rw_attributes_get(attributes, name);
  if (!text)
    return TRUE;
  if (g_str_equal(text, "tab"))
    text = "\t";
  if (strlen(text) != 1 || strchr("\"\r\n", *text))
    return rw_attributes_fail(
        attributes, _("%s=\"%s\" must be “tab”, or one ASCII character that is no quote"), name, text);
  *value = *text;
  return TRUE;
}
