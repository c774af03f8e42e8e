#include "app/desktop/headless.h"

#include "engine/core/error.h"
#include "engine/model/disk.h"
#include "ui/diagram/picture.h"
#include "ui/document/session.h"

#include <glib/gi18n.h>

static void print_notice(RwDocument *document, const char *text) {
  g_print("%s\n", text);
}

static void print_cell(const char *text, int width) {
  g_print("%s%*s", text, MAX(width - (int)g_utf8_strlen(text, -1), 1), "");
}

static void print_line(const char *const cells[5]) {
  static const int widths[] = {26, 10, 8, 12};
  for (gsize i = 0; i < G_N_ELEMENTS(widths); i++)
    print_cell(cells[i], widths[i]);
  g_print("%s\n", cells[4]);
}

static void print_statistics(const RwRoute *route, const RwStatistics *statistics) {
  g_print("\n");
  print_line((const char *[]){route->name, _("Messages"), _("Failed"), _("Mean time"), _("99% take under")});
  for (guint i = 0; i < route->components->len; i++) {
    const RwComponent *component = route->components->pdata[i];
    const RwFigures *figures = rw_statistics_find(statistics, route->id, component->id);
    g_autofree char *name = g_strconcat("  ", component->name, NULL);
    g_autofree char *count = g_strdup_printf("%" G_GUINT64_FORMAT, figures->count);
    g_autofree char *errors = g_strdup_printf("%" G_GUINT64_FORMAT, figures->errors);
    g_autofree char *mean = rw_format_duration(rw_histogram_mean(&figures->time));
    g_autofree char *slow = rw_format_duration(rw_histogram_percentile(&figures->time, 0.99));
    print_line((const char *[]){name, count, errors, figures->time.count ? mean : "",
                                figures->time.count ? slow : ""});
  }
  g_autofree char *ledger = rw_ledger_to_string(&statistics->ledger);
  g_print("\n%s\n", ledger);
}

/* An output that is blocked will deliver nothing more, however long one waits. */
static gboolean is_done(RwSession *session) {
  const RwStatistics *statistics = rw_session_get_statistics(session);
  return rw_session_is_settled(session) &&
         (!statistics || statistics->ledger.waiting == rw_statistics_count_blocked(statistics));
}

gboolean rw_run_headless(const char *project_path, const char *picture, GError **error) {
  g_autoptr(RwProject) project = rw_project_load(project_path, error);
  if (!project)
    return FALSE;
  const GPtrArray *routes = rw_project_get_routes(project);
  const RwRoute *route = routes->len > 0 ? routes->pdata[0] : NULL;
  if (!route || !rw_route_find_first_input(route))
    return rw_fail(error, RW_ERROR_INVALID, _("The route has no input to send samples to"));

  g_autoptr(RwDocument) document = rw_document_new(project);
  g_autoptr(RwSession) session = rw_session_new(document);
  g_signal_connect(document, "notice", G_CALLBACK(print_notice), NULL);
  rw_session_send(session, route, rw_route_find_first_input(route), NULL);
  while (!is_done(session) || !rw_document_is_checked(document))
    g_main_context_iteration(NULL, TRUE);
  if (rw_session_get_failure(session))
    return rw_fail(error, RW_ERROR_INVALID, "%s", rw_session_get_failure(session));

  print_statistics(route, rw_session_get_statistics(session));
  if (!rw_picture_save_route(project, route->path, rw_document_get_variables(document),
                             rw_session_get_statistics(session), picture, error))
    return FALSE;
  g_print(_("The diagram, with these figures on it, is in %s\n"), picture);
  return TRUE;
}
