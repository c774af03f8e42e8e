#include "engine/core/structure.h"
#include "engine/formats/hl7/hl7.h"
#include "tests/support/support.h"

#define assert_reads(text, path, expected) g_assert_cmpstr(rw_test_get(message_of(text), path), ==, expected)
#define assert_note(written, expected) assert_reads(H("M1") "\rNTE|1||" written "|RE\r", "NTE-3", expected)

#define PATIENT \
  H("M1") "\rPID|1||A1^^^X&1.2&ISO~B2^^^Y||Doe^Jo||20000101|F~U|\"\"|\rOBX|1||||a\rOBX|2\rOBX|3||||c~d\r"

static RwMessage *message_of(const char *text) {
  return rw_test_kept_message(text, (RwEncoding){0});
}

static guint count(const char *text, const char *path_text) {
  g_autoptr(RwPath) path = rw_path_parse(&rw_hl7_format, path_text, NULL);
  guint found = 0;
  g_assert_true(rw_message_count(message_of(text), path, &found, NULL));
  return found;
}

static void test_paths_reach_every_level(void) {
  assert_reads(PATIENT, "PID-5", "Doe^Jo");
  assert_reads(PATIENT, "PID-5.2", "Jo");
  assert_reads(PATIENT, "pid.5.2", "Jo");
  assert_reads(PATIENT, "PID-3.4", "X&1.2&ISO");
  assert_reads(PATIENT, "PID-3.4.2", "1.2");
  assert_reads(PATIENT, "PID-7.1.1", "20000101");
  assert_reads(PATIENT, "OBX[3]-5[2]", "d");
  assert_reads(PATIENT, "OBX[2]", "OBX|2");
}

static void test_header_fields_count_the_separator(void) {
  assert_reads(PATIENT, "MSH-1", "|");
  assert_reads(PATIENT, "MSH-2", "^~\\&");
  assert_reads(PATIENT, "MSH-2.1", "^~\\&");
  assert_reads(PATIENT, "MSH-2[*]", "^~\\&");
  assert_reads(PATIENT, "MSH-3", "SND");
  assert_reads(PATIENT, "MSH-9.2", "A08");
}

static void test_absent_empty_and_null_differ(void) {
  assert_reads(PATIENT, "PID-2", "");
  assert_reads(PATIENT, "PID-9", "\"\"");
  assert_reads(PATIENT, "PID-10", "");
  static const char *const absent[] = {"PID-11", "PID-5.3", "PID-5.1.2", "PID-3[3]",
                                       "PV1-1",  "OBX[4]",  "MSH-13"};
  for (gsize i = 0; i < G_N_ELEMENTS(absent); i++)
    assert_reads(PATIENT, absent[i], NULL);
}

static void test_repeats_are_all_kept(void) {
  assert_reads(PATIENT, "PID-3", "A1^^^X&1.2&ISO~B2^^^Y");
  assert_reads(PATIENT, "PID-3.1", "A1");
  assert_reads(PATIENT, "PID-3[2].1", "B2");
  assert_reads(PATIENT, "PID-3[*].4.2", "1.2;(absent)");
  assert_reads(PATIENT, "PID-8[*]", "F;U");
  assert_reads(PATIENT, "OBX[*]-5", "a;(absent);c~d");
  assert_reads(PATIENT, "OBX[*]-5[*]", "a;c;d");
  assert_reads(PATIENT, "NTE[*]-3", "");
}

static void test_segments_and_repeats_are_counted(void) {
  g_assert_cmpuint(count(PATIENT, "OBX"), ==, 3);
  g_assert_cmpuint(count(PATIENT, "NTE"), ==, 0);
  g_assert_cmpuint(count(PATIENT, "PID-3"), ==, 2);
  g_assert_cmpuint(count(PATIENT, "PID-2"), ==, 0);
  g_assert_cmpuint(count(PATIENT, "OBX[*]-5"), ==, 3);
  g_assert_cmpuint(count(PATIENT, "MSH-2"), ==, 1);
}

static void test_bad_paths_say_what_is_wrong(void) {
  static const char *const cases[][2] = {
      {"", "three characters"},      {"PI-5", "three characters"}, {"1ID-5", "three characters"},
      {"PID-", "number is missing"}, {"PID-0", "count from 1"},    {"OBX[0]-5", "count from 1"},
      {"OBX[2-5", "“]” is missing"}, {"PID-5.*", "is missing"},    {"PID-5.1.1.1", "more after"},
      {"PID-5.1[2]", "more after"},  {"PID5", "more after"},       {"PID-4294967297", "above a million"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(rw_path_parse(&rw_hl7_format, cases[i][0], &error));
    rw_assert_invalid(&error, cases[i][1]);
  }
}

static void test_truncation_character_shifts_nothing(void) {
  static const char *const versions[] = {"2.7", "2.5.1"};
  for (gsize i = 0; i < G_N_ELEMENTS(versions); i++) {
    const char *text =
        rw_test_format("MSH|^~\\&#|SND|SF|RCV|RF|2024||ADT^A08|M1|P|%s\rNTE|1||bed #4|\\P\\5\r", versions[i]);
    assert_reads(text, "MSH-3", "SND");
    assert_reads(text, "MSH-10", "M1");
    assert_reads(text, "NTE-3.1", "bed #4");
    assert_reads(text, "NTE-4", "#5");
  }
  assert_note("\\P\\5", "\\P\\5");
}

static void test_delimiters_come_from_the_message(void) {
  assert_reads("MSH|^~|SND\rNTE|1||R&D a\\F\\b\r", "NTE-3.1.1", "R&D a\\F\\b");
  assert_reads("MSH|^~\\|SND\rNTE|1||R&D a\\F\\b\\T\\\r", "NTE-3.1.1", "R&D a|b\\T\\");
  assert_reads("MSH|^|SND\rNTE|1||a~b^c\r", "NTE-3[1].1", "a~b");
  assert_reads("MSH#$*`@#SND\rNTE#1##x*a|b$c@d^`F`\r", "NTE-3[2].2.2", "d^#");
  assert_reads("MSH|^~\\&", "MSH-3", NULL);
  assert_reads("MSH|^~\\\\&|SND\rNTE|1||a&b\\F\\\r", "NTE-3.1.2", "b|");
}

static void test_what_is_not_hl7_is_refused(void) {
  static const char *const cases[][2] = {
      {"", "does not start with an MSH"},
      {"PID|1\r", "does not start with an MSH"},
      {"FHS|^~\\&\r" H("M1"), "batch"},
      {"MSH", "MSH-2"},
      {"MSH||SND\r", "MSH-2"},
      {"MSH|^^\\&|SND\r", "MSH-2"},
      {"MSH|^~\\&#!|SND\r", "MSH-2"},
      {"MSH|SND|SF\r", "MSH-2"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(rw_message_get_index(message_of(cases[i][0]), &error));
    rw_assert_invalid(&error, cases[i][1]);
  }
}

static void test_escapes_are_undone_once(void) {
  assert_note("\\F\\\\S\\\\T\\\\R\\\\E\\", "|^&~\\");
  assert_note("x\\E\\F\\E\\y", "x\\F\\y");
  assert_note("\\X5C\\F\\X5C\\", "\\F\\");
  assert_note("\\E\\X41\\E\\", "\\X41\\");
}

static void test_a_value_with_parts_stays_as_written(void) {
  assert_note("a\\T\\b^c", "a\\T\\b^c");
  assert_note("a\\T\\b~c", "a\\T\\b~c");
  assert_reads(H("M1") "\rNTE|1||a\\T\\b^c", "NTE-3.1", "a&b");
}

static void test_a_lone_escape_character_is_text(void) {
  assert_note("take 1\\2 tablet", "take 1\\2 tablet");
  assert_reads(H("M1") "\rNTE|1||take 1\\2 tablet|RE", "NTE-4", "RE");
  assert_note("end\\", "end\\");
  assert_note("\\\\host\\dir\\file", "\\\\host\\dir\\file");
  assert_note("1\\2 and\\T\\3", "1\\2 and&3");
  assert_note("\\X0\\ \\XZZ\\", "\\X0\\ \\XZZ\\");
}

static void test_hex_and_formatting_escapes(void) {
  assert_note("a\\X0D0A\\b\\X0D\\\\X0A\\c\\.br\\d\\H\\e\\N\\", "a\r\nb\r\nc\nd\\H\\e\\N\\");
  assert_note("\\XC3A9\\ \\Xc3\\\\Xa9\\", "é é");
  assert_note("\\H\\F\\N\\ \\.in +4\\ \\Zab\\", "\\H\\F\\N\\ \\.in +4\\ \\Zab\\");
}

static void test_the_header_decides_what_a_line_feed_is(void) {
  assert_reads(H("M1") "\rOBX|1|TX|R||one\n\ntwo\r", "OBX-5", "one\n\ntwo");
  assert_reads(H("M1") "\rOBX|1|TX|R||one\nPID|2\r", "PID-1", NULL);
  assert_reads(H("M1") "\rPID|1||7\n", "PID-3", "7");
  assert_reads(H("M2") "\nPID|1||7\n\nPV1|1\n", "PID-3", "7");
  assert_reads(H("M2") "\nPID|1||7\rPV1|1\n", "PV1-1", "1");
  assert_reads(H("M3") "\r\nOBX|1|TX|R||one\ntwo\r\nNTE|1\nZZZ|2\r\n", "OBX-5", "one\ntwo");
  assert_reads(H("M3") "\r\nNTE|1\nZZZ|2\r\n", "ZZZ-1", "2");
  assert_reads(H("M3") "\r\nNTE|1\n\r\nPV1\r\n", "NTE-1", "1");
}

static void test_segments_need_not_fit_a_grammar(void) {
  const char *text = H("M1") "\rSPM|1\rORC|NW|P1\rOBR|1|P1\rZXA|k\rwhat\rORC|NW|P2\rOBR|2|P2\rPID|1\r";
  assert_reads(text, "ORC[*]-2", "P1;P2");
  assert_reads(text, "ZXA-1", "k");
  assert_reads(text, "PID-1", "1");
  g_autoptr(GBytes) written = rw_message_write(message_of(text), NULL, NULL);
  g_assert_cmpstr(rw_test_bytes_to_text(written), ==, text);
}

static void test_listed_paths_name_their_values(void) {
  g_autoptr(GPtrArray) paths =
      rw_message_list_paths(message_of("MSH|^~\\&|S\rPID|||a^b&c~d||e&f\rNTE\rnte|1\rNTE|2\r"), NULL);
  g_ptr_array_add(paths, NULL);
  g_assert_cmpstr(
      rw_test_keep(g_strjoinv(" ", (char **)paths->pdata)), ==,
      "MSH-1 MSH-2 MSH-3 PID-3[1].1 PID-3[1].2.1 PID-3[1].2.2 PID-3[2] PID-5.1.1 PID-5.1.2 NTE[2]-1 NTE[3]-1");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/formats/hl7-read/paths-reach-every-level", test_paths_reach_every_level);
  g_test_add_func("/formats/hl7-read/header-fields-count-the-separator",
                  test_header_fields_count_the_separator);
  g_test_add_func("/formats/hl7-read/absent-empty-and-null-differ", test_absent_empty_and_null_differ);
  g_test_add_func("/formats/hl7-read/repeats-are-all-kept", test_repeats_are_all_kept);
  g_test_add_func("/formats/hl7-read/segments-and-repeats-are-counted",
                  test_segments_and_repeats_are_counted);
  g_test_add_func("/formats/hl7-read/bad-paths-say-what-is-wrong", test_bad_paths_say_what_is_wrong);
  g_test_add_func("/formats/hl7-read/truncation-character-shifts-nothing",
                  test_truncation_character_shifts_nothing);
  g_test_add_func("/formats/hl7-read/delimiters-come-from-the-message",
                  test_delimiters_come_from_the_message);
  g_test_add_func("/formats/hl7-read/what-is-not-hl7-is-refused", test_what_is_not_hl7_is_refused);
  g_test_add_func("/formats/hl7-read/escapes-are-undone-once", test_escapes_are_undone_once);
  g_test_add_func("/formats/hl7-read/a-value-with-parts-stays-as-written",
                  test_a_value_with_parts_stays_as_written);
  g_test_add_func("/formats/hl7-read/a-lone-escape-character-is-text", test_a_lone_escape_character_is_text);
  g_test_add_func("/formats/hl7-read/hex-and-formatting-escapes", test_hex_and_formatting_escapes);
  g_test_add_func("/formats/hl7-read/the-header-decides-what-a-line-feed-is",
                  test_the_header_decides_what_a_line_feed_is);
  g_test_add_func("/formats/hl7-read/segments-need-not-fit-a-grammar", test_segments_need_not_fit_a_grammar);
  g_test_add_func("/formats/hl7-read/listed-paths-name-their-values", test_listed_paths_name_their_values);
  return g_test_run();
}
