#include "engine/formats/xml/schema.h"

#include "engine/formats/xml/includes.h"
#include "engine/formats/xml/reports.h"

#include <libxml/xmlschemas.h>
#include <libxml/xmlschemastypes.h>

struct RwXmlSchema {
  xmlDoc *document;
  xmlSchema *compiled;
};

void rw_xml_schema_free(RwXmlSchema *schema) {
  g_clear_pointer(&schema->compiled, xmlSchemaFree);
  g_clear_pointer(&schema->document, xmlFreeDoc);
  g_free(schema);
}

static xmlSchema *compile(xmlDoc *document) {
  static gsize has_types;
  if (g_once_init_enter(&has_types)) {
    xmlSchemaInitTypes();
    g_once_init_leave(&has_types, 1);
  }
  xmlSchemaParserCtxt *context = xmlSchemaNewDocParserCtxt(document);
  xmlSchema *compiled = xmlSchemaParse(context);
  xmlSchemaFreeParserCtxt(context);
  return compiled;
}

RwXmlSchema *rw_xml_schema_new(GBytes *bytes, const char *name, const RwNeighbours *neighbours, guint *line,
                               GError **error) {
  g_autoptr(RwXmlSchema) schema = g_new0(RwXmlSchema, 1);
  schema->document = rw_xml_load_file(bytes, name, line, error);
  if (!schema->document)
    return NULL;

  g_autoptr(RwXmlReports) reports = rw_xml_reports_begin(neighbours);
  schema->compiled = compile(schema->document);
  return rw_xml_reports_check(reports, schema->compiled != NULL, line, error) ? g_steal_pointer(&schema)
                                                                              : NULL;
}

/* Validation notes the IDs in the document, so it cannot use the one that the message shares. */
gboolean rw_xml_schema_validate(const RwXmlSchema *schema, const RwMessage *message, GPtrArray *findings,
                                GError **error) {
  g_autoptr(xmlDoc) document = rw_xml_load_message(message, error);
  if (!document)
    return FALSE;
  g_autoptr(RwXmlReports) reports = rw_xml_reports_begin(NULL);
  xmlSchemaValidCtxt *context = xmlSchemaNewValidCtxt(schema->compiled);
  const gboolean is_valid = xmlSchemaValidateDoc(context, document) == 0;
  xmlSchemaFreeValidCtxt(context);
  const guint held = findings->len;
  rw_xml_reports_list(reports, findings);
  return rw_xml_reports_check(reports, is_valid || findings->len > held, NULL, error);
}
