#include "tests/support/support.h"

#define HEAD H("M1") "\r"

/* @before and @after are what follows the header. */
#define assert_edit(before, kind, path, value, after) \
  g_assert_cmpstr(edit(HEAD before, RW_EDIT_##kind, path, value), ==, HEAD after)

static const char *edit(const char *text, RwEditKind kind, const char *path, const char *value) {
  return rw_test_text(rw_test_edit(rw_test_kept_message(text, (RwEncoding){0}), kind, path, value, NULL));
}

static void test_setting_replaces_one_place(void) {
  assert_edit("PID|1||a^b~c^d|e\r", SET, "PID-3.2", "X", "PID|1||a^X~c^d|e\r");
  assert_edit("PID|1||a^b~c^d|e\r", SET, "PID-3[2]", "X", "PID|1||a^b~X|e\r");
  assert_edit("PID|1||a^b~c^d|e\r", SET, "PID-3", "X", "PID|1||X|e\r");
  assert_edit("PID|1||a&b^c", SET, "PID-3.1.2", "", "PID|1||a&^c");
  assert_edit("OBX|1\rOBX|2\r", SET, "OBX[2]-1", "\"\"", "OBX|1\rOBX|\"\"\r");
  g_assert_cmpstr(edit("MSH|^~\\&|A|B", RW_EDIT_SET, "MSH-5", "LAB"), ==, "MSH|^~\\&|A|B|LAB");
}

static void test_setting_makes_the_way_to_an_absent_place(void) {
  assert_edit("PID|1\r", SET, "PID-3[2].3.2", "X", "PID|1||~^^&X\r");
  assert_edit("PID|1\r", SET, "PID-3", "", "PID|1||\r");
  assert_edit("PID\r", SET, "PID-1", "X", "PID|X\r");
  assert_edit("PID|1\r", SET, "ZZZ-2", "X", "PID|1\rZZZ||X\r");
  assert_edit("OBX|1\rPV1|1\r", SET, "OBX[2]-1", "2", "OBX|1\rOBX|2\rPV1|1\r");
}

static void test_a_new_segment_ends_as_the_others_do(void) {
  g_assert_cmpstr(edit(H("1") "\nPID|1\n", RW_EDIT_SET, "ZZZ-1", "X"), ==, H("1") "\nPID|1\nZZZ|X\n");
  g_assert_cmpstr(edit(H("1") "\r\nPID|1", RW_EDIT_INSERT, "PID", "EVN|A"), ==, H("1") "\r\nEVN|A\r\nPID|1");
}

static void test_setting_escapes_the_value(void) {
  assert_edit("NTE|1||\r", SET, "NTE-3", "one\rtwo|three", "NTE|1||one\\X0D\\two\\F\\three\r");
  assert_edit("NTE|1||\r", SET, "NTE-3", "^~\\&#\n\x1C\t", "NTE|1||\\S\\\\R\\\\E\\\\T\\#\\X0A\\\\X1C\\\t\r");
  g_assert_cmpstr(edit("MSH!^~`&#!A", RW_EDIT_SET, "MSH-3", "|!\\#"), ==, "MSH!^~`&#!|`F`\\`P`");
  g_assert_cmpstr(edit("MSH|^~|A", RW_EDIT_SET, "MSH-3", "R&D a\\b"), ==, "MSH|^~|R&D a\\b");
}

static void test_other_bytes_stay_as_they_were(void) {
#define ODD "NTE|1||a\\X0D0A\\b\\X0d\\\\X0A\\c\\.br\\d\\H\\e\\N\\|1\\2|\xFF^^||\r\r  junk\r"
  assert_edit(ODD "PID|1", SET, "PID-1", "2", ODD "PID|2");
}

static void test_setting_the_same_value_keeps_its_spelling(void) {
  assert_edit("NTE|1||a\\.br\\\\H\\b\r", SET, "NTE-3", "a\n\\H\\b", "NTE|1||a\\.br\\\\H\\b\r");
  assert_edit("PID|a^b\r", SET, "PID-1", "a^b", "PID|a^b\r");
}

static void test_raw_values_keep_their_parts(void) {
  assert_edit("PID|1|x\r", SET_RAW, "PID-1", "a^b~c\\T\\", "PID|a^b~c\\T\\|x\r");
  assert_edit("PID|1\rPV1|1\r", SET_RAW, "PID", "PID|2|3", "PID|2|3\rPV1|1\r");
}

static void test_segments_and_repeats_are_inserted(void) {
  assert_edit("OBX|1\rOBX|2\r", INSERT, "OBX[2]", "NTE|x", "OBX|1\rNTE|x\rOBX|2\r");
  assert_edit("OBX|1\rPV1|1\r", INSERT, "OBX[2]", "OBX|2", "OBX|1\rOBX|2\rPV1|1\r");
  assert_edit("PID|a~b\r", INSERT, "PID-1[1]", "X^Y", "PID|X^Y~a~b\r");
  assert_edit("PID|a~b\r", INSERT, "PID-1[2]", "X", "PID|a~X~b\r");
  assert_edit("PID|a~b\r", INSERT, "PID-1[3]", "X", "PID|a~b~X\r");
  assert_edit("PID||z\r", INSERT, "PID-1[1]", "X", "PID|X|z\r");
}

static void test_removing_keeps_the_neighbours_in_place(void) {
  assert_edit("OBX|1\rOBX|2\rOBX|3\r", REMOVE, "OBX[2]", "", "OBX|1\rOBX|3\r");
  assert_edit("OBX|1\r", REMOVE, "OBX", "", "");
  assert_edit("PID|a~b~c|z\r", REMOVE, "PID-1[1]", "", "PID|b~c|z\r");
  assert_edit("PID|a~b~c|z\r", REMOVE, "PID-1[3]", "", "PID|a~b|z\r");
  assert_edit("PID|a|z\r", REMOVE, "PID-1[1]", "", "PID||z\r");
  assert_edit("PID|a^b|z\r", REMOVE, "PID-1.1", "", "PID|^b|z\r");
  assert_edit("PID|a\r", REMOVE, "PID-9", "", "PID|a\r");
  assert_edit("PID|a\r", REMOVE, "PV1", "", "PID|a\r");
}

static void test_edits_that_would_break_the_message_are_refused(void) {
  static const struct {
    const char *text;
    RwEditKind kind;
    const char *path, *value, *reason;
  } cases[] = {
      {HEAD, RW_EDIT_SET, "MSH-1", "!", "defines the delimiters"},
      {HEAD, RW_EDIT_SET_RAW, "MSH-2", "^~", "defines the delimiters"},
      {HEAD, RW_EDIT_REMOVE, "MSH", "", "name a field"},
      {HEAD, RW_EDIT_SET, "PID", "PID|1", "name a field"},
      {HEAD, RW_EDIT_SET, "OBX[*]-5", "x", "one by one"},
      {HEAD, RW_EDIT_SET, "OBX[3]-5", "x", "before it are missing"},
      {HEAD, RW_EDIT_SET_RAW, "PID-3", "a|b", "end it early"},
      {HEAD, RW_EDIT_SET_RAW, "PID-3.1", "a^b", "end it early"},
      {HEAD, RW_EDIT_INSERT, "PID", "PID|1\rPV1|1", "end it early"},
      {HEAD, RW_EDIT_INSERT, "PID", "hello", "whole segment"},
      {HEAD, RW_EDIT_INSERT, "PID-3", "x", "a segment or a repeat"},
      {"MSH|^~|A", RW_EDIT_SET, "MSH-3", "a^b", "no escape character"},
      {"MSH|^~|A", RW_EDIT_SET, "MSH-3.1.2", "b", "does not define the delimiter"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(RwMessage) message = rw_test_message(cases[i].text);
    g_autoptr(GError) error = NULL;
    g_assert_null(rw_test_edit(message, cases[i].kind, cases[i].path, cases[i].value, &error));
    rw_assert_contains(error->message, cases[i].path);
    rw_assert_invalid(&error, cases[i].reason);
  }
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/formats/hl7-edit/setting-replaces-one-place", test_setting_replaces_one_place);
  g_test_add_func("/formats/hl7-edit/setting-makes-the-way-to-an-absent-place",
                  test_setting_makes_the_way_to_an_absent_place);
  g_test_add_func("/formats/hl7-edit/a-new-segment-ends-as-the-others-do",
                  test_a_new_segment_ends_as_the_others_do);
  g_test_add_func("/formats/hl7-edit/setting-escapes-the-value", test_setting_escapes_the_value);
  g_test_add_func("/formats/hl7-edit/other-bytes-stay-as-they-were", test_other_bytes_stay_as_they_were);
  g_test_add_func("/formats/hl7-edit/setting-the-same-value-keeps-its-spelling",
                  test_setting_the_same_value_keeps_its_spelling);
  g_test_add_func("/formats/hl7-edit/raw-values-keep-their-parts", test_raw_values_keep_their_parts);
  g_test_add_func("/formats/hl7-edit/segments-and-repeats-are-inserted",
                  test_segments_and_repeats_are_inserted);
  g_test_add_func("/formats/hl7-edit/removing-keeps-the-neighbours-in-place",
                  test_removing_keeps_the_neighbours_in_place);
  g_test_add_func("/formats/hl7-edit/edits-that-would-break-the-message-are-refused",
                  test_edits_that_would_break_the_message_are_refused);
  return g_test_run();
}
