#include "engine/store/history.h"
#include "tests/support/rig.h"
#include "tests/support/site.h"

#include <glib/gstdio.h>

#define assert_refused(part, ...) check_refusal(RW_CLI("run", __VA_ARGS__), part)

static void check_refusal(RwResult result, const char *part) {
  rw_assert_contains(result.err, part);
  g_assert_cmpstr(result.out, ==, "");
  g_assert_cmpint(result.status, ==, 2);
  rw_result_clear(&result);
}

static void test_bad_arguments(void) {
  const char *project = rw_site_new(PASS_THROUGH)->project;
  assert_refused("Usage", "--store", "unused");
  assert_refused("--help", project, "--nonsense");
  assert_refused("missing", rw_test_path("missing"));
  assert_refused("VAR=VALUE", project, "--set", "ListenPort");
  assert_refused("Unknown", project, "--set", "Unknown=1");
  assert_refused("nowhere", project, "--env", "nowhere");
  assert_refused("--store-cap", project, "--store-cap", "0");
  assert_refused("--store", project, "--store", "");
  assert_refused("Cannot open the store", project, "--store", rw_test_write("file", ""));

  g_auto(RwResult) help = RW_CLI("run", "--help");
  g_assert_cmpint(help.status, ==, 0);
  rw_assert_contains(help.out, "--store");
}

static void test_project_with_errors(void) {
  RwSite *site = rw_site_new(PASS_THROUGH);
  assert_refused("main.route.xml:1: error:", site->project, "--store", site->store, "--set", "LabPort=none");
  g_assert_false(g_file_test(site->store, G_FILE_TEST_EXISTS));
}

static void test_port_in_use(void) {
  RwSite *site = rw_site_start(rw_site_new(PASS_THROUGH));
  assert_refused(rw_test_format(":%u: Address already in use", site->port), site->project, "--store",
                 rw_test_path("other"));
}

static void test_second_engine_on_a_store(void) {
  RwSite *site = rw_site_start(rw_site_new(PASS_THROUGH));
  assert_refused("Another engine", site->project, "--store", site->store, "--set",
                 rw_test_format("ListenPort=%u", rw_wire_free_port()));
  g_assert_cmpstr(rw_site_submit(site, H("M1")), ==, "AA");
}

static void test_interrupt_stops_cleanly(void) {
  RwSite *site = rw_site_new(PASS_THROUGH);
  rw_site_submit(rw_site_start(site), H("M1"));
  g_autoptr(GSubprocess) engine = g_steal_pointer(&site->engine);
  g_subprocess_send_signal(engine, SIGINT);
  g_assert_true(g_subprocess_wait_check(engine, NULL, NULL));
  rw_assert_contains(rw_test_read(site->log), "Stopped. 1 received: 0 delivered, 0 discarded, 1 waiting");
}

static void test_stop_abandons_a_silent_receiver(void) {
  RwSite *site = rw_site_new(SERVER("") TO_LAB("timeout='1h'"));
  rw_site_open_lab(site);
  rw_site_submit(rw_site_start(site), H("M1"));
  g_autoptr(RwWire) lab = rw_site_accept(site);
  rw_site_expect(lab, "M1", NULL);
  rw_assert_contains(rw_site_finish(site), "1 waiting, 0 in the Error Queue");
}

static void test_environment_has_its_own_store(void) {
  RwSite *site = rw_site_new(PASS_THROUGH);
  const guint16 usual_port = site->port;
  site->port = rw_wire_free_port();
  rw_test_write(
      "project/project.xml",
      rw_test_format(
          "<project version='1'><variable name='ListenPort' value='%u'/><variable name='LabPort' value='%u'/>"
          "<environment name='live'><variable name='ListenPort' value='%u'/></environment></project>",
          usual_port, site->lab_port, site->port));
  const char *const live[] = {site->project, "--env", "live", NULL};
  site->engine = rw_process_start_engine(site->log, 0, live);
  rw_site_submit(site, H("M1"));
  rw_site_stop(site);
  rw_assert_contains(rw_test_read(site->log), g_get_user_state_dir());

  site->engine = rw_process_start_engine(site->log, 0, (const char *const[]){site->project, NULL});
  rw_assert_contains(rw_site_finish(site), " 0 waiting");
  site->engine = rw_process_start_engine(site->log, 0, live);
  rw_assert_contains(rw_site_finish(site), " 1 waiting");
  g_assert_cmpstrv(rw_test_list_files(site->project),
                   ((const char *const[]){"main.route.xml", "project.xml", NULL}));
}

static void assert_private(const char *path) {
  GStatBuf status;
  g_assert_no_errno(g_stat(path, &status));
  g_assert_cmphex(status.st_mode & 077, ==, 0);
}

static void test_store_is_private(void) {
  RwSite *site = rw_site_new(PASS_THROUGH);
  const mode_t mask = umask(0);
  rw_site_submit(rw_site_start(site), H("M1"));
  umask(mask);
  assert_private(site->store);
  const char *const *names = rw_test_list_files(site->store);
  g_assert_true(g_strv_contains(names, "store.sqlite-wal"));
  for (; *names; names++)
    assert_private(rw_test_format("%s/%s", site->store, *names));
}

static void test_log_holds_no_content(void) {
  rw_test_write("project/f.js", "const id = input[0].getField('MSH-10'); log(id);"
                                "if (id === 'Secret1') throw new Error(id); output.append(input[0]);");
  RwSite *site = rw_site_new(SERVER(
      "") "<filter id='f' type='javascript' script='f.js'/><output id='lab' type='mllp-client' port='$(LabPort)'/>"
          "<connector from='in' to='f'/><connector from='f' to='lab'/>");
  rw_site_open_lab(site);
  rw_site_submit(rw_site_start(site), "Secret");
  rw_site_submit(site, H("Secret1"));
  rw_site_submit(site, H("Secret2"));
  g_autoptr(RwWire) lab = rw_site_accept(site);
  rw_wire_acknowledge(lab, rw_site_expect(lab, "Secret2", NULL), "AR", "|Secret is unknown");
  rw_wire_acknowledge(lab, rw_site_expect(lab, "Secret2", NULL), "AE", "|Secret is unknown");
  RwWire *cut = rw_site_connect(site);
  rw_wire_write_pieces(cut, (const char *const[]){"\v" H("Secret3"), NULL});
  rw_wire_close(cut);
  rw_wait_until(strstr(rw_test_read(site->log), "ended within"));

  rw_assert_contains(rw_site_finish(site), "3 in the Error Queue");
  rw_assert_contains(rw_test_read(site->log), "refused the message");
  g_assert_null(strstr(rw_test_read(site->log), "Secret"));
}

static void test_shared_points(void) {
  RwSite *site = rw_site_new(FROM_POINT("in", "pas") TO_POINT("out", "lab") LINK("in", "out"));
  rw_rig_write_point("pas", SERVER(""));
  rw_rig_write_point("lab", OUT("client"));
  rw_rig_write_script("rename",
                      "output.append(input[0]).setField('MSH-10', input[0].getField('MSH-10') + 'b');");
  rw_rig_write_route("other", "",
                     FROM_POINT("in", "pas") SCRIPT("rename") TO_POINT("out", "lab") SINK("refused")
                         LINK("in", "rename") LINK("rename", "out") ON_ERROR("out", "refused"));
  g_assert_cmpstr(rw_site_submit(rw_site_start(site), H("M1")), ==, "AA");
  g_assert_cmpstr(rw_site_submit(site, H("M2")), ==, "AA");
  rw_site_kill(site);

  rw_site_open_lab(site);
  g_autoptr(RwWire) lab = rw_site_accept(rw_site_start(site));
  rw_site_expect(lab, "M1", "AA");
  rw_site_expect(lab, "M1b", "AE");
  rw_site_expect(lab, "M2", "AE");
  rw_site_expect(lab, "M2b", "AA");
  g_assert_cmpstr(rw_site_finish(site), ==,
                  "0 received, 4 from before: 2 delivered, 1 discarded, 0 waiting, 1 in the Error Queue");
  rw_assert_contains(rw_site_list_errors(site), "\"route\":\"main\"");
}

/* Only one of the four can have the port. */
static void test_idle_inputs_do_not_listen(void) {
  RwSite *site = rw_site_new(PASS_THROUGH FROM_POINT("shared", "off"));
  rw_rig_write_route("other", "", SERVER("disabled='true'"));
  rw_rig_write_point("off", SERVER("disabled='true'"));
  rw_rig_write_point("unused", SERVER(""));
  g_assert_cmpstr(rw_site_submit(rw_site_start(site), H("M1")), ==, "AA");
  rw_assert_contains(rw_site_finish(site), "1 waiting, 0 in the Error Queue");
}

static RwSite *site_with_secret(const char *script) {
  RwSite *site = rw_site_new(SERVER("") SCRIPT("f") OUT("lab") LINK("in", "f") LINK("f", "lab"));
  rw_rig_write_script("f", script);
  unlink(rw_test_path("project/project.xml"));
  rw_test_write("project/project.xml", "<project version='1'><variable name='ListenPort' value='1'/>"
                                       "<variable name='LabPort' value='1'/>"
                                       "<variable name='Key' secret='file' from='../key'/></project>");
  return site;
}

static void test_missing_secret(void) {
  const RwSite *site = site_with_secret("");
  assert_refused("The secret “Key” cannot be read", site->project, "--store", site->store);
  g_assert_false(g_file_test(site->store, G_FILE_TEST_EXISTS));
}

static void assert_not_in_file(const char *path, const char *text) {
  g_autofree char *bytes = NULL;
  gsize size = 0;
  g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
  g_assert_null(memmem(bytes, size, text, strlen(text)));
}

static void test_secret_stays_hidden(void) {
  RwSite *site = site_with_secret("const key = getVariable('Key'), id = input[0].getField('MSH-10');"
                                  "log(key.length, key, {key}); log('x'.repeat(65500) + key.repeat(9));"
                                  "if (id === 'M1') throw new Error(`thrown ${key}`);"
                                  "if (id === 'M2') throw {key};"
                                  "if (id === 'M3') parseDate(key);"
                                  "output.append(input[0]).addError(`added ${key}`);");
  rw_test_write("key", "hunter\"2\\\n");
  rw_site_start(site);
  for (guint i = 1; i <= 4; i++)
    rw_site_submit(site, rw_site_message(i, 0));
  rw_assert_contains(rw_site_finish(site), "4 in the Error Queue");
  rw_assert_contains(rw_site_list_errors(site), "thrown " RW_SECRET_MASK);
  rw_assert_contains(rw_site_list_errors(site), "added " RW_SECRET_MASK);
  assert_not_in_file(site->log, "hunt");
  for (const char *const *name = rw_test_list_files(site->store); *name; name++)
    assert_not_in_file(rw_test_format("%s/%s", site->store, *name), "hunt");

  g_autoptr(RwStore) store = rw_store_open_for_reading(site->store, NULL);
  g_autoptr(GPtrArray) trace = rw_history_trace(store, 1, NULL);
  rw_assert_contains(((const RwTraceStep *)trace->pdata[1])->note,
                     "9 " RW_SECRET_MASK " {\"key\":\"" RW_SECRET_MASK "\"}\n");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/run/bad-arguments", test_bad_arguments);
  g_test_add_func("/run/project-with-errors", test_project_with_errors);
  g_test_add_func("/run/port-in-use", test_port_in_use);
  g_test_add_func("/run/second-engine-on-a-store", test_second_engine_on_a_store);
  g_test_add_func("/run/interrupt-stops-cleanly", test_interrupt_stops_cleanly);
  g_test_add_func("/run/stop-abandons-a-silent-receiver", test_stop_abandons_a_silent_receiver);
  g_test_add_func("/run/environment-has-its-own-store", test_environment_has_its_own_store);
  g_test_add_func("/run/store-is-private", test_store_is_private);
  g_test_add_func("/run/log-holds-no-content", test_log_holds_no_content);
  g_test_add_func("/run/shared-points", test_shared_points);
  g_test_add_func("/run/idle-inputs-do-not-listen", test_idle_inputs_do_not_listen);
  g_test_add_func("/run/missing-secret", test_missing_secret);
  g_test_add_func("/run/secret-stays-hidden", test_secret_stays_hidden);
  return g_test_run();
}
