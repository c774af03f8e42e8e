#include "engine/formats/xml/stylesheet.h"

#include "engine/core/charset.h"
#include "engine/core/limits.h"
#include "engine/formats/xml/includes.h"
#include "engine/formats/xml/reports.h"

#include <libexslt/exslt.h>
#include <libxslt/imports.h>
#include <libxslt/security.h>
#include <libxslt/transform.h>
#include <libxslt/variables.h>
#include <libxslt/xsltutils.h>

struct RwStylesheet {
  xsltStylesheet *compiled;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xsltTransformContext, xsltFreeTransformContext)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(xsltSecurityPrefs, xsltFreeSecurityPrefs)

static void initialise(void) {
  static gsize done;
  if (!g_once_init_enter(&done))
    return;
  xsltInit();
  xsltSetGenericErrorFunc(NULL, rw_xml_report);
  exsltCommonRegister();
  exsltDateRegister();
  exsltFuncRegister();
  exsltMathRegister();
  exsltSetsRegister();
  exsltStrRegister();
  g_once_init_leave(&done, 1);
}

void rw_stylesheet_free(RwStylesheet *stylesheet) {
  g_clear_pointer(&stylesheet->compiled, xsltFreeStylesheet);
  g_free(stylesheet);
}

RwStylesheet *rw_stylesheet_new(GBytes *bytes, const char *name, const RwNeighbours *neighbours, guint *line,
                                GError **error) {
  xmlDoc *document = rw_xml_load_file(bytes, name, line, error);
  if (!document)
    return NULL;
  initialise();
  g_autoptr(RwXmlReports) reports = rw_xml_reports_begin(neighbours);
  g_autoptr(RwStylesheet) stylesheet = g_new(RwStylesheet, 1);
  stylesheet->compiled = xsltParseStylesheetDoc(document);
  if (!stylesheet->compiled)
    xmlFreeDoc(document);
  const gboolean compiled = stylesheet->compiled && stylesheet->compiled->errors == 0;
  return rw_xml_reports_check(reports, compiled, line, error) ? g_steal_pointer(&stylesheet) : NULL;
}

const char *rw_stylesheet_get_charset(const RwStylesheet *stylesheet) {
  for (xsltStylesheet *sheet = stylesheet->compiled; sheet; sheet = xsltNextImport(sheet))
    if (sheet->encoding)
      return g_intern_string(rw_charset_resolve((const char *)sheet->encoding));
  return NULL;
}

static void confine(xsltTransformContext *context, xsltSecurityPrefs *security) {
  for (xsltSecurityOption option = XSLT_SECPREF_READ_FILE; option <= XSLT_SECPREF_WRITE_NETWORK; option++)
    xsltSetSecurityPrefs(security, option, xsltSecurityForbid);
  xsltSetCtxtSecurityPrefs(security, context);
  context->opLimit = RW_MAX_XSLT_STEPS;
  context->xpathCtxt->opLimit = RW_MAX_XPATH_STEPS;
}

static void pass_properties(xsltTransformContext *context, const RwMessage *message) {
  g_autoptr(GList) names = rw_message_list_properties(message);
  for (const GList *name = names; name; name = name->next)
    if (xmlValidateNCName(name->data, 0) == 0)
      xsltQuoteOneUserParam(context, name->data,
                            (const xmlChar *)rw_message_get_property(message, name->data));
}

static GBytes *write_result(xmlDoc *result, xsltStylesheet *compiled) {
  xmlChar *text = NULL;
  int size = 0;
  if (xsltSaveResultToString(&text, &size, result, compiled) < 0)
    return NULL;
  return g_bytes_new_with_free_func(text, (gsize)size, xmlFree, text);
}

/* libxslt writes to its input, so it cannot use the document that the message shares. */
GBytes *rw_stylesheet_transform(const RwStylesheet *stylesheet, const RwMessage *message, GError **error) {
  g_autoptr(xmlDoc) input = rw_xml_load_message(message, error);
  if (!input)
    return NULL;
  g_autoptr(RwXmlReports) reports = rw_xml_reports_begin(NULL);
  g_autoptr(xsltSecurityPrefs) security = xsltNewSecurityPrefs();
  g_autoptr(xsltTransformContext) context = xsltNewTransformContext(stylesheet->compiled, input);
  confine(context, security);
  pass_properties(context, message);
  g_autoptr(xmlDoc) result = xsltApplyStylesheetUser(stylesheet->compiled, input, NULL, NULL, NULL, context);
  g_autoptr(GBytes) bytes =
      result && context->state == XSLT_STATE_OK ? write_result(result, stylesheet->compiled) : NULL;
  return rw_xml_reports_check(reports, bytes && !rw_xml_reports_have_errors(reports), NULL, error)
             ? g_steal_pointer(&bytes)
             : NULL;
}
