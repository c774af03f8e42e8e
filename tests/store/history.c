#include "tests/support/rig.h"

static void test_states_newest_first(void) {
  RwOffline *rig =
      rw_rig_new("", IN NO_OP("f") OUT("out") SINK("bin") LINK("in", "f") WHEN("f", "out", "MSH-10 != 'M1'")
                         NO_MATCH("f", "bin") ON_ERROR("out", "bin"));
  rw_rig_send(rig, H("M1"));
  rw_rig_send(rig, H("M2"));
  rw_stand_ins_fail(rig->stand_ins, "out", 1, RW_ERROR_INVALID, "refused");
  rw_rig_send(rig, H("M3"));
  rw_stand_ins_fail(rig->stand_ins, "out", 1, RW_ERROR_TECHNICAL, "down");
  rw_rig_send(rig, H("M4"));
  rw_rig_send(rig, "");

  static const RwMessageState states[] = {RW_STATE_IN_ERROR_QUEUE, RW_STATE_WAITING, RW_STATE_HANDLED,
                                          RW_STATE_DELIVERED, RW_STATE_DISCARDED};
  g_autoptr(GPtrArray) rows = rw_history_list_messages(rig->store, 10, NULL);
  g_assert_cmpuint(rows->len, ==, G_N_ELEMENTS(states));
  for (guint i = 0; i < G_N_ELEMENTS(states); i++)
    g_assert_cmpint(((RwMessageRow *)rows->pdata[i])->state, ==, states[i]);
  const RwMessageRow *row = rows->pdata[1];
  g_assert_cmpstr(row->input, ==, "in");
  rw_assert_contains(row->summary, "M4");
  g_assert_cmpuint(row->size, ==, strlen(H("M4")));
  g_assert_cmpint(row->received_at, ==, RW_OFFLINE_EPOCH);

  g_autoptr(GPtrArray) newest = rw_history_list_messages(rig->store, 2, NULL);
  g_assert_cmpuint(newest->len, ==, 2);
}

static const RwTraceStep *step_at(RwOffline *rig, guint place) {
  return rw_rig_trace(rig, 1)->pdata[place];
}

static void start_branching(RwOffline *rig) {
  rw_rig_write_script("f", "output.append(input[0]).setField('MSH-5', 'LAB'); log('one'); log('two');");
  rw_rig_restart(rig, "",
                 IN SCRIPT("f") OUT("out") SINK("bin") LINK("in", "f") LINK("f", "out") LINK("in", "bin"));
  rw_stand_ins_fail(rig->stand_ins, "out", 1, RW_ERROR_TECHNICAL, "down");
  rw_rig_send(rig, H("M1"));
}

static void test_trace_shows_each_step(void) {
  g_autoptr(RwOffline) rig = rw_offline_new();
  start_branching(rig);
  g_assert_true(step_at(rig, 2)->still_waiting);
  rw_runtime_advance(rig->runtime, G_TIME_SPAN_SECOND);
  g_assert_false(step_at(rig, 2)->still_waiting);
  g_assert_cmpstr(rw_rig_path(rig, 1), ==, "in > f > out:queued > bin:discarded out:delivered");

  static const int parents[] = {RW_NO_STEP, 0, 1, 0, 2};
  static const char *const receivers[] = {"RCV", "LAB", "LAB", "RCV", "LAB"};
  for (guint i = 0; i < G_N_ELEMENTS(parents); i++) {
    g_assert_cmpint(step_at(rig, i)->parent, ==, parents[i]);
    g_assert_cmpstr(rw_test_get(step_at(rig, i)->message, "MSH-5"), ==, receivers[i]);
  }
  g_assert_cmpstr(step_at(rig, 1)->note, ==, "one\ntwo");
  g_assert_cmpint(step_at(rig, 4)->at, ==, RW_OFFLINE_EPOCH + 250 * G_TIME_SPAN_MILLISECOND);
  g_assert_cmpuint(rw_rig_trace(rig, 2)->len, ==, 0);
}

static void test_server_keeps_only_the_path(void) {
  g_autoptr(RwOffline) rig = rw_offline_new();
  rig->store = rw_store_open(NULL, &(RwStoreOptions){RW_KEEP_PATH, G_MAXUINT32}, NULL);
  start_branching(rig);
  g_assert_cmpstr(rw_rig_path(rig, 1), ==, "in > f > out:queued > bin:discarded");
  g_assert_cmpstr(rw_test_get(step_at(rig, 0)->message, "MSH-5"), ==, "RCV");
  g_assert_null(step_at(rig, 1)->message);
}

static const char *read_in_pages(RwOffline *rig, RwOrder order) {
  GString *ids = g_string_new(NULL);
  for (gint64 after = 0;;) {
    g_autoptr(GPtrArray) page = rw_history_list_errors(rig->store, order, after, 2, NULL);
    if (page->len == 0)
      return rw_test_keep(g_string_free(ids, FALSE));
    for (guint i = 0; i < page->len; i++) {
      const RwErrorRow *row = page->pdata[i];
      g_string_append_printf(ids, "%s%d", i == 0 ? "/" : "", (int)row->message_id);
      after = row->id;
    }
  }
}

static void test_error_queue_in_pages(void) {
  RwOffline *rig = rw_rig_new("", IN);
  for (int i = 0; i < 5; i++)
    rw_rig_send(rig, H("M"));
  g_assert_cmpstr(read_in_pages(rig, RW_OLDEST_FIRST), ==, "/12/34/5");
  g_assert_cmpstr(read_in_pages(rig, RW_NEWEST_FIRST), ==, "/54/32/1");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/history/states-newest-first", test_states_newest_first);
  g_test_add_func("/history/trace-shows-each-step", test_trace_shows_each_step);
  g_test_add_func("/history/server-keeps-only-the-path", test_server_keeps_only_the_path);
  g_test_add_func("/history/error-queue-in-pages", test_error_queue_in_pages);
  return g_test_run();
}
