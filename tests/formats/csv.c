#include "engine/formats/csv/csv.h"
#include "engine/core/json.h"
#include "tests/formats/records.h"

#define CSV (&rw_csv_format)

static void test_fault_32_values_are_text(void) {
  const RwMessage *row = split(CSV, "id,code\r\n00420,\"1e3\"\r\n").messages[0];
  assert_get(row, "id", "00420");
  assert_get(row, "code", "1e3");
  g_assert_cmpstr(rw_test_text(assemble(CSV, LIST("a", "0", "b", "false", "c", ""), NULL)), ==,
                  "a,b,c\r\n0,false,\r\n");
}

static void test_fault_33_quoting(void) {
  const char *text = "\"w\"\"x\",n\r\n\"{\"\"k\"\":\"\"\"\"}\",\"p\nq\"\r\n";
  const Split file = split(CSV, text);
  g_assert_cmpuint(file.count, ==, 1);
  assert_get(file.messages[0], "w\"x", "{\"k\":\"\"}");
  assert_get(file.messages[0], "n", "p\nq");
  g_assert_cmpstr(rw_test_text(assemble(CSV, LIST("w\"x", "{\"k\":\"\"}", "n", "p\nq"), NULL)), ==, text);
}

static void test_formulas_stay_text(void) {
  for (const char *const *text = LIST("=A1", " =1+1", "@SUM(A1)", "-2+3+cmd|x", "+LOG10(A1)"); *text;
       text++) {
    const char *guarded = rw_test_format("'%s", *text);
    assert_get(assemble(CSV, LIST("a", *text), NULL), "a", guarded);
    assert_get(rw_test_edit(make(CSV, "a,b\n1,2\n"), RW_EDIT_SET, "a", *text, NULL), "a", guarded);
    assert_get(assemble(define("<format base='csv' formulas='true'/>"), LIST("a", *text), NULL), "a", *text);
  }
  for (const char *const *text = LIST("-5", "+44(0)20 7946 0000", "+ve (weak)", "=5", "-", "a=b", "@home");
       *text; text++)
    assert_get(assemble(CSV, LIST("a", *text), NULL), "a", *text);
}

static void test_layouts(void) {
  const char *const *texts =
      LIST("id;dose\n7;1,5\n8;2,5\n", (RW_UTF8_BOM "id\tdose\r7\t1,5\r8\t2,5"),
           "sep=|\r\nid|dose\r\n7|1,5\r\n8|2,5\r\n", "Doses;\n;\n ID ;Dose\n7;1,5\n;\n\n8;2,5\n\x1A",
           "Ward 4, March\n\nid,dose,x\n7,\"1,5\",\n8,\"2,5\",\n", "a,b,c,d;id;dose\nx;7;1,5\ny;8;2,5\n",
           "id;dose\n7;1,5\nid;dose\n8;2,5\n", "Who;;What;\nid;name;dose;unit\n7;A;1,5;g\n8;B;2,5;g\n");
  for (; *texts; texts++) {
    const Split file = split(CSV, *texts);
    g_assert_cmpuint(file.count, ==, 2);
    assert_get(file.messages[0], "id", "7");
    assert_get(file.messages[1], "dose", "2,5");
    check_round_trip(make(CSV, rw_test_text(file.messages[1])), NULL);
  }
  const Split ambiguous = split(CSV, "a,b;c\n1,2;3\n");
  g_assert_cmpuint(ambiguous.count, ==, 0);
  rw_assert_contains(ambiguous.warnings, "“,” or by “;”");
  const Split empty = split(CSV, "a,b\n");
  g_assert_true(empty.count == 0 && empty.has_envelope);
}

static void test_blanks_after_separators(void) {
  const RwMessage *spaced = make(CSV, "a, b, c\n 1, two, \"3\"\n");
  assert_get(spaced, "a", " 1");
  assert_get(spaced, "b", "two");
  assert_get(spaced, "c", "3");
  assert_get(rw_test_edit(spaced, RW_EDIT_SET, "b", " x", NULL), "b", " x");
  check_round_trip(spaced, NULL);
  assert_get(make(CSV, "a,b\n1, two\n"), "b", " two");
}

static void test_detection(void) {
  g_assert_true(rw_format_detect(rw_span_of_string("a,b,c\n1,2,3\n"), "x.txt") == CSV);
  g_assert_true(rw_format_detect(rw_span_of_string("a\n1\n"), "x.TSV") == CSV);
  g_assert_null(rw_format_detect(rw_span_of_string("Well, hello\nYes, you\nNo, me\n"), "x.txt"));
}

static void test_flawed_rows(void) {
  const RwMessage *wide = make(CSV, "name,ward\nSmith, Jo,North\n");
  rw_assert_contains(fail_getting(wide, "ward"), "3 cells");
  assert_get(wide, "#3", "North");
  rw_assert_contains(validate(wide), "3 cells");
  assert_get(make(CSV, "a,b\n1,2,\n"), "b", "2");
  assert_get(make(CSV, "a,b\n1\n"), "b", NULL);
  g_assert_cmpstr(validate(make(CSV, "a,b\n1\n")), ==, "b is missing");
  rw_assert_contains(fail_getting(make(CSV, "a,b\n1,\"2\n3,4\n"), "a"), "not closed");
  rw_assert_contains(fail_getting(make(CSV, "a,b\n1,2\n3,4\n"), "a"), "De-batch");
  rw_assert_contains(fail_getting(make(CSV, "a,\xE9\n1,2\n"), "é"), "character set");
  assert_get(make_in(CSV, "a,\xC9\n1,\xE9\n", "ISO-8859-1"), "é", "é");
  check_round_trip(make(CSV, "a,a,,#1\n1,2,3,4\n"), NULL);
}

static void test_edits(void) {
  const RwMessage *row = make(CSV, "a;b\r\n\"1\";2,5\r\n");
  assert_edit(row, RW_EDIT_SET, "a", "=1+1", "a;b\r\n\"'=1+1\";2,5\r\n");
  assert_edit(row, RW_EDIT_SET, "c", "x;y", "a;b;c\r\n\"1\";2,5;\"x;y\"\r\n");
  assert_get(rw_test_edit(row, RW_EDIT_REMOVE, "a", "", NULL), "b", "2,5");
  assert_edit(make(CSV, "a\n1\n"), RW_EDIT_SET, "a", "", "a\n\"\"\n");
  assert_edit_fails(row, RW_EDIT_INSERT, "a", "1", "repeats");
}

static void test_definitions(void) {
  const RwFormat *format = define("<format base='csv' separator=';' header='false' skip='2'>"
                                  "<field name='id'/><field name='dose'/></format>");
  const Split file = split(format, "Title\r\n\r\n7;1,5\r\n8;2\r\n");
  g_assert_cmpuint(file.count, ==, 2);
  assert_get(file.messages[0], "dose", "1,5");
  g_assert_cmpstr(rw_test_text(assemble(format, LIST("dose", "3"), NULL)), ==, ";3\r\n");
  assert_edit_fails(file.messages[0], RW_EDIT_SET, "other", "1", "no header");
  rw_assert_contains(fail_defining("<format base='csv'>\n<field nme='a' name='b'/></format>"),
                     "2: <field> has no");
}

static void test_long_file(void) {
  g_autoptr(GString) text = g_string_new("id,note\r\n");
  for (guint i = 0; i < 30000; i++)
    g_string_append_printf(text, "%u,\"a\r\n\"\"b\"\r\n", i);
  const Split file = split(CSV, text->str);
  g_assert_cmpuint(file.count, ==, 30000);
  for (guint i = 0; i < file.count; i++)
    g_assert_cmpstr(rw_test_text(file.messages[i]), ==,
                    rw_test_format("id,note\r\n%u,\"a\r\n\"\"b\"\r\n", i));
}

static void test_random(void) {
  check_random_text(CSV, "a,b\n",
                    LIST("a", "b", ",", ";", "\"", "\n", "\r", " ", "sep=", "\t", "\xE9", RW_UTF8_BOM),
                    LIST("a", "B", "#4", "c,d"));
  check_set_then_get(CSV, "a,b,c\n1,", "old", ",\"3\"\n", "b", LIST(",", ";", "\"", "\n", "\r", " ", "é"));
}

static void test_csv_spectrum(void) {
  const char *folder = rw_test_corpus_path("csv/csv-spectrum");
  if (!folder)
    return;
  const char *const *names = rw_test_list_files(rw_test_format("%s/csvs", folder));
  g_assert_nonnull(*names);
  for (; *names; names++) {
    const char *text = rw_test_read(rw_test_format("%s/csvs/%s", folder, *names));
    const Split file = split(CSV, text);
    json_object *rows =
        json_object_from_file(rw_test_format("%s/json/%.*s.json", folder, (int)strcspn(*names, "."), *names));
    g_assert_cmpuint(file.count, ==, json_object_array_length(rows));
    g_autoptr(GString) joined = g_string_new(NULL);
    for (guint i = 0; i < file.count; i++) {
      json_object_iter cell;
      json_object_object_foreachC (json_object_array_get_idx(rows, i), cell)
        assert_get(file.messages[i], cell.key, json_object_get_string(cell.val));
      check_round_trip(file.messages[i], NULL);
      const char *message = rw_test_text(file.messages[i]);
      g_string_append(joined, message + (i > 0 ? strcspn(message, "\n") + 1 : 0));
    }
    g_assert_cmpstr(joined->str, ==, text);
    json_object_put(rows);
  }
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/formats/csv/fault-32-values-are-text", test_fault_32_values_are_text);
  g_test_add_func("/formats/csv/fault-33-quoting", test_fault_33_quoting);
  g_test_add_func("/formats/csv/layouts", test_layouts);
  g_test_add_func("/formats/csv/blanks-after-separators", test_blanks_after_separators);
  g_test_add_func("/formats/csv/detection", test_detection);
  g_test_add_func("/formats/csv/flawed-rows", test_flawed_rows);
  g_test_add_func("/formats/csv/edits", test_edits);
  g_test_add_func("/formats/csv/definitions", test_definitions);
  g_test_add_func("/formats/csv/long-file", test_long_file);
  g_test_add_func("/formats/csv/random", test_random);
  g_test_add_func("/formats/csv/csv-spectrum", test_csv_spectrum);
  g_test_add_func("/formats/csv/formulas-stay-text", test_formulas_stay_text);
  return g_test_run();
}
