#include "tests/support/rig.h"

#define OFF " disabled='true'/>"

static void test_input_takes_nothing(void) {
  RwOffline *rig = rw_rig_new("", "<input id='in' type='mllp-server'" OFF);
  g_autoptr(GBytes) bytes = g_bytes_new_static(H("M1"), strlen(H("M1")));
  g_autoptr(GError) error = NULL;
  g_assert_false(rw_runtime_inject(rig->runtime, (RwAddress){"main", "in"}, bytes, &error));
  rw_assert_invalid(&error, "is disabled");
}

static void test_entrance_fails_the_sender(void) {
  rw_rig_write_route("next", "error-handler='theirs'", "<input id='from' type='route'" OFF SINK("theirs"));
  RwOffline *rig = rw_rig_new("error-handler='own'", IN TO_ROUTE("on", "next") SINK("own") LINK("in", "on"));
  rw_rig_send(rig, H("M1"));
  g_assert_cmpstr(rw_rig_path(rig, 1), ==, "in > on on:failed ^> own:discarded");
  g_assert_cmpuint(rw_rig_figures(rig, "on")->errors, ==, 1);

  rw_rig_restart(rig, "", IN TO_ROUTE("on", "next") LINK("in", "on"));
  rw_rig_send(rig, H("M2"));
  rw_assert_contains(rw_rig_only_error(rig)->cause, "“next” is disabled");
}

static void test_shared_input_is_passed_over(void) {
  rw_rig_write_point("pas", "<input id='server' type='mllp-server'/>");
  rw_rig_write_route("other", "", FROM_POINT("on", "pas") SINK("b") LINK("on", "b"));
  RwOffline *rig = rw_rig_new("", "<input id='in' type='shared' point='pas'" OFF SINK("a") LINK("in", "a"));
  rw_rig_send_to(rig, (RwAddress){"pas", "server"}, H("M1"));
  g_assert_cmpstr(rw_rig_path(rig, 1), ==, "server => on > b:discarded");
  rw_assert_contains(rw_rig_ledger(rig), "1 received: ");
}

static void test_filter_passes_messages_on(void) {
  RwOffline *rig = rw_rig_new("", IN "<filter id='f' type='javascript'" OFF OUT("a") OUT("b") LINK("in", "f")
                                      WHEN("f", "a", "MSH-10 = 'M1'") NO_MATCH("f", "b"));
  rw_rig_send(rig, H("M1"));
  rw_rig_send(rig, H("M2"));
  g_assert_cmpstr(rw_test_text(rw_rig_last_accepted(rig, "a")), ==, H("M1"));
  g_assert_cmpstr(rw_rig_path(rig, 2), ==, "in > f ?> b:queued b:delivered");
}

static void test_output_keeps_its_messages(void) {
  const char *held = IN "<output id='out' type='mllp-client'" OFF LINK("in", "out");
  RwOffline *rig = rw_rig_new("", held);
  rw_rig_send(rig, H("M1"));
  rw_rig_restart(rig, "", held);
  rw_rig_send(rig, H("M2"));
  rw_runtime_advance(rig->runtime, G_TIME_SPAN_HOUR);
  g_assert_cmpstr(rw_rig_accepted(rig, "out"), ==, "");
  g_assert_cmpuint(rw_rig_figures(rig, "out")->waiting, ==, 2);
  rw_assert_contains(rw_rig_figures(rig, "out")->blocked, "disabled");
  g_assert_cmpuint(rw_statistics_count_blocked(rw_rig_statistics(rig)), ==, 2);
  g_autoptr(GError) error = NULL;
  g_assert_false(rw_runtime_skip(rig->runtime, (RwAddress){"main", "out"}, &error));
  rw_assert_invalid(&error, "is disabled");

  rw_rig_restart(rig, "", IN);
  g_assert_cmpuint(rw_statistics_count_blocked(rw_rig_statistics(rig)), ==, 2);

  rw_rig_restart(rig, "", IN OUT("out") LINK("in", "out"));
  g_assert_cmpuint(rw_statistics_count_blocked(rw_rig_statistics(rig)), ==, 0);
  rw_rig_send(rig, H("M3"));
  g_assert_cmpstr(rw_rig_accepted(rig, "out"), ==, "M1 M2 M3");
}

static void test_shared_point_shows_on_its_users(void) {
  rw_rig_write_point("lab", "<output id='client' type='mllp-client'" OFF);
  RwOffline *rig = rw_rig_new("", IN TO_POINT("to-lab", "lab") LINK("in", "to-lab"));
  rw_assert_contains(rw_rig_figures(rig, "to-lab")->blocked, "disabled");
  rw_rig_send(rig, H("M1"));
  g_assert_cmpuint(rw_rig_figures(rig, "to-lab")->waiting, ==, 1);
  g_assert_cmpuint(rw_statistics_count_blocked(rw_rig_statistics(rig)), ==, 1);
}

static void test_connector_counts_as_absent(void) {
  const char *route = IN NO_OP("f") SINK("a") SINK("b") SINK("c") SINK("handler")
      LINK("in", "f") "<connector from='f' to='a' when='not a condition'" OFF
                      "<connector from='f' port='no-match' to='b'" OFF
                      "<connector from='f' port='error' to='c'" OFF;
  RwOffline *rig = rw_rig_new("error-handler='handler'", route);
  rw_rig_send(rig, H("M1"));
  g_assert_cmpstr(rw_rig_path(rig, 1), ==, "in > f f:failed ^> handler:discarded");

  rw_rig_restart(rig, "", rw_test_format("%s" NO_MATCH("f", "c"), route));
  rw_rig_send(rig, H("M2"));
  g_assert_cmpstr(rw_rig_path(rig, 2), ==, "in > f ?> c:discarded");
}

static void test_output_without_a_queue_is_refused(void) {
  rw_rig_write_point("lab", SINK("bin"));
  g_assert_cmpstr(rw_rig_problems("<output id='x' type='shared' point='lab'" OFF), ==,
                  "main.route.xml:2 x.disabled [bad-setting]");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/disabled/input-takes-nothing", test_input_takes_nothing);
  g_test_add_func("/disabled/entrance-fails-the-sender", test_entrance_fails_the_sender);
  g_test_add_func("/disabled/shared-input-is-passed-over", test_shared_input_is_passed_over);
  g_test_add_func("/disabled/filter-passes-messages-on", test_filter_passes_messages_on);
  g_test_add_func("/disabled/output-keeps-its-messages", test_output_keeps_its_messages);
  g_test_add_func("/disabled/shared-point-shows-on-its-users", test_shared_point_shows_on_its_users);
  g_test_add_func("/disabled/connector-counts-as-absent", test_connector_counts_as_absent);
  g_test_add_func("/disabled/output-without-a-queue-is-refused", test_output_without_a_queue_is_refused);
  return g_test_run();
}
