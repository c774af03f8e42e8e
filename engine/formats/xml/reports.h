#pragma once

#include "engine/core/xml.h"

/* Gathers what libxml2 and libxslt report on this thread, which would otherwise go to standard error. */
typedef struct RwXmlReports RwXmlReports;

/* They do not nest. */
RwXmlReports *rw_xml_reports_begin(void);
void rw_xml_reports_end(RwXmlReports *reports);

/* A handler of libxml2's generic kind, for libxslt. It adds to this thread's reports. */
void rw_xml_report(void *unused, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds each error as a newly allocated sentence that starts with its line. */
void rw_xml_reports_list(const RwXmlReports *reports, GPtrArray *findings);

/* Fails with the first error. @line, which may be NULL, gets its line, or 1 if it has none. */
gboolean rw_xml_reports_fail(const RwXmlReports *reports, guint *line, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwXmlReports, rw_xml_reports_end)
