#include "engine/filters/job.h"
#include "engine/formats/xml/stylesheet.h"

#include <glib/gi18n.h>

static RwMessage *change(const RwJob *job, GError **error) {
  g_autoptr(GBytes) bytes = rw_stylesheet_transform(job->state, job->message, error);
  return rw_job_with_bytes(job, rw_job_get_format(job, NULL), bytes,
                           (RwEncoding){rw_stylesheet_get_charset(job->state), FALSE}, error);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  const char *path = rw_settings_get_text(settings, "stylesheet");
  const RwProjectNeighbours neighbours = rw_project_get_neighbours(rw_settings_get_project(settings), path);
  g_autofree char *name = g_path_get_basename(path);
  guint line = 1;
  RwStylesheet *stylesheet =
      rw_stylesheet_new(rw_settings_get_source(settings, "stylesheet"), name, &neighbours.base, &line, error);
  rw_error_set_line(error, line);
  return stylesheet ? rw_filter_new_changing(settings, change, stylesheet, (GDestroyNotify)rw_stylesheet_free)
                    : NULL;
}

static const RwSetting settings[] = {
    {.key = "stylesheet",
     .type = RW_SETTING_FILE,
     .title = N_("Stylesheet"),
     .help = N_("An .xsl file beside the route"),
     .required = TRUE,
     .suffix = ".xsl",
     .starter = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                "<xsl:stylesheet version=\"1.0\" xmlns:xsl=\"http://www.w3.org/1999/XSL/Transform\">\n"
                "  <xsl:template match=\"@*|node()\">\n"
                "    <xsl:copy><xsl:apply-templates select=\"@*|node()\"/></xsl:copy>\n"
                "  </xsl:template>\n"
                "</xsl:stylesheet>\n"},
    {.key = "format",
     .type = RW_SETTING_FORMAT,
     .title = N_("Format"),
     .help = N_("Of what the stylesheet writes"),
     .default_value = "xml"},
    {0},
};

const RwDescriptor rw_xslt_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "xslt",
    .title = N_("XSLT"),
    .help = N_("Transforms an XML message with an XSLT 1.0 stylesheet. Properties are its parameters."),
    .icon = "rw-xslt-symbolic",
    .detail = "$(stylesheet)",
    .settings = settings,
    .costly = TRUE,
    .rewrites = TRUE,
    .new_filter = filter_new,
};
