#include "engine/formats/convert-private.h"
#include "tests/formats/documents.h"
#include "tests/support/orders.h"
#include "tests/support/process.h"

static RwMessage *convert(const RwMessage *message, const RwFormat *to) {
  g_autoptr(GError) error = NULL;
  RwMessage *converted = kept(rw_message_convert(message, to, &error));
  g_assert_no_error(error);
  return converted;
}

/* Without the indentation and the declaration. */
static const char *compact(const char *text) {
  g_autoptr(GRegex) layout = g_regex_new("\n *|<\\?xml.*?>|(?<=\":) ", 0, 0, NULL);
  return rw_test_keep(g_strdelimit(g_regex_replace_literal(layout, text, -1, 0, "", 0, NULL), "\"", '\''));
}

static void assert_same_tree(const RwPart *a, const RwPart *b) {
  g_assert_cmpstr(a->name, ==, b->name);
  g_assert_cmpstr(a->value, ==, b->value);
  g_assert_cmpint(a->shape, ==, b->shape);
  g_assert_cmpuint(a->children->len, ==, b->children->len);
  for (guint i = 0; i < a->children->len; i++)
    assert_same_tree(rw_part_child(a, i), rw_part_child(b, i));
}

/* Comments are not converted, so text that one has cut in two comes back whole. */
static const RwMessage *without_comments(const RwMessage *message) {
  if (rw_message_get_format(message) != &rw_xml_format)
    return message;
  g_autoptr(GRegex) comment = g_regex_new("<!--.*?-->", G_REGEX_DOTALL, 0, NULL);
  return xml(rw_test_keep(g_regex_replace_literal(comment, rw_test_text(message), -1, 0, "", 0, NULL)));
}

static void check_round_trip(const RwMessage *message) {
  const RwFormat *from = rw_message_get_format(message);
  const RwMessage *back =
      convert(convert(message, from == &rw_xml_format ? &rw_json_format : &rw_xml_format), from);
  message = without_comments(message);
  g_autoptr(GArray) before = rw_convert_list_items(message, from, NULL);
  g_autoptr(GArray) after = rw_convert_list_items(back, from, NULL);
  g_autoptr(RwPart) a = rw_message_field_to_part(message, &g_array_index(before, RwField, 0), NULL);
  g_autoptr(RwPart) b = rw_message_field_to_part(back, &g_array_index(after, RwField, 0), NULL);
  assert_same_tree(a, b);
}

static void test_the_forms_of_json_and_xml(void) {
  static const char *const pairs[][2] = {
      {"<a id='1'><b>x</b><b/><c k='v'>y</c></a>",
       "{'a':{'@id':'1','b':['x',''],'c':{'@k':'v','#text':'y'}}}"},
      {"<p:a xmlns:p='urn:p'><b/><c/><b/></p:a>",
       "{'p:a':{'@xmlns:p':'urn:p','#content':[{'b':''},{'c':''},{'b':''}]}}"},
      {"<p><b>x</b> <i>y</i></p>", "{'p':{'#content':[{'b':'x'},{'#text':' '},{'i':'y'}]}}"},
      {"<json xmlns:rw='" RW_MARKS_NAMESPACE "'><a_x0020_b rw:type='number'>1.50</a_x0020_b>"
       "<l rw:array='true'>x</l></json>",
       "{'a b':1.50,'l':['x']}"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
    g_assert_cmpstr(compact(rw_test_text(convert(xml(pairs[i][0]), &rw_json_format))), ==, pairs[i][1]);
    g_assert_cmpstr(compact(rw_test_text(convert(json(quoted(pairs[i][1])), &rw_xml_format))), ==,
                    pairs[i][0]);
  }
  g_autoptr(GError) error = NULL;
  g_assert_null(rw_message_convert(json("{\"a\":\"\\u0001\"}"), &rw_xml_format, &error));
  rw_assert_invalid(&error, "a: The text has a control character");
}

static void append_random_json(GRand *random, int depth, GString *out) {
  static const char *const names[] = {"@a",   "@xmlns:p", "@p:b", "@rw:type", "#text",   "p:c", "",
                                      "json", "messages", "item", "1 é",      "_x0041_", "_x_"};
  static const char *const scalars[] = {"''", "' '", "'1'", "'a\\r\\n<'", "1.50", "null", "true"};
  const int kind = g_rand_int_range(random, 0, depth > 0 ? 4 : 1);
  if (kind == 0) {
    g_string_append(out, scalars[g_rand_int_range(random, 0, G_N_ELEMENTS(scalars))]);
    return;
  }
  g_string_append_c(out, kind == 1 ? '[' : '{');
  const int first = g_rand_int_range(random, 0, G_N_ELEMENTS(names));
  for (int i = 0, count = g_rand_int_range(random, 0, 4); i < count; i++) {
    const char *name = names[(gsize)(first + i * (1 + first % 4)) % G_N_ELEMENTS(names)];
    g_string_append_printf(out, kind == 1 ? "%s" : "%s'%s':", i > 0 ? "," : "", name);
    if (kind > 1 && g_str_equal(name, "@xmlns:p"))
      g_string_append(out, "'urn:p'");
    else
      append_random_json(random, depth - 1, out);
  }
  g_string_append_c(out, kind == 1 ? ']' : '}');
}

static void test_any_json_comes_back_from_xml(void) {
  GRand *random = rw_test_random();
  for (int i = 0; i < 3000; i++) {
    g_autoptr(GString) text = g_string_new(NULL);
    append_random_json(random, 3, text);
    if (g_test_verbose())
      g_test_message("%s", text->str);
    check_round_trip(json(quoted(text->str)));
  }
}

static void test_the_corpus_comes_back(void) {
  for (const char *const *path = list_corpus(); path && *path; path++)
    check_round_trip(
        message_in(g_str_has_suffix(*path, ".json") ? &rw_json_format : &rw_xml_format, rw_test_read(*path)));
}

static void test_a_list_of_records_is_one_key_objects(void) {
  const char *form =
      "[{'S':{'a':['1'],'b':{'c':'2'}}},{'G':[{'S':{}},{'T':{'#content':[{'a':''},{'b':''},{'a':''}]}}]}]";
  const RwMessage *message = json(quoted(form));
  g_autoptr(RwPart) tree = rw_message_to_part(message, NULL);
  g_autoptr(RwPart) plain = rw_convert_json_to_plain(tree, NULL);
  g_assert_true(rw_part_find(rw_part_child(plain, 0), "a", 0)->repeats);
  g_autoptr(RwPart) back = rw_convert_plain_to_json(plain);
  g_assert_cmpstr(compact(rw_test_text(kept(rw_message_with_part(message, &rw_json_format, back, NULL)))), ==,
                  form);
}

static void test_several_messages_make_one_file(void) {
  const char *out = rw_test_path("out.xml");
  g_auto(RwResult) there =
      RW_CLI("convert", "--to", "xml", rw_test_write("in.jsonl", "{\"a\":1}\n[]\n"), "-o", out);
  g_assert_cmpint(there.status, ==, 0);
  g_auto(RwResult) back = RW_CLI("convert", "--to", "json", out);
  g_assert_cmpstr(compact(back.out), ==, "[{'a':1},[]]");
}

static const char *run_convert(const char *to, const char *name, const char *text) {
  g_auto(RwResult) result = RW_CLI("convert", "--to", to, rw_test_write(name, text));
  g_assert_cmpstr(result.err, ==, "");
  g_assert_cmpint(result.status, ==, 0);
  return rw_test_keep(g_steal_pointer(&result.out));
}

static void test_files_come_back_from_both_forms(void) {
  static const char *const files[][2] = {
      {"hl7", H("M1") "\rPID|1||a~b^c&d||X\\T\\Y\rNTE\r"},
      {"hl7", H("M1") "\rPID|1\r" H("M2") "\rPID|2\r"},
      {"csv", "id,first name\r\n007,\"a\r\nb\"\r\n2,\r\n"},
      {"csv", "only\r\n1\r\n"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    const char *name = rw_test_format("in.%s", files[i][0]);
    g_assert_cmpstr(run_convert(files[i][0], "form.json", run_convert("json", name, files[i][1])), ==,
                    files[i][1]);
    g_assert_cmpstr(run_convert(files[i][0], "form.xml", run_convert("xml", name, files[i][1])), ==,
                    files[i][1]);
  }
}

static void test_flat_files_come_back(void) {
  const char *format = rw_test_write("orders.format.xml", RW_TEST_ORDERS_FORMAT);
  const char *file = "O,Doe^Ann,20240229\nI,5\nI,\"7,5\"\nO,Roe^,\nwhat\nI,1\n";
  for (const char *const *form = (const char *const[]){"json", "xml", NULL}; *form; form++) {
    g_auto(RwResult) result =
        RW_CLI("convert", "--format", format, "--to", *form, rw_test_write("in.txt", file));
    g_assert_cmpstr(run_convert(format, "form", result.out), ==, file);
  }
}

static void assert_refused(const char *format, const char *text, const char *cause) {
  g_auto(RwResult) result =
      RW_CLI("convert", "--format", format, "--to", "json", rw_test_write("in.txt", text));
  g_assert_cmpint(result.status, ==, 1);
  rw_assert_contains(result.err, cause);
}

static void test_no_text_is_left_out(void) {
  assert_refused("hl7", H("M1") "\r\n\r\nNTE|1||a long\r\nline\r\nPID|1\r\n",
                 "Line 4 of the message, “line”, is not a segment");
  const char *format = rw_test_write("orders.format.xml", RW_TEST_ORDERS_FORMAT);
  assert_refused(format, "O,Doe,\nI,5\nI,7,50\n", "Order/Item[2] has text after its last field");
  assert_refused(
      rw_test_write("row.format.xml",
                    "<format base='flat'><record name='Row'><field name='A' width='2'/></record></format>"),
      "ab  \nabc\n", "in.txt:2: error: Row has text after");
  assert_refused(format, "O,Doe^Ann^B,\n", "Order/Name has text after its last field");
}

static void test_rows_come_from_what_people_write(void) {
  const char *table = "a,b\r\n1,\r\n,x\r\n";
  g_assert_cmpstr(run_convert("csv", "1.json", quoted("[{'a':1},{'b':'x','a':null}]")), ==, table);
  g_assert_cmpstr(run_convert("csv", "2.json", quoted("{'rows':[{'a':1},{'b':'x'}]}")), ==, table);
  g_assert_cmpstr(run_convert("csv", "3.xml", "<t xmlns='urn:t'><r a='1'/><r><b>x</b></r></t>"), ==, table);
  g_assert_cmpstr(compact(run_convert("json", "4.csv", "a,b\n1,2\n")), ==, "[{'a':'1','b':'2'}]");
}

static void test_csv_spectrum_gives_its_json(void) {
  const char *folder = rw_test_corpus_path("csv/csv-spectrum/csvs");
  for (const char *const *name = folder ? rw_test_list_files(folder) : NULL; name && *name; name++) {
    if (!g_str_has_suffix(*name, ".csv"))
      continue;
    g_auto(RwResult) result = RW_CLI("convert", "--to", "json", rw_test_format("%s/%s", folder, *name));
    const char *expected =
        rw_test_format("%s/../json/%.*sjson", folder, (int)(strlen(*name) - strlen("csv")), *name);
    g_autoptr(RwPart) ours = rw_message_to_part(json(result.out), NULL);
    g_autoptr(RwPart) theirs = rw_message_to_part(json(rw_test_read(expected)), NULL);
    assert_same_tree(ours, theirs);
  }
}

static void test_a_failure_leaves_the_output_alone(void) {
  const char *out = rw_test_write("folder/out.xml", "old");
  const char *in = rw_test_write("in.jsonl", "{}\n{}\n{oops}\n");
  g_auto(RwResult) flawed = RW_CLI("convert", "--to", "xml", in, "-o", out);
  g_assert_cmpint(flawed.status, ==, 1);
  rw_assert_contains(flawed.err, "in.jsonl:3: error");
  g_auto(RwResult) missing = RW_CLI("convert", "--to", "xml", rw_test_path("none"), "-o", out);
  g_assert_cmpint(missing.status, ==, 2);
  g_auto(RwResult) aimless = RW_CLI("convert", in);
  g_assert_cmpint(aimless.status, ==, 2);
  g_assert_cmpstr(rw_test_read(out), ==, "old");
  g_assert_null(rw_test_list_files(rw_test_path("folder"))[1]);
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/formats/convert/the-forms-of-json-and-xml", test_the_forms_of_json_and_xml);
  g_test_add_func("/formats/convert/any-json-comes-back-from-xml", test_any_json_comes_back_from_xml);
  g_test_add_func("/formats/convert/the-corpus-comes-back", test_the_corpus_comes_back);
  g_test_add_func("/formats/convert/a-list-of-records-is-one-key-objects",
                  test_a_list_of_records_is_one_key_objects);
  g_test_add_func("/formats/convert/several-messages-make-one-file", test_several_messages_make_one_file);
  g_test_add_func("/formats/convert/a-failure-leaves-the-output-alone",
                  test_a_failure_leaves_the_output_alone);
  g_test_add_func("/formats/convert/files-come-back-from-both-forms", test_files_come_back_from_both_forms);
  g_test_add_func("/formats/convert/flat-files-come-back", test_flat_files_come_back);
  g_test_add_func("/formats/convert/no-text-is-left-out", test_no_text_is_left_out);
  g_test_add_func("/formats/convert/rows-come-from-what-people-write", test_rows_come_from_what_people_write);
  g_test_add_func("/formats/convert/csv-spectrum-gives-its-json", test_csv_spectrum_gives_its_json);
  return g_test_run();
}
