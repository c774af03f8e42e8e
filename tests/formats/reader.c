#include "engine/formats/reader.h"
#include "engine/formats/hl7/hl7.h"
#include "tests/support/support.h"

#define A "MSH|^~\\&|A"
#define B "MSH|^~\\&|B"

/* @expected has each message as LINE[bytes], stray text as LINE{bytes} and each warning as LINE!. */
#define assert_splits(text, expected) g_assert_cmpstr(read_text(text).pieces, ==, expected)
#define assert_warns(text, part) rw_assert_contains(read_text(text).warnings, part)

typedef struct {
  const char *pieces;
  const char *warnings;
} Reading;

static RwReader *open_bytes(const char *name, RwSpan content, GError **error) {
  const char *path = rw_test_path(name);
  g_assert_true(g_file_set_contents_full(path, content.data, (gssize)content.size,
                                         G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
  g_autoptr(GFile) file = g_file_new_for_path(path);
  return rw_reader_open(file, NULL, (RwEncoding){0}, error);
}

static Reading read_bytes(RwSpan content) {
  g_autoptr(RwReader) reader = open_bytes("in.hl7", content, NULL);
  GString *pieces = g_string_new(NULL);
  GString *warnings = g_string_new(NULL);
  for (RwRead read = {0}; read.kind != RW_READ_END;) {
    g_assert_true(rw_reader_next(reader, &read, NULL));
    if (read.message)
      g_string_append_printf(pieces, read.kind == RW_READ_STRAY ? "%u{%s}" : "%u[%s]", read.line,
                             rw_test_text(read.message));
    if (read.warning) {
      g_string_append_printf(pieces, "%u!", read.line);
      g_string_append(warnings, read.warning);
    }
  }
  return (Reading){rw_test_keep(g_string_free(pieces, FALSE)), rw_test_keep(g_string_free(warnings, FALSE))};
}

static Reading read_text(const char *text) {
  return read_bytes(rw_span_of_string(text));
}

static void test_messages_keep_their_own_line_ends(void) {
  assert_splits(A "\rPID|1\r" B "\r", "1[" A "\rPID|1\r]3[" B "\r]");
  assert_splits("\n" A "\nPID|1\n\n\n" B, "2[" A "\nPID|1\n]6[" B "]");
  assert_splits(A "\r\nPID|1\r\n\r\n" B "\r\n\x1A", "1[" A "\r\nPID|1\r\n]4[" B "\r\n]");
  assert_splits(A "\rPID|1\n\n" B "\rPID|2\r\n", "1[" A "\rPID|1]4[" B "\rPID|2\r]");
  assert_splits(A "\rOBX|one\n\ntwo\r", "1[" A "\rOBX|one\n\ntwo\r]");
  assert_splits(A "\rMSH#$*\r", "1[" A "\r]2[MSH#$*\r]");
}

static void test_framing_is_dropped(void) {
  assert_splits("\v" A "\r\x1C\r\v" B "\rPID|1\x1C\r", "1[" A "\r]3[" B "\rPID|1]");
  assert_splits("\v" A "\r\x1C\rsent at noon\n\v" B "\x1C\r", "1[" A "\r]3{sent at noon\n}4[" B "]");
}

static void test_envelopes_are_left_out(void) {
  assert_splits("FHS|^~\\&\rBHS|^~\\&\r" A "\rNTE|1||see MSH|x\r" B "\rBTS|2\rFTS|1\r",
                "3[" A "\rNTE|1||see MSH|x\r]5[" B "\r]");
  assert_splits("FHS|^~\\&\nBHS|^~\\&\n" A "\nBTS|1\nBHS|^~\\&\n" B "\nBTS\nFTS|2", "3[" A "\n]6[" B "\n]");
  assert_splits("FHS|^~\\&\r" A "\rFTS|1\r", "2[" A "\r]");
  assert_splits("BHS|^~\\&\rBTS|0\r", "");
  assert_splits(A "\rOBX|one\nBTS-like text\r", "1[" A "\rOBX|one\nBTS-like text\r]");
}

static void test_wrong_counts_are_reported(void) {
  assert_splits("BHS|^~\\&\r" A "\rBTS|3\r", "2[" A "\r]3!");
  assert_warns("BHS|^~\\&\r" A "\rBTS|3\r", "messages as 3, but the batch has 1");
  assert_warns("FHS|^~\\&\rBHS|^~\\&\r" A "\rBTS|1\rFTS|2\r", "batches as 2, but the file has 1");
}

static void test_likely_misreadings_are_reported(void) {
  assert_warns(A "\rPID|1\nPV1|1\r", "one kind of line end");
  assert_warns(A "\nPID|1" B "\nPID|2", "middle of a line");
  assert_warns(A "\nOBX|1||||a long\nline|F\n", "not a segment");
  assert_warns(A " \nPID|1 \n", "blanks");
  assert_splits(A " \n" B " \n", "1[" A " \n]1!2[" B " \n]");
}

static void test_no_text_is_lost(void) {
  assert_splits("Export\nof today\n" A "\n", "1{Export\nof today\n}3[" A "\n]");
  assert_splits(A "\rMSH|^^|bad\r" B "\r", "1[" A "\r]2[MSH|^^|bad\r]3[" B "\r]");
}

static void test_a_byte_order_mark_holds_for_what_follows(void) {
  assert_splits(RW_UTF8_BOM A "\n" B "\n", "1[" RW_UTF8_BOM A "\n]2[" RW_UTF8_BOM B "\n]");
  assert_splits(A "\n" RW_UTF8_BOM B "\n", "1[" A "\n]2[" RW_UTF8_BOM B "\n]");
}

static void test_utf16_is_converted(void) {
  static const char *const charsets[] = {"UTF-16LE", "UTF-16BE"};
  for (gsize i = 0; i < G_N_ELEMENTS(charsets); i++) {
    RwSpan content;
    content.data =
        rw_test_keep(g_convert(RW_UTF8_BOM A "é\r\n", -1, charsets[i], "UTF-8", NULL, &content.size, NULL));
    g_assert_cmpstr(read_bytes(content).pieces, ==, "1[" RW_UTF8_BOM A "é\r\n]");
    content.size--;
    g_autoptr(GError) error = NULL;
    g_assert_null(open_bytes("short.hl7", content, &error));
    rw_assert_invalid(&error, "UTF-16");
  }
}

static void test_content_then_name_tell_the_format(void) {
  g_autoptr(RwReader) by_content = open_bytes("in.csv", rw_span_of_string("title\n" A), NULL);
  g_assert_true(rw_reader_get_format(by_content) == &rw_hl7_format);
  g_autoptr(RwReader) by_name = open_bytes("IN.HL7", rw_span_of_string("hello"), NULL);
  g_assert_true(rw_reader_get_format(by_name) == &rw_hl7_format);
  g_autoptr(GError) error = NULL;
  g_assert_null(open_bytes("in.txt", rw_span_of_string("hello"), &error));
  rw_assert_contains(error->message, "HL7 v2, X12, EDIFACT, XML, JSON, CSV. Choose a format with --format");
  rw_assert_invalid(&error, "not a known kind");
}

/* The padding moves each byte of the tail in turn across the end of the first read. */
static void test_the_end_of_a_read_may_fall_anywhere(void) {
  const char *tail = "\r\nPID|1\r\n\x1C\r\v" B "\r\nBTS|2\r\n" RW_UTF8_BOM A;
  for (gsize offset = 0; offset <= strlen(tail); offset++) {
    const char *padding = rw_test_keep(g_strnfill((gsize)128 * 1024 - strlen(A) - offset, 'x'));
    assert_splits(rw_test_format(A "%s%s", padding, tail),
                  rw_test_format("1[" A "%s\r\nPID|1\r\n]4[" B "\r\n]6[" RW_UTF8_BOM A "]", padding));
  }
}

static void test_a_message_may_span_many_reads(void) {
  const char *value = rw_test_keep(g_strnfill(3000000, 'x'));
  assert_splits(rw_test_format(A "\rOBX|%s\r" B, value), rw_test_format("1[" A "\rOBX|%s\r]3[" B "]", value));
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/formats/reader/messages-keep-their-own-line-ends",
                  test_messages_keep_their_own_line_ends);
  g_test_add_func("/formats/reader/framing-is-dropped", test_framing_is_dropped);
  g_test_add_func("/formats/reader/envelopes-are-left-out", test_envelopes_are_left_out);
  g_test_add_func("/formats/reader/wrong-counts-are-reported", test_wrong_counts_are_reported);
  g_test_add_func("/formats/reader/likely-misreadings-are-reported", test_likely_misreadings_are_reported);
  g_test_add_func("/formats/reader/no-text-is-lost", test_no_text_is_lost);
  g_test_add_func("/formats/reader/a-byte-order-mark-holds-for-what-follows",
                  test_a_byte_order_mark_holds_for_what_follows);
  g_test_add_func("/formats/reader/utf16-is-converted", test_utf16_is_converted);
  g_test_add_func("/formats/reader/content-then-name-tell-the-format",
                  test_content_then_name_tell_the_format);
  g_test_add_func("/formats/reader/the-end-of-a-read-may-fall-anywhere",
                  test_the_end_of_a_read_may_fall_anywhere);
  g_test_add_func("/formats/reader/a-message-may-span-many-reads", test_a_message_may_span_many_reads);
  return g_test_run();
}
