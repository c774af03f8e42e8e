#include "tests/support/process.h"
#include "tests/support/support.h"

#define FEED(settings)                                                                 \
  "<input id='in' type='mllp-server'/>\n<output id='out' type='mllp-client' " settings \
  "/><connector from='in' to='out'/>"

static void test_examples_are_clean(void) {
  g_autoptr(GDir) examples = g_dir_open(rw_test_source_path("data/examples"), 0, NULL);
  guint count = 0;
  for (const char *name; (name = g_dir_read_name(examples)); count++) {
    g_auto(RwResult) result = RW_CLI("check", rw_test_source_path(rw_test_format("data/examples/%s", name)));
    g_assert_cmpstr(result.out, ==, "");
    g_assert_cmpint(result.status, ==, 0);
  }
  g_assert_cmpuint(count, >=, 2);
}

static void test_advice_alone_succeeds(void) {
  const char *project = rw_test_write_project("", FEED("port='1' host='$(Site)'"));
  g_auto(RwResult) result = RW_CLI("check", project);
  g_assert_cmpstr(
      result.out, ==,
      rw_test_format(
          "%s/main.route.xml:1: advice: The route has no error handler, so failed messages wait in the "
          "Error Queue [no-error-handler]\n",
          project));
  g_assert_cmpint(result.status, ==, 0);
}

static void test_errors(void) {
  const char *project = rw_test_write_project("", FEED("port='$(Site)'"));
  g_auto(RwResult) result = RW_CLI("check", "--json", project);
  rw_assert_contains(result.out, "\"line\":3,\"severity\":\"error\"");
  g_assert_cmpint(result.status, ==, 1);

  g_auto(RwResult) mended = RW_CLI("check", "--set", "Site=7", project);
  g_assert_cmpint(mended.status, ==, 0);
  g_auto(RwResult) missing = RW_CLI("check", rw_test_path("nothing"));
  g_assert_cmpint(missing.status, ==, 2);
}

static void test_surplus_brace(void) {
  rw_test_write("project/a.js", "if (1) {\n}\n}\n\n// {}\nif (2) { log('}'); }\n");
  g_auto(RwResult) result =
      RW_CLI("check", rw_test_write_project("", "<filter id='a' type='javascript' script='a.js'/>"));
  rw_assert_contains(result.out, "a.js:3: error: SyntaxError: This “}” closes nothing");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/check/examples-are-clean", test_examples_are_clean);
  g_test_add_func("/check/advice-alone-succeeds", test_advice_alone_succeeds);
  g_test_add_func("/check/errors", test_errors);
  g_test_add_func("/check/surplus-brace", test_surplus_brace);
  return g_test_run();
}
