#include "engine/core/limits.h"
#include "tests/support/rig.h"

#define THROWS "output.append(input[0]).setField('MSH-5', 'CHANGED'); throw new Error('no such ward');"

static void test_each_true_condition_gets_it(void) {
  RwOffline *rig = rw_rig_new("", IN NO_OP("f") OUT("a") OUT("b") OUT("rest") LINK("in", "f")
                                      WHEN("f", "a", "MSH-10 != 'M3'") WHEN("f", "b", "MSH-10 = 'M2'")
                                          NO_MATCH("f", "rest"));
  rw_rig_send(rig, H("M1"));
  rw_rig_send(rig, H("M2"));
  rw_rig_send(rig, H("M3"));
  g_assert_cmpstr(rw_rig_accepted(rig, "a"), ==, "M1 M2");
  g_assert_cmpstr(rw_rig_accepted(rig, "b"), ==, "M2");
  g_assert_cmpstr(rw_rig_accepted(rig, "rest"), ==, "M3");
  g_assert_cmpstr(rw_rig_path(rig, 3), ==, "in > f ?> rest:queued rest:delivered");
  g_assert_cmpstr(rw_rig_ledger(rig), ==,
                  "3 received, 1 created: 4 delivered, 0 discarded, 0 waiting, 0 in the Error Queue");
}

static void test_order_is_input_connector_split(void) {
  rw_rig_write_script("split",
                      "for (const part of ['a', 'b'])"
                      "  output.append(input[0]).setField('MSH-10', input[0].getField('MSH-10') + part);");
  RwOffline *rig = rw_rig_new("", IN NO_OP("plain") SCRIPT("split") OUT("out") LINK("in", "split")
                                      LINK("in", "plain") LINK("plain", "out") LINK("split", "out"));
  rw_rig_send(rig, H("M1"));
  rw_rig_send(rig, H("M2"));
  g_assert_cmpstr(rw_rig_accepted(rig, "out"), ==, "M1a M1b M1 M2a M2b M2");
}

static void test_no_match_unconnected(void) {
  RwOffline *rig = rw_rig_new("", IN NO_OP("f") OUT("a") LINK("in", "f") WHEN("f", "a", "MSH-10 = 'other'"));
  rw_rig_send(rig, H("M1"));
  g_assert_cmpstr(rw_rig_path(rig, 1), ==, "in > f f:parked");
  rw_assert_contains(rw_rig_only_error(rig)->cause, "no No Match connector");
  g_assert_false(rw_rig_only_error(rig)->is_fault);
}

static void test_dead_end(void) {
  RwOffline *rig = rw_rig_new("", IN NO_OP("f") LINK("in", "f"));
  rw_rig_send(rig, H("M1"));
  rw_assert_contains(rw_rig_only_error(rig)->cause, "No connector leads on");
}

static void test_discards_are_recorded(void) {
  rw_rig_write_script("drop", "");
  RwOffline *rig = rw_rig_new("", IN SCRIPT("drop") SINK("bin") OUT("out") LINK("in", "drop")
                                      LINK("in", "bin") LINK("drop", "out"));
  rw_rig_send(rig, H("M1"));
  g_assert_cmpstr(rw_rig_path(rig, 1), ==, "in > drop drop:discarded > bin:discarded");
  g_assert_cmpstr(rw_rig_ledger(rig), ==,
                  "1 received, 1 created: 0 delivered, 2 discarded, 0 waiting, 0 in the Error Queue");
}

static void test_error_connector_before_handler(void) {
  rw_rig_write_script("f", THROWS);
  RwOffline *rig = rw_rig_new("error-handler='handler'",
                              IN SCRIPT("f") NO_OP("handler") OUT("out") OUT("near") LINK("in", "f")
                                  LINK("f", "out") ON_ERROR("f", "near") LINK("handler", "out"));
  rw_rig_send(rig, H("M1"));
  g_assert_cmpstr(rw_rig_path(rig, 1), ==, "in > f f:failed !> near:queued near:delivered");
  const RwMessage *failed = rw_rig_last_accepted(rig, "near");
  g_assert_cmpstr(rw_test_get(failed, "MSH-5"), ==, "RCV");
  rw_assert_contains(rw_message_get_errors(failed)[0], "no such ward");
}

static void test_added_error_keeps_changes(void) {
  rw_rig_write_script(
      "f", "const m = output.append(input[0]); m.setField('MSH-5', 'CHANGED'); m.addError('odd');");
  RwOffline *rig = rw_rig_new("", IN SCRIPT("f") OUT("out") OUT("near") LINK("in", "f") LINK("f", "out")
                                      ON_ERROR("f", "near"));
  rw_rig_send(rig, H("M1"));
  g_assert_cmpstr(rw_rig_accepted(rig, "out"), ==, "");
  const RwMessage *failed = rw_rig_last_accepted(rig, "near");
  g_assert_cmpstr(rw_test_get(failed, "MSH-5"), ==, "CHANGED");
  g_assert_cmpstrv(rw_message_get_errors(failed), ((const char *const[]){"odd", NULL}));
}

static void test_handler_before_error_queue(void) {
  rw_rig_write_script("f", THROWS);
  RwOffline *rig = rw_rig_new("error-handler='handler'", IN SCRIPT("f") NO_OP("handler") OUT("out")
                                                             LINK("in", "f") LINK("handler", "out"));
  rw_rig_send(rig, H("M1"));
  g_assert_cmpstr(rw_rig_path(rig, 1), ==, "in > f f:failed ^> handler > out:queued out:delivered");
}

static void test_handler_gets_it_once(void) {
  RwOffline *rig = rw_rig_new("error-handler='handler'",
                              IN NO_OP("handler") OUT("out") LINK("in", "out") LINK("handler", "out"));
  rw_stand_ins_fail(rig->stand_ins, "out", G_MAXUINT, RW_ERROR_INVALID, "unknown patient");
  rw_rig_send(rig, H("M1"));
  g_assert_cmpstr(rw_rig_path(rig, 1), ==, "in > out:queued out:failed ^> handler > out:queued out:parked");
}

static void test_error_queue_and_feed_goes_on(void) {
  rw_rig_write_script(
      "f",
      "if (input[0].getField('MSH-10') === 'M1') throw new Error('no such ward'); output.append(input[0]);");
  RwOffline *rig = rw_rig_new("", IN SCRIPT("f") OUT("out") LINK("in", "f") LINK("f", "out"));
  rw_rig_send(rig, H("M1"));
  rw_rig_send(rig, H("M2"));
  const RwErrorRow *row = rw_rig_only_error(rig);
  g_assert_cmpstr(row->route, ==, "main");
  g_assert_cmpstr(row->component, ==, "f");
  rw_assert_contains(row->cause, "no such ward");
  rw_assert_contains(row->summary, "M1");
  g_assert_cmpstr(rw_rig_accepted(rig, "out"), ==, "M2");
}

static void test_failing_condition_routes_no_copy(void) {
  RwOffline *rig = rw_rig_new("", IN NO_OP("f") OUT("a") OUT("b") LINK("in", "f") LINK("f", "a")
                                      WHEN("f", "b", "PID-5 = 'x'"));
  rw_rig_send(rig, H("M1") "\rPID|1||1||T\xE9st\r");
  g_assert_cmpstr(rw_rig_path(rig, 1), ==, "in > f f:parked");
  rw_assert_contains(rw_rig_only_error(rig)->cause, "PID-5");
}

static void test_unreadable_passes_handler(void) {
  RwOffline *rig = rw_rig_new("error-handler='handler'",
                              IN NO_OP("handler") OUT("out") LINK("in", "out") LINK("handler", "out"));
  rw_rig_send(rig, "hello");
  g_assert_cmpstr(rw_rig_path(rig, 1), ==, "in in:parked");
}

static gboolean break_down(const RwFilter *filter, RwVisit *visit, GError **error) {
  rw_visit_emit(visit, visit->message, NULL);
  return rw_fail(error, RW_ERROR_FAULT, "broken");
}

/* Starts the rig's project again, with a filter `f` that always has a fault. */
static void break_filter(RwOffline *rig) {
  g_autoptr(RwProject) project = rw_test_load(rw_test_path("project"));
  g_autoptr(GHashTable) variables = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) problems = rw_problems_new();
  RwPlan *plan = rw_plan_new(project, variables, rw_stand_ins_get_endpoints(rig->stand_ins), problems);
  rw_plan_find(plan, "main", "f")->filter->run = break_down;
  rw_runtime_free(rig->runtime);
  rig->runtime = rw_runtime_start(plan, rig->clock, rig->store, NULL);
}

static void test_faults_pass_error_paths(void) {
  RwOffline *rig =
      rw_rig_new("error-handler='handler'",
                 IN NO_OP("f") NO_OP("handler") OUT("out") SINK("bin") LINK("in", "f") LINK("in", "out")
                     LINK("f", "bin") ON_ERROR("f", "bin") ON_ERROR("out", "bin") LINK("handler", "bin"));
  break_filter(rig);
  rw_stand_ins_fail(rig->stand_ins, "out", 1, RW_ERROR_FAULT, "broken");
  rw_rig_send(rig, H("M1"));
  g_assert_cmpstr(rw_rig_path(rig, 1), ==, "in > f f:faulted > out:queued out:faulted");
}

static void test_endless_loop_delivers_nothing(void) {
  RwOffline *rig = rw_rig_new("", IN NO_OP("a") NO_OP("b") OUT("out") LINK("in", "a") LINK("a", "out")
                                      LINK("a", "b") LINK("b", "a"));
  rw_rig_send(rig, H("M1"));
  g_assert_cmpstr(rw_rig_path(rig, 1), ==, "in in:faulted");
  rw_assert_contains(rw_rig_only_error(rig)->cause, "loop");
  g_assert_true(rw_rig_only_error(rig)->is_fault);
  g_assert_cmpstr(rw_rig_ledger(rig), ==,
                  "1 received: 0 delivered, 0 discarded, 0 waiting, 1 in the Error Queue");
}

static void test_endless_loop_after_output(void) {
  RwOffline *rig = rw_rig_new("", IN NO_OP("a") NO_OP("b") OUT("out") LINK("in", "out") ON_ERROR("out", "a")
                                      LINK("a", "b") LINK("b", "a"));
  rw_stand_ins_fail(rig->stand_ins, "out", 1, RW_ERROR_INVALID, "refused");
  rw_rig_send(rig, H("M1"));
  g_assert_cmpstr(rw_rig_path(rig, 1), ==, "in > out:queued out:faulted");
}

static void test_loop_that_ends(void) {
  rw_rig_write_script("grow",
                      "output.append(input[0]).setField('MSH-10', input[0].getField('MSH-10') + '+');");
  RwOffline *rig = rw_rig_new("", IN SCRIPT("grow") NO_OP("again") OUT("out") LINK("in", "grow")
                                      WHEN("grow", "out", "MSH-10 = 'M+++'") NO_MATCH("grow", "again")
                                          LINK("again", "grow"));
  rw_rig_send(rig, H("M"));
  g_assert_cmpstr(rw_rig_accepted(rig, "out"), ==, "M+++");
}

static void test_error_loop_ends(void) {
  RwOffline *rig = rw_rig_new("", IN NO_OP("again") OUT("out") LINK("in", "out") ON_ERROR("out", "again")
                                      LINK("again", "out"));
  rw_stand_ins_fail(rig->stand_ins, "out", G_MAXUINT, RW_ERROR_INVALID, "refused");
  rw_rig_send(rig, H("M1"));
  g_assert_cmpuint(rw_rig_figures(rig, "again")->count, ==, RW_MAX_FAILURES_PER_MESSAGE);
  g_assert_cmpstr(rw_rig_only_error(rig)->cause, ==, "refused");
}

static void test_only_inputs_take_injections(void) {
  RwOffline *rig = rw_rig_new("", IN OUT("out") LINK("in", "out"));
  g_autoptr(GBytes) bytes = g_bytes_new_static(H("M1"), strlen(H("M1")));
  g_assert_false(rw_runtime_inject(rig->runtime, (RwAddress){"main", "out"}, bytes, NULL));
  g_assert_false(rw_runtime_inject(rig->runtime, (RwAddress){"other", "in"}, bytes, NULL));
  rw_runtime_stop(rig->runtime);
  g_assert_false(rw_runtime_inject(rig->runtime, (RwAddress){"main", "in"}, bytes, NULL));
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/routing/each-true-condition-gets-it", test_each_true_condition_gets_it);
  g_test_add_func("/routing/order-is-input-connector-split", test_order_is_input_connector_split);
  g_test_add_func("/routing/no-match-unconnected", test_no_match_unconnected);
  g_test_add_func("/routing/dead-end", test_dead_end);
  g_test_add_func("/routing/discards-are-recorded", test_discards_are_recorded);
  g_test_add_func("/routing/error-connector-before-handler", test_error_connector_before_handler);
  g_test_add_func("/routing/added-error-keeps-changes", test_added_error_keeps_changes);
  g_test_add_func("/routing/handler-before-error-queue", test_handler_before_error_queue);
  g_test_add_func("/routing/handler-gets-it-once", test_handler_gets_it_once);
  g_test_add_func("/routing/error-queue-and-feed-goes-on", test_error_queue_and_feed_goes_on);
  g_test_add_func("/routing/failing-condition-routes-no-copy", test_failing_condition_routes_no_copy);
  g_test_add_func("/routing/unreadable-passes-handler", test_unreadable_passes_handler);
  g_test_add_func("/routing/faults-pass-error-paths", test_faults_pass_error_paths);
  g_test_add_func("/routing/endless-loop-delivers-nothing", test_endless_loop_delivers_nothing);
  g_test_add_func("/routing/endless-loop-after-output", test_endless_loop_after_output);
  g_test_add_func("/routing/loop-that-ends", test_loop_that_ends);
  g_test_add_func("/routing/error-loop-ends", test_error_loop_ends);
  g_test_add_func("/routing/only-inputs-take-injections", test_only_inputs_take_injections);
  return g_test_run();
}
