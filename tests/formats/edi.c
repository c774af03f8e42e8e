#include "engine/formats/edi/edi.h"
#include "tests/formats/records.h"

#define X12 (&rw_x12_format)
#define EDIFACT (&rw_edifact_format)
#define ISA \
  "ISA*00*          *00*          *ZZ*SENDER         *ZZ*RECEIVER       *240101*1200*^*00501*000000001*0*T*:~"
#define GS "GS*PO*S*R*20240101*1200*7*X*005010~"
#define END "GE*1*7~IEA*1*000000001~"
#define IN_X12(body, count) ISA GS "ST*850*0001~" body "SE*" count "*0001~" END
#define UNB(set) "UNB+" set ":3+S+R+240101:1200+9'"
#define ORDER(body, count) "UNH+1+ORDERS:D:96A:UN'" body "UNT+" count "+1'"

static void test_fault_30_delimiters_come_from_isa(void) {
  const char *text =
      "ISA|00|          |00|          |ZZ|SENDER         |ZZ|RECEIVER       |240101|1200|^|00501|"
      "000000001|0|T|>\nGS|PO|S|R|20240101|1200|1|X|005010\nST|850|0001\nN1|ST|ISAR*VISA~CO\n"
      "SE|3|0001\nGE|1|1\nIEA|1|000000001\n";
  g_assert_true(rw_format_detect(rw_span_of_string(text), "a.edi") == X12);
  const Split file = split(X12, text);
  g_assert_cmpuint(file.count, ==, 1);
  g_assert_cmpstr(file.warnings, ==, "");
  g_assert_cmpstr(rw_test_text(file.messages[0]), ==, text);
  g_autoptr(GArray) segments = rw_message_list_fields(file.messages[0], NULL, RW_FIELDS_PRESENT, NULL);
  g_assert_cmpuint(segments->len, ==, 7);
  assert_get(file.messages[0], "N1-2", "ISAR*VISA~CO");
  check_round_trip(file.messages[0], NULL);
}

static void test_fault_31_release_characters(void) {
  const char *text = "FTX+AAI+++ready?\?'FTX+AAI+++it?\?\?'s 1?+1'";
  assert_get(make(EDIFACT, text), "FTX[*]-4", "ready?;it?'s 1+1");
  const RwMessage *message =
      rw_test_edit(make(EDIFACT, "FTX+AAI'FTX+AAI'"), RW_EDIT_SET, "FTX-4", "ready?", NULL);
  assert_edit(message, RW_EDIT_SET, "FTX[2]-4", "it?'s 1+1", text);
}

static void test_paths(void) {
  const RwMessage *claim =
      make(X12, IN_X12("HL*1~NM1*85**A~HL*2~HL*3~NM1*IL**B~NM1*PR**C~HI*A:1^B:2*~", "9"));
  assert_get(claim, "ISA-6", "SENDER         ");
  assert_get(claim, "ISA-16", ":");
  assert_get(claim, "nm1[2].3", "B");
  assert_get(claim, "HL[*]/NM1-3", "A;(absent);B");
  assert_get(claim, "HL[*]/NM1[*]-3", "A;B;C");
  assert_get(claim, "HL[4]/NM1-3", NULL);
  assert_get(claim, "HL[3]/SE-1", NULL);
  assert_get(claim, "ST/SE-1", "9");
  assert_get(claim, "HI-1", "A:1^B:2");
  assert_get(claim, "HI-1[2].1", "B");
  assert_get(claim, "HI-1[*].2", "1;2");
  assert_get(claim, "HI-2", "");
  assert_get(claim, "HI-3", NULL);
  g_assert_cmpuint(count_at(claim, "HL[3]/NM1"), ==, 2);
  g_assert_cmpuint(count_at(claim, "HI-1"), ==, 2);
  g_assert_cmpstr(rw_test_keep(rw_message_summarise(claim)), ==, "850 0001");
  rw_assert_contains(fail_getting(claim, "NM1-0"), "count from 1");
  assert_get(make(EDIFACT, ORDER("LIN+1'MOA+1'LIN+2'UNS+S'MOA+9'", "7")), "LIN[*]/MOA-1", "1;(absent)");
  check_round_trip(claim, NULL);
}

static void test_wrapping_and_binary(void) {
  const char *whole = IN_X12("N1*ST*Long name~", "3");
  for (gsize width = 1; width < 120; width++) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (gsize i = 0; whole[i]; i++)
      g_string_append_printf(text, "%c%s", whole[i], (i + 1) % width ? "" : "\r\n");
    const Split file = split(X12, text->str);
    g_assert_cmpstr(file.warnings, ==, "");
    assert_get(file.messages[0], "N1-2", "Long name");
  }
  const RwMessage *message = make(X12, IN_X12("BIN*6*a~*\n:b~", "3"));
  assert_get(message, "BIN-2", "a~*\n:b");
  assert_edit(message, RW_EDIT_SET, "BIN-2", "~~", IN_X12("BIN*2*~~~", "3"));
}

static void test_splitting(void) {
  const Split x12 =
      split(X12, ISA GS "ST*850*0001~N1*A~SE*3*0001~ST*850*0001~N1*B~SE*4*0002~GE*3*7~IEA*1*2~junk");
  g_assert_cmpuint(x12.count, ==, 2);
  g_assert_cmpuint(x12.strays, ==, 1);
  g_assert_cmpstr(rw_test_text(x12.messages[0]), ==, IN_X12("N1*A~", "3"));
  g_assert_cmpstr(x12.warnings, ==,
                  "1: SE-1 is “4”, but the count is 3. SE-2 is “0002”, but ST-2 is “0001”\n"
                  "1: GE-1 is “3”, but the count is 2\n1: IEA-2 is “2”, but ISA-13 is “000000001”\n");
  rw_assert_contains(validate(x12.messages[1]), "SE-1 is “4”");
  g_assert_cmpstr(validate(x12.messages[0]), ==, "");

  const Split edifact = split(EDIFACT, "UNA:+.? '" UNB("UNOA") ORDER("", "2") ORDER("BGM'", "3") "UNZ+2+9'");
  g_assert_cmpstr(edifact.warnings, ==, "");
  g_assert_cmpstr(rw_test_text(edifact.messages[1]), ==,
                  "UNA:+.? '" UNB("UNOA") ORDER("BGM'", "3") "UNZ+1+9'");
  rw_assert_contains(split(EDIFACT, UNB("UNOA") ORDER("", "2") ORDER("", "2")).warnings, "UNZ is missing");
  rw_assert_contains(split(X12, "ISA*00*short~").warnings, "16 elements");
  g_assert_true(split(X12, ISA "IEA*0*000000001~").has_envelope);
}

static void test_edits(void) {
  const RwMessage *message = make(X12, IN_X12("N1*A~HI*A^B~", "4"));
  assert_edit(message, RW_EDIT_SET, "N1-3.2", "x", IN_X12("N1*A**:x~HI*A^B~", "4"));
  assert_edit(message, RW_EDIT_SET, "N1[2]-1", "B", IN_X12("N1*A~N1*B~HI*A^B~", "5"));
  assert_edit(message, RW_EDIT_SET, "REF-2", "B", IN_X12("N1*A~HI*A^B~REF**B~", "5"));
  assert_edit(message, RW_EDIT_INSERT, "N1", "REF*1", IN_X12("REF*1~N1*A~HI*A^B~", "5"));
  assert_edit(message, RW_EDIT_INSERT, "HI-1[2]", "C:D", IN_X12("N1*A~HI*A^C:D^B~", "4"));
  assert_edit(message, RW_EDIT_REMOVE, "HI-1[1]", "", IN_X12("N1*A~HI*B~", "4"));
  assert_edit(message, RW_EDIT_REMOVE, "N1[*]", "", IN_X12("HI*A^B~", "3"));
  assert_get(rw_test_edit(message, RW_EDIT_SET, "ISA-6", "ME", NULL), "ISA-6", "ME             ");
  assert_edit_fails(message, RW_EDIT_SET, "ISA-6", "1234567890123456", "room for 15");
  assert_edit_fails(message, RW_EDIT_SET, "ISA-16", ">", "delimiters");
  assert_edit_fails(message, RW_EDIT_SET, "N1-2", "a*b", "N1-2 has the delimiter “*”");
  assert_edit_fails(message, RW_EDIT_SET_RAW, "N1-2", "a~b", "delimiter “~”");
  assert_edit_fails(message, RW_EDIT_SET, "N1[3]-1", "a", "missing");
}

static void test_character_sets(void) {
  const RwMessage *latin = make(EDIFACT, UNB("UNOC") "NAD+T\xE9st'");
  assert_get(latin, "NAD-1", "Tést");
  assert_edit_fails(latin, RW_EDIT_SET, "NAD-1", "Łest", "ISO-8859-1 lacks");
  assert_edit(latin, RW_EDIT_SET, "UNB-1.1", "UNOW", UNB("UNOW") "NAD+Tést'");
  g_autoptr(GBytes) written = rw_message_write(latin, "UTF-8", NULL);
  g_assert_cmpstr(rw_test_bytes_to_text(written), ==, UNB("UNOW") "NAD+Tést'");
  rw_assert_contains(fail_getting(make(X12, IN_X12("N1*T\xE9st~", "3")), "N1-1"), "N1-1 is not UTF-8");
  assert_get(make_in(X12, IN_X12("N1*\x83\x7E*B~", "3"), "CP932"), "N1-1", "ミ");
}

static void test_assembling(void) {
  const RwMessage *order = assemble(X12,
                                    LIST("LIN[1]-1", "1", "LIN[2]/QTY-1.2", "6", "LIN[1]/QTY-1.2", "5",
                                         "ST-2", "0001", "GS-6", "7", "ISA-13", "1"),
                                    NULL);
  g_assert_cmpstr(validate(order), ==, "");
  g_assert_cmpuint(strcspn(rw_test_text(order), "\n"), ==, 106);
  g_assert_true(g_str_has_suffix(rw_test_text(order),
                                 "ST**0001~\nLIN*1~\nQTY*:5~\nLIN~\nQTY*:6~\nSE*6*0001~\n"
                                 "GE*1*7~\nIEA*1*000000001~\n"));
  g_autoptr(GError) error = NULL;
  g_assert_null(assemble(X12, LIST("N1-2", "a~b"), &error));
  rw_assert_invalid(&error, "delimiter");
}

/* Also longer than the reader's buffer. Were reading an item linear, this would take minutes. */
static void test_long_lists(void) {
  g_autoptr(GString) text = g_string_new(UNB("UNOA"));
  for (guint i = 0; i < 20000; i++)
    g_string_append_printf(text, ORDER("LIN+1'QTY+21:%u'", "4") "\r\n", i);
  g_string_append(text, "UNZ+20000+9'");
  const Split file = split(EDIFACT, text->str);
  g_assert_cmpstr(file.warnings, ==, "");
  g_assert_cmpuint(file.count, ==, 20000);
  const RwMessage *whole = make(EDIFACT, text->str);
  for (guint i = 0; i < file.count; i++)
    assert_get(keep(rw_message_with_focus(whole, "LIN[*]", i)), "LIN[*]/QTY-1.2", rw_test_format("%u", i));
}

static void test_random(void) {
  const char *const *paths =
      LIST("N1", "N1-2", "N1[*]-1[*].2", "ST/N1[2]-1[2]", "ISA-6", "UNA-1", "UNB-1.1", "BIN-2", "SE");
  check_random_text(X12, ISA GS,
                    LIST(ISA, GS, "ISA", "ST*1*1~", "SE*2*1~", "GE*", "IEA*", "N1", "BIN*2*", "*", "~", ":",
                         "^", "\n", " ", "\xE9", "é"),
                    paths);
  check_random_text(EDIFACT, UNB("UNOC"),
                    LIST("UNA", "UNA:+.?*'", "UNB+UNOC:4", "UNH+1'", "UNT+", "UNZ+", "N1", "+", "'", ":", "?",
                         "*", "\n", "\xE9", "é"),
                    paths);
  check_set_then_get(EDIFACT, "UNB+UNOW:4'FTX+a:", "old", ":c+d'UNZ'", "FTX-1.2",
                     LIST("?", "'", "+", ":", "*", "é", " "));
  check_set_then_get(X12, ISA "N1*a*", "old", "*c~", "N1-2", LIST("?", "ISA", "|", "é", " "));
}

/* Assembling pads ISA, and mends trailers and sizes that were wrong. */
static gboolean is_mended(const char *path, const char *before, const char *after) {
  return g_regex_match_simple("^(SE|GE|IEA|UNT|UNE|UNZ|BIN)(\\[\\d+\\])?-1$|^(SE|IEA|UNZ)(\\[\\d+\\])?-2$",
                              path, 0, 0) ||
         (g_str_has_prefix(path, "ISA") &&
          g_str_equal(rw_test_keep(g_strchomp(g_strdup(before))), rw_test_keep(g_strchomp(g_strdup(after)))));
}

static void check_corpus_file(const RwFormat *format, const char *name) {
  g_test_message("%s", name);
  const char *text = rw_test_read(rw_test_corpus_path(name));
  g_assert_true(rw_format_detect(rw_span_of_string(text), name) == format);
  const RwMessage *whole = make(format, text);
  const Split file = split(format, text);
  g_assert_cmpuint(file.strays, ==, 0);
  g_assert_cmpuint(file.count, ==, count_at(whole, format == X12 ? "ST" : "UNH"));
  if (file.count == 1)
    g_assert_cmpstr(rw_test_text(file.messages[0]), ==, text);
  check_round_trip(whole, *validate(whole) ? is_mended : NULL);
}

/* None is refused. */
static void test_corpus(void) {
  const char *manifest = rw_test_corpus_path("MANIFEST.tsv");
  g_auto(GStrv) rows = g_strsplit(manifest ? rw_test_read(manifest) : "", "\n", -1);
  guint files = 0;
  for (char **row = rows; *row; row++) {
    const RwFormat *format = g_str_has_prefix(*row, "x12/")       ? X12
                             : g_str_has_prefix(*row, "edifact/") ? EDIFACT
                                                                  : NULL;
    if (format)
      check_corpus_file(format, rw_test_keep(g_strndup(*row, strcspn(*row, "\t"))));
    files += format != NULL;
  }
  g_assert_true(files > 0 || !manifest);
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/formats/edi/fault-30-delimiters-come-from-isa", test_fault_30_delimiters_come_from_isa);
  g_test_add_func("/formats/edi/fault-31-release-characters", test_fault_31_release_characters);
  g_test_add_func("/formats/edi/paths", test_paths);
  g_test_add_func("/formats/edi/wrapping-and-binary", test_wrapping_and_binary);
  g_test_add_func("/formats/edi/splitting", test_splitting);
  g_test_add_func("/formats/edi/edits", test_edits);
  g_test_add_func("/formats/edi/character-sets", test_character_sets);
  g_test_add_func("/formats/edi/assembling", test_assembling);
  g_test_add_func("/formats/edi/long-lists", test_long_lists);
  g_test_add_func("/formats/edi/random", test_random);
  g_test_add_func("/formats/edi/corpus", test_corpus);
  return g_test_run();
}
