#include "engine/formats/xml/reports.h"

#include "engine/core/error.h"
#include "engine/formats/xml/includes.h"

#include <glib/gi18n.h>
#include <libxml/globals.h>

/* A stylesheet can write messages without end. The first or the last ones say why it stopped. */
#define MOST_PROSE 600

typedef struct {
  guint line;
  char *text;
} Report;

struct RwXmlReports {
  RwXmlIncludes includes;
  GArray *errors;
  GString *prose; /* what comes with no structure, in fragments */
};

static _Thread_local RwXmlReports *current;

static void report_clear(Report *report) {
  g_free(report->text);
}

static char *tidy(const char *text) {
  return g_strdelimit(g_strstrip(g_utf8_make_valid(text, -1)), "\n", ' ');
}

static void add_error(RwXmlReports *reports, const xmlError *error) {
  if (error->level < XML_ERR_ERROR || !error->message)
    return;
  const xmlNode *node = error->node;
  const guint line = node && node->type == XML_ELEMENT_NODE ? rw_xml_line(node) : (guint)MAX(error->line, 0);
  g_array_append_vals(reports->errors, &(Report){line, tidy(error->message)}, 1);
}

void rw_xml_report(void *unused, const char *format, ...) {
  if (!current)
    return;
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(current->prose, format, arguments);
  va_end(arguments);
  if (current->prose->len > MOST_PROSE)
    g_string_erase(current->prose, MOST_PROSE / 2, (gssize)(current->prose->len - MOST_PROSE));
}

RwXmlReports *rw_xml_reports_begin(const RwNeighbours *neighbours) {
  rw_xml_initialise();
  current = g_new(RwXmlReports, 1);
  *current = (RwXmlReports){{0}, g_array_new(FALSE, FALSE, sizeof(Report)), g_string_new(NULL)};
  g_array_set_clear_func(current->errors, (GDestroyNotify)report_clear);
  rw_xml_includes_begin(&current->includes, neighbours);
  xmlSetStructuredErrorFunc(current, (xmlStructuredErrorFunc)add_error);
  xmlSetGenericErrorFunc(NULL, rw_xml_report);
  return current;
}

void rw_xml_reports_end(RwXmlReports *reports) {
  xmlSetStructuredErrorFunc(NULL, NULL);
  xmlSetGenericErrorFunc(NULL, NULL);
  rw_xml_includes_end(&reports->includes);
  current = NULL;
  g_array_unref(reports->errors);
  g_string_free(reports->prose, TRUE);
  g_free(reports);
}

void rw_xml_reports_list(const RwXmlReports *reports, GPtrArray *findings) {
  for (guint i = 0; i < reports->errors->len; i++) {
    const Report *report = &g_array_index(reports->errors, Report, i);
    g_ptr_array_add(findings, g_strdup_printf(_("Line %u: %s"), report->line, report->text));
  }
}

/* libxslt gives the place only in words. */
static guint find_line(const char *prose) {
  const char *found = strstr(prose, " line ");
  return found ? (guint)g_ascii_strtoull(found + strlen(" line "), NULL, 10) : 0;
}

gboolean rw_xml_reports_have_errors(const RwXmlReports *reports) {
  return reports->errors->len > 0;
}

gboolean rw_xml_reports_check(const RwXmlReports *reports, gboolean succeeded, guint *line, GError **error) {
  const GError *refusal = reports->includes.refusal;
  if (succeeded && !refusal)
    return TRUE;
  const Report first = reports->errors->len > 0 ? g_array_index(reports->errors, Report, 0) : (Report){0};
  g_autofree char *prose = tidy(reports->prose->str);
  if (line)
    *line = MAX(first.line > 0 ? first.line : find_line(prose), 1);
  if (refusal)
    return rw_fail(error, RW_ERROR_INVALID, "%s", refusal->message);
  return rw_fail(error, RW_ERROR_INVALID, "%s%s%s", first.text ? first.text : "",
                 first.text && *prose ? ". " : "", first.text || *prose ? prose : _("No reason was given"));
}
