#include "engine/formats/xml/includes.h"

#include "engine/core/error.h"
#include "engine/formats/xml/private.h"

#include <glib/gi18n.h>
#include <libxml/parserInternals.h>

static _Thread_local RwXmlIncludes *current;

/* As UTF-8 that says so. Reading it as a message first is what refuses entities. */
static GBytes *fetch(const RwNeighbours *neighbours, const char *address, GError **error) {
  g_autofree char *name = g_uri_unescape_string(address, NULL);
  const gboolean is_relative = name && !strchr(name, ':') && !g_path_is_absolute(name);
  g_autoptr(GBytes) bytes = is_relative && neighbours ? neighbours->read(neighbours, name) : NULL;
  if (!bytes) {
    rw_fail(error, RW_ERROR_INVALID,
            _("“%s” cannot be read. Only a file in the project can be included, by its relative name"),
            address);
    return NULL;
  }
  g_autoptr(RwMessage) message = rw_message_new(&rw_xml_format, bytes, (RwEncoding){0});
  GBytes *text = rw_message_write(message, "UTF-8", error);
  if (!text)
    g_prefix_error(error, "%s: ", name);
  return text;
}

static xmlParserInput *load(const char *address, const char *public_id, xmlParserCtxt *context) {
  g_autoptr(GBytes) bytes =
      current && address && !current->refusal ? fetch(current->neighbours, address, &current->refusal) : NULL;
  if (!bytes)
    return NULL;
  const RwSpan text = rw_span_of_bytes(bytes);
  xmlParserInput *input = xmlNewIOInputStream(
      context, xmlParserInputBufferCreateMem(text.data, (int)text.size, XML_CHAR_ENCODING_NONE),
      XML_CHAR_ENCODING_NONE);
  input->filename = (char *)xmlStrdup((const xmlChar *)address);
  return input;
}

void rw_xml_includes_begin(RwXmlIncludes *includes, const RwNeighbours *neighbours) {
  static gsize installed;
  if (g_once_init_enter(&installed)) {
    xmlSetExternalEntityLoader(load);
    g_once_init_leave(&installed, 1);
  }
  *includes = (RwXmlIncludes){neighbours, NULL};
  current = includes;
}

void rw_xml_includes_end(RwXmlIncludes *includes) {
  current = NULL;
  g_clear_error(&includes->refusal);
}

xmlDoc *rw_xml_load_file(GBytes *bytes, const char *name, guint *line, GError **error) {
  xmlDoc *document = rw_xml_parse_bytes(bytes, (RwEncoding){0}, line, error);
  g_autofree char *address = g_uri_escape_string(name, "/", FALSE);
  if (document)
    document->URL = xmlStrdup((const xmlChar *)address);
  return document;
}

xmlDoc *rw_xml_load_message(const RwMessage *message, GError **error) {
  return rw_xml_parse_bytes(rw_message_get_bytes(message), rw_message_get_encoding(message), NULL, error);
}
