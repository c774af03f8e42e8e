#include "tests/support/site.h"

#include <sys/socket.h>

static void site_free(RwSite *site) {
  g_clear_pointer(&site->engine, rw_process_stop);
  close(site->lab);
  g_free(site);
}

void rw_site_write_route(const char *body) {
  unlink(rw_test_path("project/main.route.xml"));
  rw_test_write("project/main.route.xml", rw_test_format("<route>%s</route>", body));
}

RwSite *rw_site_new(const char *body) {
  RwSite *site = g_new(RwSite, 1);
  *site = (RwSite){.project = body ? rw_test_path("project") : rw_test_source_path("data/examples/relay"),
                   .store = rw_test_path("store"),
                   .log = rw_test_path("log")};
  site->lab = rw_wire_reserve(&site->lab_port);
  site->port = rw_wire_free_port();
  if (body) {
    rw_test_write("project/project.xml",
                  rw_test_format("<project version='1'><variable name='ListenPort' value='%u'/>"
                                 "<variable name='LabPort' value='%u'/></project>",
                                 site->port, site->lab_port));
    rw_site_write_route(body);
  }
  g_test_queue_destroy((GDestroyNotify)site_free, site);
  return site;
}

RwSite *rw_site_start(RwSite *site) {
  g_assert_null(site->engine);
  site->engine = rw_process_start_engine(
      site->log, site->file_size_limit,
      (const char *const[]){site->project, "--store", site->store, "--set",
                            rw_test_format("ListenPort=%u", site->port), "--set",
                            rw_test_format("LabPort=%u", site->lab_port), site->option, NULL});
  return site;
}

void rw_site_stop(RwSite *site) {
  rw_process_stop(g_steal_pointer(&site->engine));
}

void rw_site_kill(RwSite *site) {
  rw_process_kill(g_steal_pointer(&site->engine));
}

RwWire *rw_site_connect(const RwSite *site) {
  return rw_wire_connect(site->port);
}

const char *rw_site_submit(const RwSite *site, const char *message) {
  g_autoptr(RwWire) sender = rw_site_connect(site);
  g_assert_true(rw_wire_send(sender, message));
  return rw_site_expect_answer(sender, rw_test_keep(rw_wire_field(message, "MSH", 10)));
}

const char *rw_site_message(guint number, gsize padding) {
  g_autofree char *note = g_strnfill(padding, 'x');
  return rw_test_format(H("M%u") "\rNTE|1||%s\r", number, note);
}

void rw_site_open_lab(const RwSite *site) {
  g_assert_no_errno(listen(site->lab, SOMAXCONN));
}

RwWire *rw_site_accept(const RwSite *site) {
  rw_site_open_lab(site);
  RwWire *lab = rw_wire_accept(site->lab);
  g_assert_nonnull(lab);
  return lab;
}

const char *rw_site_receive(RwWire *wire) {
  char *frame = rw_wire_receive(wire);
  g_assert_nonnull(frame);
  return rw_test_keep(frame);
}

const char *rw_site_expect(RwWire *lab, const char *id, const char *code) {
  const char *message = rw_site_receive(lab);
  g_assert_cmpstr(rw_test_keep(rw_wire_field(message, "MSH", 10)), ==, id);
  if (code)
    g_assert_true(rw_wire_acknowledge(lab, message, code, ""));
  return message;
}

void rw_site_expect_run(RwWire *lab, guint first, guint last) {
  for (guint number = first; number <= last; number++)
    rw_site_expect(lab, rw_test_format("M%u", number), "AA");
}

const char *rw_site_expect_answer(RwWire *sender, const char *id) {
  const char *answer = rw_site_receive(sender);
  g_assert_cmpstr(rw_test_keep(rw_wire_field(answer, "MSA", 2)), ==, id);
  return rw_test_keep(rw_wire_field(answer, "MSA", 1));
}

const char *rw_site_list_errors(const RwSite *site) {
  g_auto(RwResult) result = RW_CLI("queue", "list", "--json", "--store", site->store);
  g_assert_cmpstr(result.err, ==, "");
  g_assert_cmpint(result.status, ==, 0);
  return rw_test_keep(g_steal_pointer(&result.out));
}

const char *rw_site_finish(RwSite *site) {
  rw_site_stop(site);
  const char *line = g_strrstr(rw_test_read(site->log), "Stopped. ");
  g_assert_nonnull(line);
  line += strlen("Stopped. ");
  return rw_test_keep(g_strndup(line, strcspn(line, "\n")));
}
