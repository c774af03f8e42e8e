/* Hands an expression to libxml2. Each run compiles it afresh, as libxml2 writes to a compiled one. */

#include "engine/core/error.h"
#include "engine/core/limits.h"
#include "engine/formats/xml/private.h"
#include "engine/formats/xml/reports.h"

#include <glib/gi18n.h>
#include <libxml/xpathInternals.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlXPathContext, xmlXPathFreeContext)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlXPathObject, xmlXPathFreeObject)

static void test_name(xmlXPathParserContext *parser, int argument_count) {
  xmlChar *name = xmlXPathPopString(parser);
  valuePush(parser, xmlXPathNewBoolean(name && rw_xml_answers_to(parser->context->node, (const char *)name)));
  xmlFree(name);
}

static RwXmlTarget target_of_text(xmlChar *text) {
  const RwXmlTarget target = {.value = g_strdup((const char *)text)};
  xmlFree(text);
  return target;
}

static RwXmlTarget target_of_node(const RwXmlIndex *index, xmlNode *node) {
  if (node->type == XML_ATTRIBUTE_NODE)
    return rw_xml_find_attribute(index, node);
  if (node->type == XML_NAMESPACE_DECL)
    return target_of_text(xmlXPathCastNodeToString(node));
  return (RwXmlTarget){.node = node};
}

/* libxml2 writes a whole number past 2³¹ with an exponent, which XPath forbids. */
static RwXmlTarget target_of_scalar(xmlXPathObject *result) {
  const double number = result->floatval;
  if (result->type == XPATH_NUMBER && ABS(number) < 1e18 && number == (double)(gint64)number)
    return (RwXmlTarget){.value = g_strdup_printf("%" G_GINT64_FORMAT, (gint64)number)};
  return target_of_text(xmlXPathCastToString(result));
}

static void add_targets(const RwXmlIndex *index, xmlXPathObject *result, GArray *targets) {
  const gboolean is_set = result->type == XPATH_NODESET;
  for (int i = 0; i < (is_set ? xmlXPathNodeSetGetLength(result->nodesetval) : 1); i++) {
    const RwXmlTarget target =
        is_set ? target_of_node(index, result->nodesetval->nodeTab[i]) : target_of_scalar(result);
    g_array_append_val(targets, target);
  }
}

gboolean rw_xml_evaluate(const RwXmlIndex *index, xmlNode *context, const char *expression, GArray *targets,
                         GError **error) {
  g_autoptr(RwXmlReports) reports = rw_xml_reports_begin(NULL);
  g_autoptr(xmlDoc) blank = index ? NULL : rw_xml_new("blank");
  xmlDoc *document = index ? index->document : blank;
  g_autoptr(xmlXPathContext) xpath = xmlXPathNewContext(document);
  xpath->node = index ? context : (xmlNode *)document;
  xpath->opLimit = RW_MAX_XPATH_STEPS;
  xmlXPathRegisterFunc(xpath, (const xmlChar *)RW_XML_NAME_TEST, test_name);
  g_autoptr(xmlXPathObject) result = xmlXPathEval((const xmlChar *)expression, xpath);
  if (!result)
    return rw_xml_reports_check(reports, FALSE, NULL, error);
  if (index)
    add_targets(index, result, targets);
  return TRUE;
}
