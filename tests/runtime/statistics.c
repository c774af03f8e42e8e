#include "tests/support/rig.h"

static guint64 count_along(RwOffline *rig, const char *from, RwPort port, const char *to) {
  return rw_rig_figures(rig, rw_test_keep(rw_ends_to_key((RwEnds){from, port, to})))->count;
}

static void test_components_and_connectors(void) {
  RwOffline *rig = rw_rig_new("", IN NO_OP("f") OUT("out") SINK("bin") SINK("unused") LINK("in", "f")
                                      WHEN("f", "out", "MSH-10 != 'M1'") NO_MATCH("f", "bin")
                                          ON_ERROR("out", "bin") ON_ERROR("f", "unused"));
  rw_stand_ins_fail(rig->stand_ins, "out", 1, RW_ERROR_INVALID, "refused");
  for (guint i = 1; i <= 4; i++)
    rw_rig_send(rig, rw_test_format(H("M%u"), i));
  rw_stand_ins_fail(rig->stand_ins, "out", 1, RW_ERROR_TECHNICAL, "down");
  rw_rig_send(rig, H("M5"));
  rw_rig_send(rig, "unreadable");

  g_assert_cmpuint(rw_rig_figures(rig, "in")->count, ==, 6);
  g_assert_cmpuint(rw_rig_figures(rig, "in")->errors, ==, 1);
  g_assert_cmpuint(rw_rig_figures(rig, "f")->count, ==, 5);
  g_assert_cmpuint(rw_rig_figures(rig, "f")->time.count, ==, 5);
  g_assert_cmpuint(rw_rig_figures(rig, "bin")->count, ==, 2);
  g_assert_cmpuint(rw_rig_figures(rig, "unused")->count, ==, 0);
  const RwFigures *out = rw_rig_figures(rig, "out");
  g_assert_cmpuint(out->count, ==, 4);
  g_assert_cmpuint(out->errors, ==, 1);
  g_assert_cmpuint(out->delivered, ==, 2);
  g_assert_cmpuint(out->time.count, ==, 2);
  g_assert_cmpuint(out->waiting, ==, 1);
  g_assert_cmpuint(out->retries, ==, 1);

  g_assert_cmpuint(count_along(rig, "in", RW_PORT_OUT, "f"), ==, 5);
  g_assert_cmpuint(count_along(rig, "f", RW_PORT_OUT, "out"), ==, 4);
  g_assert_cmpuint(count_along(rig, "f", RW_PORT_NO_MATCH, "bin"), ==, 1);
  g_assert_cmpuint(count_along(rig, "out", RW_PORT_ERROR, "bin"), ==, 1);
  g_assert_cmpuint(count_along(rig, "f", RW_PORT_ERROR, "unused"), ==, 0);
}

static void test_revision_follows_changes(void) {
  RwOffline *rig = rw_rig_new("", IN OUT("out") LINK("in", "out"));
  g_autoptr(RwStatistics) before = rw_runtime_read_statistics(rig->runtime);
  rw_runtime_advance(rig->runtime, G_TIME_SPAN_HOUR);
  g_autoptr(RwStatistics) idle = rw_runtime_read_statistics(rig->runtime);
  rw_rig_send(rig, H("M1"));
  g_autoptr(RwStatistics) after = rw_runtime_read_statistics(rig->runtime);
  g_assert_cmpuint(idle->revision, ==, before->revision);
  g_assert_cmpuint(after->revision, >, before->revision);
  g_assert_cmpuint(rw_statistics_find(before, "main", "in")->count, ==, 0);
}

static void test_percentile_within_an_eighth(void) {
  for (gint64 value = 1; value < (gint64)18 * 60 * 1000000000; value += value / 9 + 1) {
    RwHistogram histogram = {0};
    rw_histogram_add(&histogram, value);
    g_assert_cmpint(ABS(rw_histogram_percentile(&histogram, 0.5) - value), <=, value / 8);
  }
}

static void test_percentile_finds_the_tail(void) {
  RwHistogram histogram = {0};
  g_assert_cmpint(rw_histogram_mean(&histogram), ==, 0);
  g_assert_cmpint(rw_histogram_percentile(&histogram, 0.99), ==, 0);
  for (int i = 0; i < 100; i++)
    rw_histogram_add(&histogram, i < 98 ? 2 : 1002);
  g_assert_cmpint(rw_histogram_mean(&histogram), ==, 22);
  g_assert_cmpint(rw_histogram_percentile(&histogram, 0.5), ==, 2);
  g_assert_cmpint(rw_histogram_percentile(&histogram, 0.99), >, 870);
}

static void test_durations_in_words(void) {
  g_assert_cmpstr(rw_test_keep(rw_format_duration(1200)), ==, "1.2 µs");
  g_assert_cmpstr(rw_test_keep(rw_format_duration(12000)), ==, "12 µs");
  g_assert_cmpstr(rw_test_keep(rw_format_duration(999900)), ==, "1.0 ms");
  g_assert_cmpstr(rw_test_keep(rw_format_duration(999900000)), ==, "1.0 s");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/statistics/components-and-connectors", test_components_and_connectors);
  g_test_add_func("/statistics/revision-follows-changes", test_revision_follows_changes);
  g_test_add_func("/statistics/percentile-within-an-eighth", test_percentile_within_an_eighth);
  g_test_add_func("/statistics/percentile-finds-the-tail", test_percentile_finds_the_tail);
  g_test_add_func("/statistics/durations-in-words", test_durations_in_words);
  return g_test_run();
}
