#include "engine/model/definitions.h"
#include "tests/formats/records.h"

#define FLAT(attributes, body) "<format base='flat' " attributes ">" body "</format>"
#define PAIR "<record name='Row'><field name='Code' width='2'/><field name='Count' width='3'/></record>"
#define PERSON \
  "<dictionary><field name='Person' separator='^'><field name='Family' required='true'/><field name='Given'/></field></dictionary>"
#define ORDERS                                                                                            \
  PERSON "<record name='Order' repeats='true'><field name='Kind' id='O'/><use ref='Person' name='Name'/>" \
         "<field name='Day' type='date'/><record name='Item' repeats='true' required='true'>"             \
         "<field name='Kind' id='I'/><field name='Amount' type='number'/></record></record>"
#define PAYMENT                                                                                             \
  "<record name='Row'><field name='Name'><field name='Family' width='4'/><field name='Initial' width='1'/>" \
  "</field><field name='Amount' width='5' align='right' pad='0'/></record>"

static void test_fault_34_terminators_lie_outside(void) {
  const Split file = split(define(FLAT("skip='1'", PAIR)), "HDHDR\r\nAA001\r\nBB002\r\n");
  g_assert_cmpuint(file.count, ==, 2);
  assert_get(file.messages[0], "Code", "AA");
  assert_get(file.messages[0], "Count", "001");
  assert_get(file.messages[1], "Code", "BB");
  assert_get(file.messages[1], "Count", "002");
  assert_get(split(define(FLAT("skip='1' terminator='$$'", PAIR)), "HDHDR$$AA001$$BB002$$").messages[1],
             "Code", "BB");
  assert_get(split(define(FLAT("skip='1' terminator='none'", PAIR)), "HDHDRÄA001BB002\n").messages[1], "Code",
             "BB");
}

static void test_widths(void) {
  const RwFormat *format = define(FLAT("", PAYMENT));
  const RwMessage *row = make(format, "Zoë A00120\n");
  assert_get(row, "Name.Family", "Zoë");
  assert_get(row, "Name", "Zoë A");
  assert_get(row, "Amount", "120");
  assert_get(make(format, "Zo\xEB A00000"), "Amount", "0");
  assert_get(make(format, "Zoë"), "Amount", "");
  rw_assert_contains(fail_getting(make(format, "Zoë A001"), "Amount"), "ends in the middle");
  rw_assert_contains(fail_getting(row, "Amont"), "no such record or field");
  assert_edit(row, RW_EDIT_SET, "Amount", "-5", "Zoë A-0005\n");
  assert_edit(row, RW_EDIT_SET, "Name.Family", "Öz", "Öz  A00120\n");
  assert_edit_fails(row, RW_EDIT_SET, "Name.Family", "Smith", "5 characters, and there is room for 4");
  assert_edit_fails(row, RW_EDIT_SET, "Name.Family", "a\nb", "line end");
  g_assert_cmpstr(rw_test_text(assemble(format, LIST("Name.Initial", "B"), NULL)), ==, "    B00000\n");
  g_assert_cmpstr(validate(make(format, "Zoë A00120x")), ==, "Row has 11 characters, and must have 10");
  check_round_trip(row, NULL);
}

static void test_nesting(void) {
  const char *text = "O,\"Lee, Jr^Ann\",20240229\nI,1\nI,2\nO,Kim\nI,3\n";
  const RwFormat *whole = define(FLAT("separator=',' message='file'", ORDERS));
  const RwMessage *file = split(whole, text).messages[0];
  assert_get(file, "Name.Family", "Lee, Jr");
  assert_get(file, "Order[2]/Name.Given", NULL);
  assert_get(file, "Order[*]/Item[*]/Amount", "1;2;3");
  assert_get(file, "Order[*]/Item[2]/Amount", "2;(absent)");
  assert_get(file, "Item[3]/Amount", "3");
  g_assert_cmpuint(count_at(file, "Order[1]/Item"), ==, 2);
  g_assert_cmpstr(validate(file), ==, "");
  check_round_trip(file, NULL);
  g_assert_cmpstr(rw_test_text(assemble(whole, LIST("Item[2]/Amount", "2", "Name.Given", "A,B"), NULL)), ==,
                  "O,\"^A,B\",\nI,\nI,2\n");

  const Split orders = split(define(FLAT("separator=','", ORDERS)), rw_test_format("X\n%s", text));
  g_assert_cmpuint(orders.strays, ==, 1);
  g_assert_cmpuint(orders.count, ==, 2);
  g_assert_cmpstr(rw_test_text(orders.messages[1]), ==, "O,Kim\nI,3\n");
}

static void test_default_records(void) {
  const RwFormat *format =
      define(FLAT("message='file'", "<record name='Head'><field name='Title'/></record>"
                                    "<record name='Line' repeats='true'><field name='Text'/></record>"
                                    "<record name='End'><field name='Kind' id='END'/></record>"));
  const RwMessage *file = make(format, "one\ntwo\nthree\nEND\n");
  assert_get(file, "Title", "one");
  assert_get(file, "Line[*]/Text", "two;three");
  g_assert_cmpuint(count_at(file, "End"), ==, 1);
}

static void test_edits(void) {
  const RwMessage *file = make(define(FLAT("separator=',' message='file'", ORDERS)), "O,A\r\nI,1\r\nO,B");
  assert_edit(file, RW_EDIT_SET, "Order/Item[2]/Amount", "2", "O,A\r\nI,1\r\nI,2\r\nO,B");
  assert_edit(file, RW_EDIT_SET, "Order[2]/Item/Amount", "2", "O,A\r\nI,1\r\nO,B\r\nI,2");
  assert_edit(file, RW_EDIT_SET, "Order[*]/Name.Given", "x", "O,A^x\r\nI,1\r\nO,B^x");
  assert_edit(file, RW_EDIT_INSERT, "Order/Item", "I,0", "O,A\r\nI,0\r\nI,1\r\nO,B");
  assert_edit(file, RW_EDIT_REMOVE, "Order", "", "O,B");
  assert_edit_fails(file, RW_EDIT_SET, "Name.Given", "a^b", "delimiter");
  assert_edit_fails(file, RW_EDIT_SET, "Order[4]/Day", "1", "missing");
}

static void test_validation(void) {
  const char *text = "O,^Ann,20230229\nI,x\nZ,9\nI,1,2\nO,B\n";
  const Split file = split(define(FLAT("separator=',' message='file'", ORDERS)), text);
  rw_assert_contains(file.warnings, "Record 3");
  g_assert_cmpstr(validate(file.messages[0]), ==,
                  "Order[1]/Name.Family is required\nOrder[1]/Day is not a date of the form YYYYMMDD\n"
                  "Order[1]/Item[1]/Amount is not a number\n"
                  "Order[1]/_unknown[1] is a record of no kind that the format has there\n"
                  "Order[1]/Item[2] has more than 2 fields\nOrder[2]/Item[1] is required");
  check_round_trip(file.messages[0], NULL);
}

static void test_mistakes_in_schemas(void) {
  static const char *const cases[][2] = {
      {FLAT("", ""), "1: A flat format needs a <record>"},
      {FLAT("", "\n<use ref='X'/>"), "2: No dictionary"},
      {FLAT("", "<record name='A'>\n<field name='a' width='x'/></record>"), "2: width=\"x\""},
      {FLAT("", "<record name='A'><field name='a'/>\n<field name='b'/></record>"),
       "2: “a”, before this field"},
      {FLAT("", "<record name='A'>\n\n<field name='a' with='1'/></record>"), "3: <field> has no attribute"},
      {FLAT("length='4'", "\n" PAIR), "2: The fields of “Row” take 5"},
      {FLAT("", "<dictionary><record name='A'>\n<use ref='A'/></record></dictionary><use ref='A'/>"),
       "2: The schema is too deep"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    rw_assert_contains(fail_defining(cases[i][0]), cases[i][1]);
}

static void test_long_lists(void) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < 20000; i++)
    g_string_append_printf(text, "O,A\r\nI,%u\r\nI,0\r\n", i);
  const Split orders = split(define(FLAT("separator=','", ORDERS)), text->str);
  const RwMessage *whole = make(define(FLAT("separator=',' message='file'", ORDERS)), text->str);
  g_assert_cmpuint(orders.count, ==, 20000);
  for (guint i = 0; i < orders.count; i++) {
    assert_get(orders.messages[i], "Item[*]/Amount", rw_test_format("%u;0", i));
    assert_get(keep(rw_message_with_focus(whole, "Order[*]", i)), "Order[*]/Item/Amount",
               rw_test_format("%u", i));
  }
}

static void test_random(void) {
  const char *const *pieces = LIST("O,", "I,", ",", "^", "\"", "\n", "\r", " ", "0", "-", "$", "é", "\xC3");
  const RwFormat *orders = define(FLAT("separator=','", ORDERS));
  check_random_text(orders, "O,", pieces, LIST("Name.Given", "Order[*]", "Item[2]/Amount", "_unknown"));
  for (const char *const *attributes =
           LIST("terminator='none' skip='1'", "length='10'", "terminator='$' message='file'");
       *attributes; attributes++)
    check_random_text(define(rw_test_format(FLAT("%s", PAYMENT), *attributes)), "", pieces,
                      LIST("Name.Initial", "Row[2]/Amount", "Row"));
  check_set_then_get(orders, "O,", "a^b", ",20240101\nI,1\n", "Name.Given", LIST(",", "\"", "\n", " ", "é"));
  check_set_then_get(
      define(FLAT(
          "",
          "<record name='R'><field name='a' width='1'/><field name='b' width='5'/><field name='c'/></record>")),
      "é", "old  ", "z\r\n", "b", LIST(",", "\"", "0", "é"));
}

static void test_nacha(void) {
  const RwFormat *nacha = rw_definition_load(rw_test_source_path("data/formats/nacha.format.xml"), NULL);
  g_assert_nonnull(nacha);
  const char *folder = rw_test_corpus_path("fixed-width/moov-ach");
  if (!folder)
    return;
  for (const char *const *name = rw_test_list_files(folder); *name; name++) {
    if (!g_str_has_suffix(*name, ".ach"))
      continue;
    const char *text = rw_test_read(rw_test_format("%s/%s", folder, *name));
    const RwMessage *file = split(nacha, text).messages[0];
    g_test_message("%s: %s", *name, validate(file));
    g_assert_cmpstr(rw_test_text(file), ==, text);
    g_assert_cmpuint(count_at(file, "FileControl"), ==, 1);
    /* The one refusal: it is Latin-1, and nothing in it says so. */
    if (g_str_equal(*name, "nonascii.ach")) {
      rw_assert_contains(fail_getting(file, "Batch/Entry/Name"), "Batch/Entry/Name is not UTF-8");
      file = make_in(nacha, text, "ISO-8859-1");
    }
    check_round_trip(file, NULL);
    if (strstr(*name, "-line") || g_str_has_prefix(*name, "nonascii"))
      rw_assert_contains(validate(file), "must have 94");
    else if (!g_str_has_prefix(*name, "adv"))
      g_assert_cmpstr(validate(file), ==, "");
    if (g_str_equal(*name, "ppd-debit.ach"))
      assert_get(file, "Amount", "200000000");
  }
}

static void test_beanio(void) {
  static const char f1[] = FLAT(
      "",
      "<record name='R'><field name='a' width='10'/><field name='n' width='10' align='right' pad='0'/>"
      "<field name='x' width='10' pad='x'/><field name='gap' width='10'/><field name='e' width='5'/></record>");
  static const char fives[] = FLAT(
      "",
      "<record name='R'><field name='a' width='5'/><field name='b' width='5'/><field name='rest'/></record>");
  static const char kinds[] = FLAT(
      "message='file'",
      "<record name='R0'><field name='k' id='1000'/></record>"
      "<record name='R1'><field name='k' id='00001'/><field name='b' width='5'/><field name='c' width='5'/></record>"
      "<record name='R2'><field name='k' id='00002'/><field name='b' width='5'/></record>");
  static const char names[] =
      FLAT("", "<record name='R'><field name='first' width='10'/><field name='last' width='10'/></record>");
  static const char *const cases[][5] = {
      {"f1_valid", f1, "n", "12345", ""},
      {"f1_valid", f1, "x", "value", ""},
      {"f1_minLength", f1, "e", "valu", "R has 44 characters, and must have 45"},
      {"f1_maxLength", f1, "e", "value", "R has 46 characters, and must have 45"},
      {"f2_valid", fives, "rest", "value12345", ""},
      {"f2_invalid", fives, "b", "", ""},
      {"f3_valid", kinds, "R2/b", "Val2", ""},
      {"f4_padding", fives, "a", "INT00", ""},
      {"f5_valid", names, "last", "Smith", ""},
      {"f7", names, "first", "kevin", ""},
  };
  const char *folder = rw_test_corpus_path("fixed-width/beanio");
  for (gsize i = 0; folder && i < G_N_ELEMENTS(cases); i++) {
    const char *text = rw_test_read(rw_test_format("%s/%s.txt", folder, cases[i][0]));
    const Split file = split(define(cases[i][1]), text);
    assert_get(file.messages[0], cases[i][2], cases[i][3]);
    g_assert_cmpstr(validate(file.messages[0]), ==, cases[i][4]);
    g_autoptr(GString) joined = g_string_new(NULL);
    for (guint j = 0; j < file.count; j++) {
      check_round_trip(file.messages[j], NULL);
      g_string_append(joined, rw_test_text(file.messages[j]));
    }
    g_assert_cmpstr(joined->str, ==, text);
  }
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/formats/flat/fault-34-terminators-lie-outside", test_fault_34_terminators_lie_outside);
  g_test_add_func("/formats/flat/widths", test_widths);
  g_test_add_func("/formats/flat/nesting", test_nesting);
  g_test_add_func("/formats/flat/default-records", test_default_records);
  g_test_add_func("/formats/flat/edits", test_edits);
  g_test_add_func("/formats/flat/validation", test_validation);
  g_test_add_func("/formats/flat/mistakes-in-schemas", test_mistakes_in_schemas);
  g_test_add_func("/formats/flat/long-lists", test_long_lists);
  g_test_add_func("/formats/flat/random", test_random);
  g_test_add_func("/formats/flat/nacha", test_nacha);
  g_test_add_func("/formats/flat/beanio", test_beanio);
  return g_test_run();
}
