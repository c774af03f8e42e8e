#include "engine/core/charset.h"
#include "engine/core/error.h"
#include "engine/core/limits.h"
#include "engine/formats/xml/private.h"

#include <glib/gi18n.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>

RwSpan rw_xml_declared_charset(RwSpan text) {
  const char *end = rw_span_has_prefix(text, "<?xml") ? memchr(text.data, '>', text.size) : NULL;
  const char *at = end && rw_is_blank(text.data[strlen("<?xml")])
                       ? memmem(text.data, (gsize)(end - text.data), "encoding", strlen("encoding"))
                       : NULL;
  while (at && at < end && *at != '"' && *at != '\'')
    at++;
  const char *close = at && at < end ? memchr(at + 1, *at, (gsize)(end - at - 1)) : NULL;
  return close ? rw_span_between(at + 1, close) : (RwSpan){0};
}

/* A declaration that can be read as ASCII is not in UTF-16, whatever it says: .NET writes such strings. */
gboolean rw_xml_decode(RwDecoded *decoded, GBytes *bytes, RwEncoding encoding, GError **error) {
  const RwSpan declared = rw_xml_declared_charset(rw_span_of_bytes(bytes));
  g_autofree char *name = declared.data ? g_utf8_make_valid(declared.data, (gssize)declared.size) : NULL;
  *decoded = (RwDecoded){0};
  if (name && !encoding.forced && g_ascii_strncasecmp(name, "UTF-16", strlen("UTF-16")) != 0) {
    encoding.charset = rw_charset_resolve(name);
    if (!g_str_equal(encoding.charset, "UTF-8") && !rw_charset_is_usable(encoding.charset))
      return rw_fail(error, RW_ERROR_INVALID,
                     _("The XML declares the unknown character set “%s”. Force the input’s character set"),
                     name);
  }
  return rw_decoded_init(decoded, bytes, encoding, error);
}

typedef struct {
  RwSpan text;
  GError *error;
  guint line;
} Reading;

/* The first flaw is the cause; those after it are mostly its consequences. */
static void note(xmlParserCtxt *context, const char *flaw) {
  Reading *reading = context->_private;
  if (reading->error)
    return;
  reading->line = (guint)MAX(xmlSAX2GetLineNumber(context), 1);
  const gsize place = (gsize)MAX(xmlByteConsumed(context), 0);
  g_autofree char *sentence = g_strdelimit(g_strstrip(g_utf8_make_valid(flaw, -1)), "\n", ' ');
  rw_fail_at(&reading->error, reading->text, reading->text.data + MIN(place, reading->text.size), sentence);
}

/* Lesser errors, such as a namespace that is no URI, leave the values readable. */
static void note_report(xmlParserCtxt *context, const xmlError *report) {
  if (report->code == XML_ERR_RESERVED_XML_NAME && report->level == XML_ERR_FATAL)
    note(context, _("“<?xml …?>” must be at the very start of the file. Remove what stands before it"));
  else if (report->level == XML_ERR_FATAL || report->code == XML_ERR_NO_MEMORY ||
           report->code == XML_WAR_UNDECLARED_ENTITY ||
           (report->domain == XML_FROM_NAMESPACE && report->code >= XML_NS_ERR_XML_NAMESPACE))
    note(context, report->message);
}

static void refuse_entity(xmlParserCtxt *context, const xmlChar *name, int type, const xmlChar *public_id,
                          const xmlChar *system_id, xmlChar *content) {
  note(context, _("Entity declarations are not allowed. Write the text in place of the entity"));
  xmlStopParser(context);
}

static void start_element(void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                          int namespace_count, const xmlChar **namespaces, int attribute_count,
                          int default_count, const xmlChar **attributes) {
  xmlParserCtxt *context = data;
  if ((guint)context->nodeNr < RW_MAX_MESSAGE_DEPTH) {
    xmlSAX2StartElementNs(data, name, prefix, uri, namespace_count, namespaces, attribute_count,
                          default_count, attributes);
    return;
  }
  note(context, _("The message is nested too deeply"));
  xmlStopParser(context);
}

/* libxml2 goes by the first bytes, and would take anything else for a character set to convert from. */
static gboolean check_start(RwSpan text, GError **error) {
  const char *start = rw_skip_blanks(text.data, rw_span_end(text));
  return (start < rw_span_end(text) && *start == '<') ||
         rw_fail_at(error, text, start, _("XML starts with “<”"));
}

xmlDoc *rw_xml_parse_text(RwSpan text, guint *line, GError **error) {
  if (!check_start(text, error))
    return NULL;
  rw_xml_initialise();
  Reading reading = {text, NULL, 1};
  xmlParserCtxt *context = xmlNewParserCtxt();
  context->_private = &reading;
  context->sax->serror = (xmlStructuredErrorFunc)note_report;
  context->sax->entityDecl = (entityDeclSAXFunc)refuse_entity;
  context->sax->startElementNs = start_element;
  context->vctxt.error = NULL;
  g_autoptr(xmlDoc) document = xmlCtxtReadMemory(context, text.data, (int)text.size, NULL, NULL,
                                                 XML_PARSE_NONET | XML_PARSE_BIG_LINES | XML_PARSE_HUGE |
                                                     XML_PARSE_IGNORE_ENC | XML_PARSE_NOCDATA);
  if (!document)
    note(context, _("This is not XML"));
  xmlFreeParserCtxt(context);
  if (!reading.error)
    return g_steal_pointer(&document);
  if (line)
    *line = reading.line;
  g_propagate_error(error, reading.error);
  return NULL;
}

xmlDoc *rw_xml_parse_bytes(GBytes *bytes, RwEncoding encoding, guint *line, GError **error) {
  RwDecoded decoded;
  if (line)
    *line = 1;
  xmlDoc *document =
      rw_xml_decode(&decoded, bytes, encoding, error) ? rw_xml_parse_text(decoded.text, line, error) : NULL;
  rw_decoded_clear(&decoded);
  return document;
}
