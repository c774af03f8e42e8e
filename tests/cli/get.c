#include "tests/support/process.h"
#include "tests/support/support.h"

#define TWO H("M1") "\rPID|1||a~b||T\\T\\é^x\rNTE|||one\\.br\\two\x1B\r" H("M2") "\rPID|2|\r"

/* With an empty @err, nothing may be said on standard error. */
static void check(RwResult result, int status, const char *out, const char *err) {
  if (*err)
    rw_assert_contains(result.err, err);
  else
    g_assert_cmpstr(result.err, ==, "");
  g_assert_cmpstr(result.out, ==, out);
  g_assert_cmpint(result.status, ==, status);
  rw_result_clear(&result);
}

static RwResult run_in_shell(const char *command, const char *file) {
  return rw_process_run((const char *const[]){"/bin/sh", "-c", command, RW_CLI_PATH, file, NULL});
}

static void test_each_message_takes_one_line(void) {
  const char *file = rw_test_write("two.hl7", TWO);
  check(RW_CLI("get", "PID-5.1", file), 0, "T&é\n\n", "");
  check(RW_CLI("get", "PID-3[*]", file), 0, "a\tb\n\n", "");
  check(RW_CLI("get", "NTE-3", file), 0, "one\\ntwo\\x1B\n\n", "");
  check(RW_CLI("get", "MSH-10", file, file), 0, "M1\nM2\nM1\nM2\n", "");
}

static void test_json_keeps_absent_and_empty_apart(void) {
  const char *file = rw_test_write("two.hl7", TWO);
  check(RW_CLI("get", "--json", "PID-4", file), 0, "\"\"\nnull\n", "");
  check(RW_CLI("get", "PID-3[*]", file, "--json"), 0, "[\"a\",\"b\"]\n[]\n", "");
  check(RW_CLI("get", "--json", "NTE[*]-3", file), 0, "[\"one\\ntwo\\u001b\"]\n[]\n", "");
}

static void test_input_may_be_a_pipe_or_start_with_a_dash(void) {
  const char *file = rw_test_write("-two", TWO);
  check(run_in_shell("cat \"$1\" | \"$0\" get MSH-10 -", file), 0, "M1\nM2\n", "");
  check(run_in_shell("cd \"${1%/*}\" && \"$0\" get MSH-10 -- -two", file), 0, "M1\nM2\n", "");
}

static void test_a_flaw_that_leaves_the_values_is_a_warning(void) {
  check(RW_CLI("get", "MSH-10", rw_test_write("batch", "BHS|^~\\&\r" H("M1") "\rBTS|3\r")), 0, "M1\n",
        "batch:3: warning: BTS-1");
  check(RW_CLI("get", "MSH-10", rw_test_write("titled", "Export\n" H("M1"))), 0, "M1\n", "titled:1: warning");
  check(RW_CLI("get", "MSH-10", rw_test_write("quiet-day", "BHS|^~\\&\rBTS|0\r")), 0, "", "");
}

static void test_a_bad_message_does_not_stop_the_rest(void) {
  check(RW_CLI("get", "MSH-10", rw_test_write("in", H("M1") "\nMSH|^^|\n" H("M3"))), 1, "M1\nM3\n",
        "in:2: error: MSH-1");
}

static void test_a_file_without_messages_is_a_finding(void) {
  check(RW_CLI("get", "MSH-10", rw_test_write("empty.hl7", "")), 1, "", "holds no message");
  check(RW_CLI("get", "MSH-10", rw_test_write("notes.txt", "hello")), 1, "", "not a known kind");
}

static void test_the_character_set_can_be_given(void) {
  const char *silent = rw_test_write("silent.hl7", H("M1") "\rPID|\xE9");
  check(RW_CLI("get", "PID-1", silent), 1, "", "PID-1 is not text in UTF-8");
  check(RW_CLI("get", "--charset", "8859/1", "PID-1", silent), 0, "é\n", "");
  const char *wrong = rw_test_write("wrong.hl7", H("M1") "||||||8859/1\rPID|é");
  check(RW_CLI("get", "--charset=utf-8", "--force-charset", "PID-1", wrong), 0, "é\n", "");
}

static void test_trouble_exits_with_2(void) {
  const char *file = rw_test_write("one.hl7", H("M1"));
  check(RW_CLI("get", "MSH-10"), 2, "", "Usage: routewright-cli get");
  check(RW_CLI("get", "--jsn", "MSH-10", file), 2, "", "--help");
  check(RW_CLI("get", "PID5", file), 2, "", "not an HL7 field path");
  check(RW_CLI("get", "--charset", "klingon", "MSH-10", file), 2, "", "not a character set");
  check(RW_CLI("get", "MSH-10", rw_test_path("missing.hl7"), file), 2, "M1\n", "missing.hl7");
  check(RW_CLI("get", "MSH-10", g_get_home_dir()), 2, "", "directory");
  check(run_in_shell("\"$0\" get MSH-10 \"$1\" >/dev/full", file), 2, "", "Cannot write");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/cli/get/each-message-takes-one-line", test_each_message_takes_one_line);
  g_test_add_func("/cli/get/json-keeps-absent-and-empty-apart", test_json_keeps_absent_and_empty_apart);
  g_test_add_func("/cli/get/input-may-be-a-pipe-or-start-with-a-dash",
                  test_input_may_be_a_pipe_or_start_with_a_dash);
  g_test_add_func("/cli/get/a-flaw-that-leaves-the-values-is-a-warning",
                  test_a_flaw_that_leaves_the_values_is_a_warning);
  g_test_add_func("/cli/get/a-bad-message-does-not-stop-the-rest", test_a_bad_message_does_not_stop_the_rest);
  g_test_add_func("/cli/get/a-file-without-messages-is-a-finding", test_a_file_without_messages_is_a_finding);
  g_test_add_func("/cli/get/the-character-set-can-be-given", test_the_character_set_can_be_given);
  g_test_add_func("/cli/get/trouble-exits-with-2", test_trouble_exits_with_2);
  return g_test_run();
}
