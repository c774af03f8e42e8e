#include "engine/core/error.h"
#include "engine/core/limits.h"
#include "engine/formats/xml/private.h"

#include <glib/gi18n.h>

static gboolean is_attribute(const RwPart *part) {
  return part->name[0] == '@';
}

static gboolean is_filler(const RwPart *part) {
  return part->shape < RW_SHAPE_RECORD && !part->value;
}

static gboolean check_name(const char *name, GError **error) {
  return xmlValidateQName((const xmlChar *)name, 0) == 0 ||
         rw_fail(error, RW_ERROR_INVALID, _("“%s” is not a name that XML allows"), name);
}

static gboolean write_value(const RwPart *part, const char *owner, char quote, GString *out, GError **error) {
  if (!part->value || rw_xml_escape(part->value, quote, "UTF-8", out, error))
    return TRUE;
  g_prefix_error(error, "%s: ", owner);
  return FALSE;
}

static gboolean write_attributes(const RwPart *element, GString *out, GError **error) {
  for (guint i = 0; i < element->children->len; i++) {
    const RwPart *part = rw_part_child(element, i);
    if (!is_attribute(part) || is_filler(part))
      continue;
    if (part->children->len > 0)
      return rw_fail(error, RW_ERROR_INVALID, _("The attribute %s cannot have parts"), part->name);
    g_string_append_printf(out, " %s=\"", part->name + 1);
    if (!check_name(part->name + 1, error) || !write_value(part, part->name, '"', out, error))
      return FALSE;
    g_string_append_c(out, '"');
  }
  return TRUE;
}

static void new_line(guint depth, GString *out) {
  g_string_append_c(out, '\n');
  for (guint i = 0; i < depth; i++)
    g_string_append(out, "  ");
}

static gboolean has_text(const RwPart *element) {
  return (element->value && *element->value) || rw_part_find(element, RW_XML_TEXT, 0) ||
         rw_part_find(element, "@xml:space", 0);
}

static gboolean write_element(const RwPart *element, guint depth, gboolean indents, GString *out,
                              GError **error);

/* Among text, white space would be more text. */
static gboolean write_content(const RwPart *element, guint depth, gboolean indents, GString *out,
                              GError **error) {
  const gsize start = out->len;
  indents = indents && !has_text(element);
  if (!write_value(element, element->name, 0, out, error))
    return FALSE;
  for (guint i = 0; i < element->children->len; i++) {
    const RwPart *part = rw_part_child(element, i);
    if (is_attribute(part) || is_filler(part))
      continue;
    if (indents)
      new_line(depth + 1, out);
    if (!(g_str_equal(part->name, RW_XML_TEXT) ? write_value(part, element->name, 0, out, error)
                                               : write_element(part, depth + 1, indents, out, error)))
      return FALSE;
  }
  if (indents && out->len > start)
    new_line(depth, out);
  return TRUE;
}

static gboolean write_element(const RwPart *element, guint depth, gboolean indents, GString *out,
                              GError **error) {
  if (depth >= RW_MAX_MESSAGE_DEPTH)
    return rw_fail(error, RW_ERROR_INVALID, _("The message is nested too deeply"));
  g_string_append(g_string_append_c(out, '<'), element->name);
  if (!check_name(element->name, error) || !write_attributes(element, out, error))
    return FALSE;
  const gsize start = g_string_append_c(out, '>')->len;
  if (!write_content(element, depth, indents, out, error))
    return FALSE;
  if (out->len == start)
    g_string_insert_c(out, (gssize)start - 1, '/');
  else
    g_string_append_printf(out, "</%s>", element->name);
  return TRUE;
}

GBytes *rw_xml_assemble(const RwFormat *format, const RwPart *root, GError **error) {
  if (root->children->len != 1) {
    rw_fail(error, RW_ERROR_INVALID, _("XML has one outermost element, and this would have %u"),
            root->children->len);
    return NULL;
  }
  g_autoptr(GString) out = g_string_new(RW_XML_DECLARATION);
  if (!write_element(rw_part_child(root, 0), 0, TRUE, out, error))
    return NULL;
  g_string_append_c(out, '\n');

  /* The parser knows best whether each prefix is declared and each attribute is there once. */
  g_autoptr(xmlDoc) document = rw_xml_parse_text((RwSpan){out->str, out->len}, NULL, error);
  if (document)
    return g_string_free_to_bytes(g_steal_pointer(&out));
  g_prefix_error(error, "%s", _("The XML would not be well-formed. "));
  return NULL;
}
