#include "engine/core/charset.h"
#include "engine/formats/hl7/hl7.h"
#include "tests/support/support.h"

#define NAMED(label, name) H("M1") "||||||" label "\rPID|1||1||" name "\r"
#define UNDECLARED(name) H("M1") "\rPID|1||1||" name "\r"

static const RwEncoding latin = {"ISO-8859-1", FALSE};

static RwMessage *message_of(const char *text) {
  return rw_test_kept_message(text, (RwEncoding){0});
}

static const char *write_as(const RwMessage *message, const char *charset, GError **error) {
  g_autoptr(GBytes) bytes = rw_message_write(message, charset, error);
  return bytes ? rw_test_bytes_to_text(bytes) : NULL;
}

static void test_each_message_is_read_as_it_declares(void) {
  static const char *const cases[][2] = {
      {NAMED("8859/1", "T\xE9st"), "Tést"},
      {NAMED("8859/1", "T\\XE9\\st"), "Tést"},
      {NAMED("UNICODE UTF-8", "Tést"), "Tést"},
      {NAMED("utf-8 ", "Tést"), "Tést"},
      {NAMED("8859/2", "\xA3ost"), "Łost"},
      {NAMED("8859/15", "\xA4"), "€"},
      {NAMED("Windows-1252", "\x80"), "€"},
      {NAMED("KS X 1001", "\xB1\xE8"), "김"},
      {NAMED("\"\"", "Tést"), "Tést"},
      {UNDECLARED("Tést"), "Tést"},
      {RW_UTF8_BOM NAMED("8859/1", "Tést"), "Tést"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpstr(rw_test_get(message_of(cases[i][0]), "PID-5"), ==, cases[i][1]);
}

static void test_half_a_character_is_no_delimiter(void) {
  static const char *const cases[][2] = {
      {NAMED("BIG-5", "\xB3\x5C\xB7\x7C^x~y\\T\\"), "許會"},
      {NAMED("GB 18030-2000", "\x81\x7C^x~y\\T\\"), "亅"},
      {NAMED("ISO IR14", "\x95\x5C\x83\x7C^x~y\\T\\"), "表ポ"},
      {NAMED("Shift_JIS", "\x95\x5C^x~y\\T\\"), "表"},
      {NAMED("~ISO IR87", "\x1B$B\x46\x7C\x4B\x5C\x1B(B^x~y\\T\\"), "日本"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    const RwMessage *message = message_of(cases[i][0]);
    g_assert_cmpstr(rw_test_get(message, "PID-5.1"), ==, cases[i][1]);
    g_assert_cmpstr(rw_test_get(message, "PID-5[2]"), ==, "y&");
    g_assert_cmpstr(rw_test_text(rw_test_edit(message, RW_EDIT_SET, "ZZZ-1", "z", NULL)), ==,
                    rw_test_format("%sZZZ|z\r", cases[i][0]));
  }
}

static void test_passing_through_converts_nothing(void) {
  static const char *const texts[] = {UNDECLARED("\xFF\xFE"), NAMED("KLINGON", "\xE9"),
                                      NAMED("~ISO IR87", "\x1B$B\x46\x7C\x1B(B\x1B$B\x4B\x5C\x1B(B")};
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
    g_assert_cmpstr(rw_test_get(message_of(texts[i]), "PID-3"), ==, "1");
    g_assert_cmpstr(write_as(message_of(texts[i]), NULL, NULL), ==, texts[i]);
  }
}

static void test_the_setting_yields_to_the_message_unless_forced(void) {
  g_assert_cmpstr(rw_test_get(rw_test_kept_message(UNDECLARED("T\xE9st"), latin), "PID-5"), ==, "Tést");
  g_assert_cmpstr(rw_test_get(rw_test_kept_message(NAMED("UNICODE UTF-8", "é"), latin), "PID-5"), ==, "é");
  const RwMessage *forced = rw_test_kept_message(NAMED("ASCII", "\xE9"), (RwEncoding){latin.charset, TRUE});
  g_assert_cmpstr(rw_test_get(forced, "PID-5"), ==, "é");
  g_assert_cmpstr(rw_test_get(rw_test_edit(forced, RW_EDIT_SET, "MSH-18", "UNICODE UTF-8", NULL), "PID-5"),
                  ==, "é");
}

static void test_undecodable_text_names_the_field_and_the_setting(void) {
  static const char *const texts[] = {UNDECLARED("T\xE9st"), NAMED("ASCII", "é"), NAMED("KLINGON", "é"),
                                      NAMED("UTF-8//IGNORE", "\xE9x"), UNDECLARED("\xED\xA0\x80")};
  g_autoptr(RwPath) path = rw_path_parse(&rw_hl7_format, "PID-5", NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(rw_message_get_values(message_of(texts[i]), path, &error));
    rw_assert_contains(error->message, "“charset”");
    rw_assert_invalid(&error, "PID-5");
    g_assert_null(rw_message_to_text(message_of(texts[i]), &error));
    rw_assert_invalid(&error, "PID-5");
  }
}

static void test_writing_converts_and_declares(void) {
  g_assert_cmpstr(write_as(message_of(NAMED("UNICODE UTF-8", "Tést")), latin.charset, NULL), ==,
                  NAMED("8859/1", "T\xE9st"));
  g_assert_cmpstr(write_as(message_of(UNDECLARED("\\XC3A9\\\\X0D\\")), latin.charset, NULL), ==,
                  NAMED("8859/1", "\xE9\\X0D\\"));
  g_assert_cmpstr(write_as(message_of(NAMED("8859/1", "\xE9|\\X00E9\\")), "UTF-8", NULL), ==,
                  NAMED("UNICODE UTF-8", "é|\\X00E9\\"));
}

static void test_the_wire_has_no_mark_and_no_line_feeds(void) {
  g_assert_cmpstr(write_as(message_of(RW_UTF8_BOM NAMED("8859/1", "é")), NULL, NULL), ==,
                  NAMED("8859/1", "\xE9"));
  g_assert_cmpstr(write_as(message_of(H("M1") "\r\nPID|1\r\n"), NULL, NULL), ==, H("M1") "\rPID|1\r");
  g_assert_cmpstr(write_as(message_of(H("M1") "\nPID|\xFF\n"), NULL, NULL), ==, H("M1") "\rPID|\xFF\r");
}

static void test_a_missing_character_is_an_error(void) {
  g_autoptr(GError) error = NULL;
  g_assert_null(write_as(message_of(UNDECLARED("x\rPID|2|Łest")), latin.charset, &error));
  rw_assert_invalid(&error, "PID[2]-2");
  g_assert_null(rw_test_edit(message_of(NAMED("8859/1", "x")), RW_EDIT_SET, "PID-5.1", "Łest", &error));
  rw_assert_invalid(&error, "PID-5.1");
  g_assert_null(rw_message_with_text(message_of(H("M0")), NAMED("8859/1", "Łest"), &error));
  rw_assert_invalid(&error, "PID-5");
}

static void test_new_text_is_stored_as_declared(void) {
  const RwMessage *message = message_of(NAMED("8859/1", "x"));
  g_assert_cmpstr(rw_test_text(rw_test_edit(message, RW_EDIT_SET, "PID-5", "é", NULL)), ==,
                  NAMED("8859/1", "\xE9"));
  g_autoptr(RwMessage) replaced = rw_message_with_text(message, NAMED("8859/2", "Ł"), NULL);
  g_assert_cmpstr(rw_test_text(replaced), ==, NAMED("8859/2", "\xA3"));
}

static void test_setting_the_label_converts_the_message(void) {
  const RwMessage *message = rw_test_edit(message_of(UNDECLARED("é")), RW_EDIT_SET, "MSH-18", "8859/1", NULL);
  g_assert_cmpstr(rw_test_text(message), ==, NAMED("8859/1", "\xE9"));
  g_assert_cmpstr(rw_test_text(rw_test_edit(message, RW_EDIT_REMOVE, "MSH-18", "", NULL)), ==,
                  NAMED("", "é"));
  g_assert_cmpstr(
      rw_test_text(rw_test_edit(message_of(UNDECLARED("日")), RW_EDIT_SET, "MSH-18", "~ISO IR87", NULL)), ==,
      NAMED("~ISO IR87", "\x1B$B\x46\x7C\x1B(B"));
}

static void test_a_label_that_would_be_untrue_is_refused(void) {
  static const char *const cases[][2] = {
      {"MSH-18", "KLINGON"},         {"MSH-18", "UTF-16"},    {"MSH-18", "UTF-8|"},  {"MSH-18", "UTF-8\r"},
      {"MSH-18", "ASCII//TRANSLIT"}, {"MSH-18[2]", "8859/1"}, {"MSH-18.2", "8859/1"}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(rw_test_edit(message_of(UNDECLARED("é")), RW_EDIT_SET, cases[i][0], cases[i][1], &error));
    rw_assert_invalid(&error, "character set");
  }
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/formats/hl7-charset/each-message-is-read-as-it-declares",
                  test_each_message_is_read_as_it_declares);
  g_test_add_func("/formats/hl7-charset/half-a-character-is-no-delimiter",
                  test_half_a_character_is_no_delimiter);
  g_test_add_func("/formats/hl7-charset/passing-through-converts-nothing",
                  test_passing_through_converts_nothing);
  g_test_add_func("/formats/hl7-charset/the-setting-yields-to-the-message-unless-forced",
                  test_the_setting_yields_to_the_message_unless_forced);
  g_test_add_func("/formats/hl7-charset/undecodable-text-names-the-field-and-the-setting",
                  test_undecodable_text_names_the_field_and_the_setting);
  g_test_add_func("/formats/hl7-charset/writing-converts-and-declares", test_writing_converts_and_declares);
  g_test_add_func("/formats/hl7-charset/the-wire-has-no-mark-and-no-line-feeds",
                  test_the_wire_has_no_mark_and_no_line_feeds);
  g_test_add_func("/formats/hl7-charset/a-missing-character-is-an-error",
                  test_a_missing_character_is_an_error);
  g_test_add_func("/formats/hl7-charset/new-text-is-stored-as-declared", test_new_text_is_stored_as_declared);
  g_test_add_func("/formats/hl7-charset/setting-the-label-converts-the-message",
                  test_setting_the_label_converts_the_message);
  g_test_add_func("/formats/hl7-charset/a-label-that-would-be-untrue-is-refused",
                  test_a_label_that_would_be_untrue_is_refused);
  return g_test_run();
}
