#include "engine/core/json.h"
#include "tests/support/site.h"

/* With no connector, every message goes to the Error Queue. */
static RwSite *start(void) {
  return rw_site_start(rw_site_new(SERVER("")));
}

static const char *member(const json_object *object, const char *key) {
  return json_object_get_string(json_object_object_get(object, key));
}

static void test_empty(void) {
  RwSite *site = start();
  g_auto(RwResult) result = RW_CLI("queue", "list", "--store", site->store);
  g_assert_cmpint(result.status, ==, 0);
  g_assert_cmpstr(result.out, ==, "");
  rw_assert_contains(result.err, "empty");
  g_assert_cmpstr(rw_site_list_errors(site), ==, "");
}

static void test_one_plain_line_each(void) {
  RwSite *site = start();
  rw_site_submit(site, H("M\x1B[2J\xFF"));
  g_auto(RwResult) result = RW_CLI("queue", "list", "--store", site->store);
  g_assert_cmpint(result.status, ==, 0);
  g_assert_true(
      g_str_has_suffix(result.out, "  main/in  ADT^A08 M\\x1B[2J\uFFFD  No connector leads on from here\n"));
}

static void test_json_in_order_over_pages(void) {
  RwSite *site = start();
  g_autoptr(RwWire) sender = rw_site_connect(site);
  for (guint number = 1; number <= 1100; number++) {
    rw_wire_send(sender, rw_site_message(number, 0));
    rw_site_receive(sender);
  }
  g_auto(GStrv) lines = g_strsplit(rw_site_list_errors(site), "\n", -1);
  g_assert_cmpuint(g_strv_length(lines), ==, 1101);
  for (guint i = 0; i < 1100; i++) {
    g_autoptr(json_object) row = json_tokener_parse(lines[i]);
    g_assert_cmpstr(member(row, "summary"), ==, rw_test_format("ADT^A08 M%u", i + 1));
    g_assert_cmpstr(member(row, "route"), ==, "main");
    g_assert_cmpstr(member(row, "component"), ==, "in");
    g_assert_cmpstr(member(row, "category"), ==, "business");
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(member(row, "time"), NULL);
    g_assert_nonnull(time);
  }
}

static void test_same_after_kill_and_stop(void) {
  RwSite *site = start();
  rw_site_submit(site, H("M1"));
  const char *running = rw_site_list_errors(site);
  rw_assert_contains(running, "M1");
  rw_site_kill(site);
  g_assert_cmpstr(rw_site_list_errors(site), ==, running);
  rw_site_stop(rw_site_start(site));
  g_assert_cmpstr(rw_site_list_errors(site), ==, running);
}

static void test_cannot_run(void) {
  const char *missing = rw_test_path("missing");
  RwResult results[] = {RW_CLI("queue", "list"), RW_CLI("queue", "purge", "--store", missing),
                        RW_CLI("queue", "list", "--store", missing)};
  static const char *const parts[] = {"--store", "purge", "no store"};
  for (guint i = 0; i < G_N_ELEMENTS(results); i++) {
    g_assert_cmpint(results[i].status, ==, 2);
    rw_assert_contains(results[i].err, parts[i]);
    rw_result_clear(&results[i]);
  }
  g_assert_false(g_file_test(missing, G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/queue/empty", test_empty);
  g_test_add_func("/queue/one-plain-line-each", test_one_plain_line_each);
  g_test_add_func("/queue/json-in-order-over-pages", test_json_in_order_over_pages);
  g_test_add_func("/queue/same-after-kill-and-stop", test_same_after_kill_and_stop);
  g_test_add_func("/queue/cannot-run", test_cannot_run);
  return g_test_run();
}
