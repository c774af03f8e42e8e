/* What becomes of messages that wait for an output. */

#include "tests/support/rig.h"

#define ONE_OUTPUT IN OUT("out") LINK("in", "out")
#define MILLISECONDS(count) ((GTimeSpan)(count)*G_TIME_SPAN_MILLISECOND)

static const RwAddress out = {"main", "out"};

static void take_down(RwOffline *rig, const char *output, guint attempts) {
  rw_stand_ins_fail(rig->stand_ins, output, attempts, RW_ERROR_TECHNICAL, "connection refused");
}

/* M1 has failed once, and M2 is behind it. */
static RwOffline *start_blocked(const char *body, guint attempts) {
  RwOffline *rig = rw_rig_new("", body);
  take_down(rig, "out", attempts);
  rw_rig_send(rig, H("M1"));
  rw_rig_send(rig, H("M2"));
  return rig;
}

static void test_back_off_doubles_to_a_ceiling(void) {
  static const int delays[] = {250, 500, 1000, 2000, 4000, 8000, 16000, 30000, 30000};
  RwOffline *rig = start_blocked(ONE_OUTPUT, G_MAXUINT);
  for (guint i = 0; i < G_N_ELEMENTS(delays); i++) {
    rw_runtime_advance(rig->runtime, MILLISECONDS(delays[i]) - 1);
    g_assert_cmpuint(rw_rig_figures(rig, "out")->retries, ==, i + 1);
    rw_runtime_advance(rig->runtime, 1);
    g_assert_cmpuint(rw_rig_figures(rig, "out")->retries, ==, i + 2);
  }
}

static void test_keeps_its_place_for_days(void) {
  RwOffline *rig = start_blocked(ONE_OUTPUT, G_MAXUINT);
  rw_runtime_advance(rig->runtime, 3 * G_TIME_SPAN_DAY);
  g_assert_cmpstr(rw_rig_figures(rig, "out")->blocked, ==, "connection refused");
  g_assert_cmpuint(rw_rig_figures(rig, "out")->waiting, ==, 2);
  take_down(rig, "out", 0);
  rw_runtime_advance(rig->runtime, 30 * G_TIME_SPAN_SECOND);
  g_assert_cmpstr(rw_rig_accepted(rig, "out"), ==, "M1 M2");
  g_assert_null(rw_rig_figures(rig, "out")->blocked);
}

static void test_back_off_starts_afresh(void) {
  RwOffline *rig = start_blocked(ONE_OUTPUT, 5);
  rw_runtime_advance(rig->runtime, G_TIME_SPAN_MINUTE);
  take_down(rig, "out", 1);
  rw_rig_send(rig, H("M3"));
  rw_runtime_advance(rig->runtime, MILLISECONDS(250));
  g_assert_cmpstr(rw_rig_accepted(rig, "out"), ==, "M1 M2 M3");
}

static void test_technical_takes_no_error_path(void) {
  RwOffline *rig =
      start_blocked(ONE_OUTPUT OUT("other") SINK("bin") LINK("in", "other") ON_ERROR("out", "bin"), 1);
  g_assert_cmpstr(rw_rig_accepted(rig, "other"), ==, "M1 M2");
  g_assert_cmpstr(rw_rig_ledger(rig), ==,
                  "2 received, 2 created: 2 delivered, 0 discarded, 2 waiting, 0 in the Error Queue");
}

static void test_business_lets_the_feed_go_on(void) {
  RwOffline *rig = start_blocked(ONE_OUTPUT OUT("near") ON_ERROR("out", "near"), 1);
  rw_stand_ins_fail(rig->stand_ins, "out", 1, RW_ERROR_INVALID, "unknown patient");
  rw_runtime_advance(rig->runtime, MILLISECONDS(250));
  g_assert_cmpstr(rw_rig_accepted(rig, "near"), ==, "M1");
  g_assert_cmpstr(rw_rig_accepted(rig, "out"), ==, "M2");
  g_assert_null(rw_rig_figures(rig, "out")->blocked);
}

static void test_skip_parks_with_the_reason(void) {
  RwOffline *rig = start_blocked(ONE_OUTPUT SINK("bin") ON_ERROR("out", "bin"), 1);
  g_assert_true(rw_runtime_skip(rig->runtime, out, NULL));
  rw_runtime_advance(rig->runtime, 0);
  g_assert_cmpstr(rw_rig_accepted(rig, "out"), ==, "M2");
  const RwErrorRow *row = rw_rig_only_error(rig);
  rw_assert_contains(row->summary, "M1");
  rw_assert_contains(row->cause, "Skipped");
  rw_assert_contains(row->cause, "connection refused");
  g_assert_false(row->is_fault);
}

static void test_skip_takes_one_message(void) {
  RwOffline *rig = start_blocked(ONE_OUTPUT, G_MAXUINT);
  g_assert_true(rw_runtime_skip(rig->runtime, out, NULL));
  g_assert_true(rw_runtime_skip(rig->runtime, out, NULL));
  rw_runtime_advance(rig->runtime, G_TIME_SPAN_MINUTE);
  g_assert_cmpstr(rw_rig_ledger(rig), ==,
                  "2 received: 0 delivered, 0 discarded, 1 waiting, 1 in the Error Queue");
}

static void test_skip_needs_a_blocked_output(void) {
  RwOffline *rig = start_blocked(ONE_OUTPUT OUT("idle"), G_MAXUINT);
  g_assert_false(rw_runtime_skip(rig->runtime, (RwAddress){"main", "idle"}, NULL));
  g_assert_false(rw_runtime_skip(rig->runtime, (RwAddress){"main", "in"}, NULL));
  rw_runtime_stop(rig->runtime);
  g_assert_false(rw_runtime_skip(rig->runtime, out, NULL));
}

static void test_skip_outlasts_a_stop(void) {
  RwOffline *rig = start_blocked(ONE_OUTPUT, 1);
  g_assert_true(rw_runtime_skip(rig->runtime, out, NULL));
  rw_rig_restart(rig, "", ONE_OUTPUT);
  rw_runtime_advance(rig->runtime, 0);
  g_assert_cmpstr(rw_rig_accepted(rig, "out"), ==, "M2");
}

static void test_queue_deeper_than_memory(void) {
  RwOffline *rig = rw_rig_new("", ONE_OUTPUT);
  const char *note = rw_test_keep(g_strnfill(100000, 'x'));
  g_autoptr(GString) expected = g_string_new(NULL);
  for (guint i = 1; i <= 90; i++) {
    if (i % 30 == 1)
      take_down(rig, "out", 1);
    rw_rig_send(rig, rw_test_format(H("M%u") "\rNTE|1||%s", i, note));
    g_string_append_printf(expected, "%sM%u", i > 1 ? " " : "", i);
    if (i % 30 == 25)
      rw_runtime_advance(rig->runtime, G_TIME_SPAN_SECOND);
  }
  g_assert_cmpstr(rw_rig_accepted(rig, "out"), ==, expected->str);
}

static void test_waits_as_the_route_left_it(void) {
  rw_rig_write_script(
      "f",
      "const m = output.append(input[0]); m.setField('MSH-5', 'LAB'); m.setProperty('ward', 'Öst \"1\"');"
      "m.addError('odd');");
  RwOffline *rig = start_blocked(IN SCRIPT("f") OUT("out") LINK("in", "f") ON_ERROR("f", "out"), 1);
  rw_rig_restart(rig, "", ONE_OUTPUT);
  rw_runtime_advance(rig->runtime, 0);
  const RwMessage *message = rw_rig_last_accepted(rig, "out");
  g_assert_cmpstr(rw_test_get(message, "MSH-5"), ==, "LAB");
  g_assert_cmpstr(rw_message_get_property(message, "ward"), ==, "Öst \"1\"");
  g_assert_cmpstr(rw_message_get_errors(message)[0], ==, "odd");
  g_assert_cmpuint(rw_message_get_recovery(message).failures, ==, 1);
}

static void test_removed_output_keeps_its_queue(void) {
  RwOffline *rig = start_blocked(ONE_OUTPUT, 1);
  const char *const edits[] = {IN OUT("new") LINK("in", "new"), IN SINK("out") LINK("in", "out")};
  for (guint i = 0; i < G_N_ELEMENTS(edits); i++) {
    g_test_expect_message(G_LOG_DOMAIN, G_LOG_LEVEL_MESSAGE, "*“out”*kept (2)*");
    rw_rig_restart(rig, "", edits[i]);
    g_test_assert_expected_messages();
    rw_runtime_advance(rig->runtime, G_TIME_SPAN_MINUTE);
    g_assert_cmpstr(rw_rig_ledger(rig), ==,
                    "0 received, 2 from before: 0 delivered, 0 discarded, 2 waiting, 0 in the Error Queue");
  }
  rw_rig_restart(rig, "", ONE_OUTPUT);
  rw_rig_send(rig, H("M3"));
  g_assert_cmpstr(rw_rig_accepted(rig, "out"), ==, "M1 M2 M3");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/retry/back-off-doubles-to-a-ceiling", test_back_off_doubles_to_a_ceiling);
  g_test_add_func("/retry/keeps-its-place-for-days", test_keeps_its_place_for_days);
  g_test_add_func("/retry/back-off-starts-afresh", test_back_off_starts_afresh);
  g_test_add_func("/retry/technical-takes-no-error-path", test_technical_takes_no_error_path);
  g_test_add_func("/retry/business-lets-the-feed-go-on", test_business_lets_the_feed_go_on);
  g_test_add_func("/retry/skip-parks-with-the-reason", test_skip_parks_with_the_reason);
  g_test_add_func("/retry/skip-takes-one-message", test_skip_takes_one_message);
  g_test_add_func("/retry/skip-needs-a-blocked-output", test_skip_needs_a_blocked_output);
  g_test_add_func("/retry/skip-outlasts-a-stop", test_skip_outlasts_a_stop);
  g_test_add_func("/retry/queue-deeper-than-memory", test_queue_deeper_than_memory);
  g_test_add_func("/retry/waits-as-the-route-left-it", test_waits_as_the_route_left_it);
  g_test_add_func("/retry/removed-output-keeps-its-queue", test_removed_output_keeps_its_queue);
  return g_test_run();
}
