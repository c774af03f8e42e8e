#pragma once

#include "engine/core/neighbours.h"
#include "engine/core/xml.h"

/* Gathers what libxml2 and libxslt report on this thread, which would otherwise go to standard error. */
typedef struct RwXmlReports RwXmlReports;

/* They do not nest. Until the end, @neighbours, which may be NULL, are all that this thread can include. */
RwXmlReports *rw_xml_reports_begin(const RwNeighbours *neighbours);
void rw_xml_reports_end(RwXmlReports *reports);

/* A handler of libxml2's generic kind, for libxslt. It adds to this thread's reports. */
void rw_xml_report(void *unused, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds each error as a newly allocated sentence that starts with its line. */
void rw_xml_reports_list(const RwXmlReports *reports, GPtrArray *findings);

gboolean rw_xml_reports_have_errors(const RwXmlReports *reports);

/* Fails, with the first cause, unless the work @succeeded and was refused no file. @line, which may be NULL,
 * gets the cause's line, or 1 if it has none. */
gboolean rw_xml_reports_check(const RwXmlReports *reports, gboolean succeeded, guint *line, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwXmlReports, rw_xml_reports_end)
