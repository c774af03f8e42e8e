#include "tests/support/process.h"
#include "tests/support/support.h"

static const char *name_of(const char *folder) {
  g_autoptr(RwProject) project = rw_test_load(folder);
  return rw_test_keep(g_strdup(rw_project_get_name(project)));
}

static void test_a_new_project_passes_its_check(void) {
  const char *folder = rw_test_path("work/Hôpital");
  g_auto(RwResult) made = RW_CLI("new", folder);
  g_assert_cmpint(made.status, ==, 0);
  rw_assert_contains(made.out, folder);
  g_assert_cmpstr(name_of(folder), ==, "Hôpital");
  g_auto(RwResult) checked = RW_CLI("check", folder);
  g_assert_cmpint(checked.status, ==, 0);
}

static void test_it_can_be_named(void) {
  g_auto(RwResult) made = RW_CLI("new", "--name", "A&E <é>", rw_test_path("project"));
  g_assert_cmpint(made.status, ==, 0);
  g_assert_cmpstr(name_of(rw_test_path("project")), ==, "A&E <é>");
}

static void test_nothing_is_overwritten(void) {
  const char *file = rw_test_write("project/project.xml", "mine");
  const char *const targets[] = {rw_test_path("project"), file};
  for (gsize i = 0; i < G_N_ELEMENTS(targets); i++) {
    g_auto(RwResult) made = RW_CLI("new", targets[i]);
    g_assert_cmpint(made.status, ==, 2);
    rw_assert_contains(made.err, targets[i]);
    g_assert_cmpstr(rw_test_read(file), ==, "mine");
  }
}

static void test_wrong_usage_exits_with_2(void) {
  RwResult results[] = {RW_CLI("new"), RW_CLI("new", rw_test_path("a"), rw_test_path("b")), RW_CLI("knew"),
                        RW_CLI(NULL)};
  for (gsize i = 0; i < G_N_ELEMENTS(results); i++) {
    g_auto(RwResult) result = results[i];
    g_assert_cmpint(result.status, ==, 2);
    g_assert_cmpstr(result.out, ==, "");
    rw_assert_contains(result.err, "Usage:");
  }
}

static void test_every_command_has_help(void) {
  static const char *const commands[] = {"new", "check", "run", "get", "queue"};
  g_auto(RwResult) overview = RW_CLI("--help");
  g_assert_cmpint(overview.status, ==, 0);
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
    rw_assert_contains(overview.out, rw_test_format("\n  %s ", commands[i]));
    g_auto(RwResult) help = RW_CLI(commands[i], "--help");
    g_assert_cmpint(help.status, ==, 0);
    rw_assert_contains(help.out, rw_test_format("routewright-cli %s", commands[i]));
  }
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/cli/new/a-new-project-passes-its-check", test_a_new_project_passes_its_check);
  g_test_add_func("/cli/new/it-can-be-named", test_it_can_be_named);
  g_test_add_func("/cli/new/nothing-is-overwritten", test_nothing_is_overwritten);
  g_test_add_func("/cli/new/wrong-usage-exits-with-2", test_wrong_usage_exits_with_2);
  g_test_add_func("/cli/new/every-command-has-help", test_every_command_has_help);
  return g_test_run();
}
