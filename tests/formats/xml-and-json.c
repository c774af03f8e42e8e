#include "engine/expr/condition.h"
#include "engine/formats/reader.h"
#include "tests/formats/documents.h"

#include <json.h>

#define ORDER                                                                                       \
  "<?xml version='1.0'?>\r\n<!DOCTYPE o [<!-- ]> ' --><!ELEMENT o ANY>]>\r\n<!-- <x> -->\r\n"       \
  "<o xmlns='urn:o' xmlns:p='urn:p' xmlns:o='urn:o'>\r\n  <b id='1' p:k=\"a>&amp;\r\nb\">x</b>\r\n" \
  "  <b><c><![CDATA[<y>]]>&#233;</c></b>\r\n  <p:d/>\r\n  <div>t<i>u</i><?pi >?>v</div>\r\n</o>\r\n"

static void check_refused(const RwMessage *message, const char *reason) {
  g_autoptr(GError) error = NULL;
  g_assert_null(rw_message_get_index(message, &error));
  rw_assert_invalid(&error, reason);
}

static guint count(const RwMessage *message, const char *text) {
  g_autoptr(RwPath) path = rw_path_parse(rw_message_get_format(message), text, NULL);
  guint found = 0;
  g_assert_true(rw_message_count(message, path, &found, NULL));
  return found;
}

static void test_json_reads_as_written(void) {
  const RwMessage *message = json(quoted("{'n':1.50,'big':123456789012345678901234,'s':'\\ud83d\\ude00\\n',"
                                         "'a/*':'','z':null,'l':[{'i':1}, {}]}"));
  assert_get(message, "/n", "1.50");
  assert_get(message, "/big", "123456789012345678901234");
  assert_get(message, "/s", "😀\n");
  assert_get(message, "/a~1~2", "");
  assert_get(message, "/z", "null");
  assert_get(message, "/l", "[{\"i\":1}, {}]");
  assert_get(message, "/l/*/i", "1;(absent)");
  assert_get(message, "/l/01", NULL);
  g_assert_cmpuint(count(message, "/l") + count(message, "/l/*") + count(message, "/l/7"), ==, 6);
}

static void test_json_null_is_not_the_word(void) {
  const RwScope scope = {&rw_json_format, NULL};
  g_autoptr(RwCondition) condition = rw_condition_compile("/a is null", &scope, NULL);
  static const char *const texts[] = {"{'a':null}", "{'a':'null'}", "{'a':''}", "{'a':'\\'\\''}", "{}"};
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
    gboolean holds = FALSE;
    g_assert_true(rw_condition_evaluate(condition, json(quoted(texts[i])), &holds, NULL));
    g_assert_cmpint(holds, ==, i == 0);
  }
}

static void test_flaws_have_a_place(void) {
  check_refused(json("[1,\r\n NaN]"), "Line 2, column 2");
  check_refused(json("[1,]"), "no comma");
  check_refused(json("[\"é\xFF\"]"), "column 4: This is not UTF-8");
  check_refused(json("[01]"), "leading zero");
  check_refused(json("{\"a\":"), "cut short");
  check_refused(json(rw_test_keep(g_strnfill(100000, '['))), "too deeply");
  check_refused(xml("<a>\n<b></a>"), "Line 2");
  check_refused(xml("<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>"), "Entity declarations");
  check_refused(xml("<!DOCTYPE a SYSTEM 'a.dtd'><a>&nbsp;</a>"), "nbsp");
  check_refused(xml("<p:a/>"), "prefix");
  g_autoptr(GString) deep = g_string_new(NULL);
  for (int i = 0; i < 5000; i++)
    g_string_append(deep, "<a>");
  check_refused(xml(deep->str), "too deeply");
}

typedef struct {
  const char *before;
  RwEditKind kind;
  const char *path;
  const char *value;
  const char *after; /* or after “!”, part of the error */
} Edit;

static void check_edits(const RwFormat *format, const Edit *edits, gsize count) {
  for (const Edit *edit = edits; edit < edits + count; edit++) {
    g_autoptr(GError) error = NULL;
    const RwMessage *edited = rw_test_edit(message_in(format, quoted(edit->before)), edit->kind, edit->path,
                                           edit->value, edit->after[0] == '!' ? &error : NULL);
    if (edit->after[0] == '!')
      rw_assert_invalid(&error, edit->after + 1);
    else
      g_assert_cmpstr(rw_test_text(edited), ==, quoted(edit->after));
  }
}

static void test_json_edits_are_splices(void) {
  static const Edit edits[] = {
      {"{'a' :1.0 }", RW_EDIT_SET, "/a", "x\r", "{'a' :'x\\r' }"},
      {"{\n 'a': 1\n}", RW_EDIT_SET_RAW, "/b/1/c", "2", "{\n 'a': 1,\n 'b': [null,{'c':2}]\n}"},
      {"[1, 2]", RW_EDIT_SET_RAW, "/-", "3", "[1, 2, 3]"},
      {"[1, 2]", RW_EDIT_INSERT, "/1", "3", "[1, 3, 2]"},
      {"{'a':null}", RW_EDIT_SET, "/a/-", "x", "{'a':['x']}"},
      {"{'a':1, 'b':2}", RW_EDIT_REMOVE, "/a", NULL, "{'b':2}"},
      {"[1, 2]", RW_EDIT_REMOVE, "/1", NULL, "[1]"},
      {"[ 1 ]", RW_EDIT_REMOVE, "/0", NULL, "[]"},
      {"[1]", RW_EDIT_SET_RAW, "/0", "1,2", "!not JSON"},
      {"[1]", RW_EDIT_SET, "/0/a", "x", "!neither"},
      {"[1]", RW_EDIT_SET, "/*", "x", "!needs a number"},
  };
  check_edits(&rw_json_format, edits, G_N_ELEMENTS(edits));
}

static void test_xml_paths(void) {
  const RwMessage *message = xml(ORDER);
  assert_get(message, "/o/b", "x");
  assert_get(message, "/o/b/c", "<y>é");
  assert_get(message, "/o/b[2]", "<b><c><![CDATA[<y>]]>&#233;</c></b>");
  assert_get(message, "/o/b[*]/@id", "1;(absent)");
  assert_get(message, "//b[*]/c[. != '[*]']", "(absent);<y>é");
  assert_get(message, "/o:o/b/@p:k", "a>& b");
  assert_get(message, "//b[@id = 1 and not(c)]/@p:k", "a>& b");
  assert_get(message, "/o/p:d", "");
  assert_get(message, "/o/d", NULL);
  assert_get(message, "/o/@xmlns:p", "urn:p");
  assert_get(message, "/o/div/text()[2]", "v");
  assert_get(message, "count(//b[*]) div count(/o/div) * 2", "4");
  assert_get(message, "namespace-uri(/*)", "urn:o");
  g_assert_cmpuint(count(message, "/o/b") + count(message, "/o/b[*]") + count(message, "/o/b[9]"), ==, 6);
  static const char *const wrong[] = {"", "/a[", "nothing(/a)", "/a[*][1]", "/a/"};
  for (gsize i = 0; i < G_N_ELEMENTS(wrong); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(rw_path_parse(&rw_xml_format, wrong[i], &error));
    rw_assert_invalid(&error, "not an XPath");
  }
}

static void test_xml_edits_are_splices(void) {
  static const Edit edits[] = {
      {"<a b = '1' />", RW_EDIT_SET, "/a/@b", "\"\n", "<a b = '&quot;&#10;' />"},
      {"<a b='1'/>", RW_EDIT_SET, "/a", "<\r", "<a b='1'>&lt;&#13;</a>"},
      {"<a b='1' />", RW_EDIT_SET, "/a/@c", "2", "<a b='1' c='2' />"},
      {"<a/>", RW_EDIT_SET, "/a/b[2]/c/@d", "1", "<a><b/><b><c d='1'/></b></a>"},
      {"<a>\r\n <b/>\r\n <c/>\r\n</a>", RW_EDIT_SET, "/a/b[2]", "x",
       "<a>\r\n <b/>\r\n <b>x</b>\r\n <c/>\r\n</a>"},
      {"<a>\n <b/>\n</a>", RW_EDIT_INSERT, "/a/b", "<b>1</b>", "<a>\n <b>1</b>\n <b/>\n</a>"},
      {"<a>\n <b/>\n <c/>\n</a>", RW_EDIT_REMOVE, "//b", NULL, "<a>\n <c/>\n</a>"},
      {"<a b='1' c='2'/>", RW_EDIT_REMOVE, "/a/@b", NULL, "<a c='2'/>"},
      {"<a><b>1</b></a>", RW_EDIT_SET_RAW, "/a/b", "<c/>", "<a><b><c/></b></a>"},
      {"<a/>", RW_EDIT_SET_RAW, "/a", "<c>", "!Line 1"},
      {"<a/>", RW_EDIT_SET, "/a", "\x01", "!control character"},
      {"<a/>", RW_EDIT_SET, "/a/p:b", "x", "!prefix"},
      {"<a/>", RW_EDIT_SET, "/a/b[@c]", "x", "!cannot be made"},
      {"<a/>", RW_EDIT_SET, "/b", "x", "!outermost"},
  };
  check_edits(&rw_xml_format, edits, G_N_ELEMENTS(edits));
}

static const char *written(const RwMessage *message, const char *charset) {
  g_autoptr(GBytes) bytes = rw_message_write(message, charset, NULL);
  return rw_test_bytes_to_text(bytes);
}

static void test_xml_keeps_its_declaration_true(void) {
  const RwMessage *latin = xml("<?xml version='1.0' encoding='iso-8859-1'?><a>\xE9</a>");
  assert_get(latin, "/a", "é");
  rw_assert_contains(written(rw_test_edit(latin, RW_EDIT_SET, "/a", "éŁ", NULL), NULL),
                     "1'?><a>\xE9&#321;</a>");
  g_assert_cmpstr(written(latin, "UTF-8"), ==, "<?xml version='1.0' encoding='UTF-8'?><a>é</a>");
  g_assert_cmpstr(written(xml("<?xml version='1.0'?><a>é</a>"), "ISO-8859-1"), ==,
                  "<?xml version='1.0' encoding=\"ISO-8859-1\"?><a>\xE9</a>");
  const RwMessage *stale = xml(RW_UTF8_BOM "<?xml version='1.0' encoding='UTF-16'?><a>é</a>");
  assert_get(stale, "/a", "é");
  g_assert_cmpstr(written(stale, NULL), ==, "<?xml version='1.0' encoding='UTF-8'?><a>é</a>");
}

static void test_json_lines_are_messages(void) {
  g_autoptr(GString) text = g_string_new(RW_UTF8_BOM "{\"a\":0}\r\n{\"a\":\n\n");
  for (guint i = 2; i < 30000; i++)
    g_string_append_printf(text, "{\"a\":%u,\"b\":false}\n", i);
  g_autoptr(GBytes) bytes = g_bytes_new(text->str, text->len);
  g_autoptr(RwReader) reader = rw_reader_new(bytes, &rw_json_format, (RwEncoding){0}, NULL);
  guint seen = 0;
  for (RwRead read; rw_reader_next(reader, &read, NULL) && read.kind == RW_READ_MESSAGE; seen++) {
    if (seen == 1)
      check_refused(read.message, "cut short");
    else
      assert_get(read.message, "/a", rw_test_format("%u", seen));
  }
  g_assert_cmpuint(seen, ==, 30000);
}

/* Each field is what its path reads, and its pattern with numbers is that path. */
static void check_fields(const RwMessage *message, const RwField *parent) {
  g_autoptr(GArray) fields = rw_message_list_fields(message, parent, RW_FIELDS_PRESENT, NULL);
  g_autoptr(RwPart) seen = rw_part_new("", RW_SHAPE_RECORD);
  for (guint i = 0; i < fields->len; i++) {
    const RwField *field = &g_array_index(fields, RwField, i);
    const guint place = rw_part_count(seen, field->name);
    rw_part_add(seen, field->name, RW_SHAPE_TEXT);
    g_autoptr(RwMessage) view = field->repeats ? rw_message_with_focus(message, field->pattern, place)
                                               : rw_message_ref((RwMessage *)message);
    if (field->shape >= RW_SHAPE_RECORD) {
      check_fields(view, field);
      continue;
    }
    g_autofree char *value = rw_message_read_field(message, field, NULL);
    assert_get(message, field->path, value);
    assert_get(view, field->pattern, value);
  }
}

static void test_fields_are_what_their_paths_read(void) {
  check_fields(xml(ORDER), NULL);
  check_fields(json(quoted("{'*':[[1,'a'],{'~/':null}],'':{'0':true}}")), NULL);
}

static const char *assemble(const RwFormat *format, const char *const *paths) {
  g_autoptr(RwPart) root = rw_part_new("", format->root_shape);
  for (; *paths; paths++) {
    g_autoptr(RwPath) path = rw_path_parse(format, *paths, NULL);
    g_autoptr(GArray) steps = rw_path_steps_new();
    g_assert_true(format->steps(path, steps, NULL));
    rw_part_set(rw_part_reach(root, steps), "<\"", RW_SHAPE_TEXT);
  }
  return rw_test_text(kept(rw_message_with_part(json("1"), format, root, NULL)));
}

static void test_assembly_leaves_out_filler(void) {
  g_assert_cmpstr(assemble(&rw_json_format, (const char *const[]){"/2/a", NULL}), ==,
                  "[\n  {\n    \"a\": \"<\\\"\"\n  }\n]\n");
  g_assert_cmpstr(assemble(&rw_xml_format, (const char *const[]){"/a/b[2]", "/a/b[2]/@c", NULL}), ==,
                  RW_XML_DECLARATION "<a>\n  <b c=\"&lt;&quot;\">&lt;\"</b>\n</a>\n");
  g_autoptr(RwPart) root = rw_part_new("", RW_SHAPE_RECORD);
  rw_part_set(rw_part_add(root, "n", RW_SHAPE_TEXT), "1,\"x\":2", RW_SHAPE_LITERAL);
  g_autoptr(GError) error = NULL;
  g_assert_null(rw_message_with_part(json("1"), &rw_json_format, root, &error));
  rw_assert_invalid(&error, "“n” is not a number");
}

/* The pieces leave out what json-c lets through, such as NaN, “1.” and single quotes. */
static void test_json_agrees_with_json_c(void) {
  static const char *const pieces[] = {"{",     "}",     "[",       "]",           "[",  "]",       ",",
                                       ":",     "\"a\"", "\"a\":",  "\"\\u00e9\"", "1 ", "-2.5e3 ", "true ",
                                       "null ", " ",     "\"\\q\"", "x",           NULL};
  GRand *random = rw_test_random();
  for (int i = 0; i < 30000; i++) {
    g_autofree char *inner = rw_test_random_text(random, pieces, 6);
    const char *text = rw_test_format("[%s]", inner);
    json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    json_object *theirs = json_tokener_parse_ex(tokener, text, (int)strlen(text));
    if ((theirs != NULL) != (rw_message_get_index(json(text), NULL) != NULL))
      g_error("Not agreed on %s", text);
    json_object_put(theirs);
    json_tokener_free(tokener);
  }
}

static void check_damage(const RwFormat *format, const char *sound) {
  GRand *random = rw_test_random();
  for (int i = 0; i < 4000; i++) {
    g_autoptr(GString) text = g_string_new(sound);
    const int at = g_rand_int_range(random, 0, (int)text->len);
    if (i % 2)
      text->str[at] = (char)g_rand_int_range(random, 1, 256);
    else
      g_string_erase(text, at, g_rand_int_range(random, 0, MIN(12, (int)text->len - at)));
    const RwMessage *message = message_in(format, text->str);
    g_autoptr(RwPart) tree = rw_message_to_part(message, NULL);
    if (tree && format == &rw_xml_format)
      check_fields(message, NULL);
  }
}

static void test_damage_never_crashes(void) {
  check_damage(&rw_xml_format, ORDER);
  check_damage(&rw_json_format, quoted("{'a':[1.5e3,true,null,{'\\u00e9':'\\ud83d\\ude00\\n'}]}"));
}

static void check_set_then_get(const RwFormat *format, const char *before, const char *path,
                               const char *after) {
  static const char *const pieces[] = {"a",     "é",   "😀",  "\"", "'",  "\\", "<",
                                       "&amp;", "]]>", "\r", "\n", "\t", " ",  NULL};
  const RwMessage *message = message_in(format, rw_test_format("%sold%s", before, after));
  GRand *random = rw_test_random();
  for (int i = 0; i < 300; i++) {
    g_autofree char *value = rw_test_random_text(random, pieces, 8);
    const RwMessage *edited = rw_test_edit(message, RW_EDIT_SET, path, value, NULL);
    assert_get(edited, path, value);
    g_assert_true(g_str_has_prefix(rw_test_text(edited), before) &&
                  g_str_has_suffix(rw_test_text(edited), after));
    g_autoptr(GString) filled = g_string_new(before);
    g_assert_true(format->escape(format, value, filled, NULL));
    assert_get(message_in(format, g_string_append(filled, after)->str), path, value);
  }
}

static void test_what_is_set_is_read(void) {
  check_set_then_get(&rw_json_format, RW_UTF8_BOM "{ \"n\":1.50,\r\n\"a\" : \"", "/a", "\" }\n");
  check_set_then_get(&rw_xml_format, "<!-- c --><a  x='1'>\r\n<b>", "/a/b", "</b ></a>");
  check_set_then_get(&rw_xml_format, RW_UTF8_BOM "<a><b x = '", "//@x", "'/></a>");
}

static void test_long_lists_are_read_by_number(void) {
  g_autoptr(GString) text = g_string_new("<a>");
  for (guint i = 0; i < 20000; i++)
    g_string_append_printf(text, "\n<b id='%u'/>", i);
  const RwMessage *message = xml(g_string_append(text, "</a>")->str);
  for (guint i = 0; i < 20000; i++)
    assert_get(message, rw_test_format("/a/b[%u]/@id", i + 1), rw_test_format("%u", i));
}

static void test_the_corpus_reads_unchanged(void) {
  const char *const *paths = list_corpus();
  if (paths)
    check_refused(json(rw_test_read(rw_test_corpus_path(REFUSED_FILE))), REFUSED_REASON);
  for (; paths && *paths; paths++) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GFile) file = g_file_new_for_path(*paths);
    g_autoptr(RwReader) reader = rw_reader_open(file, NULL, (RwEncoding){0}, NULL);
    RwRead read;
    g_assert_true(rw_reader_next(reader, &read, NULL));
    if (!rw_message_get_index(read.message, &error))
      g_error("%s: %s", *paths, error->message);
    g_assert_cmpstr(written(read.message, NULL), ==, rw_test_read(*paths));
    check_fields(read.message, NULL);
  }
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/formats/xml-and-json/json-reads-as-written", test_json_reads_as_written);
  g_test_add_func("/formats/xml-and-json/json-null-is-not-the-word", test_json_null_is_not_the_word);
  g_test_add_func("/formats/xml-and-json/flaws-have-a-place", test_flaws_have_a_place);
  g_test_add_func("/formats/xml-and-json/json-edits-are-splices", test_json_edits_are_splices);
  g_test_add_func("/formats/xml-and-json/xml-paths", test_xml_paths);
  g_test_add_func("/formats/xml-and-json/xml-edits-are-splices", test_xml_edits_are_splices);
  g_test_add_func("/formats/xml-and-json/xml-keeps-its-declaration-true",
                  test_xml_keeps_its_declaration_true);
  g_test_add_func("/formats/xml-and-json/json-lines-are-messages", test_json_lines_are_messages);
  g_test_add_func("/formats/xml-and-json/fields-are-what-their-paths-read",
                  test_fields_are_what_their_paths_read);
  g_test_add_func("/formats/xml-and-json/assembly-leaves-out-filler", test_assembly_leaves_out_filler);
  g_test_add_func("/formats/xml-and-json/json-agrees-with-json-c", test_json_agrees_with_json_c);
  g_test_add_func("/formats/xml-and-json/damage-never-crashes", test_damage_never_crashes);
  g_test_add_func("/formats/xml-and-json/what-is-set-is-read", test_what_is_set_is_read);
  g_test_add_func("/formats/xml-and-json/long-lists-are-read-by-number", test_long_lists_are_read_by_number);
  g_test_add_func("/formats/xml-and-json/the-corpus-reads-unchanged", test_the_corpus_reads_unchanged);
  return g_test_run();
}
