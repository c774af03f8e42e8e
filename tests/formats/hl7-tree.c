/* Segment groups, and a message as a tree. */

#include "engine/core/structure.h"
#include "engine/formats/hl7/hl7.h"
#include "tests/support/support.h"

#define HEADER(type) "MSH|^~\\&|||||||" type "|M1|P|2.5.1\r"
#define ORDERS                                                                  \
  "PID|1\rNTE|p\rORC|a\rOBR|1\rNTE|r1\rOBX|11\rNTE|x1\rNTE|x2\rOBX|12\rZXA|z\r" \
  "ORC|b\rOBR|2\rOBX|21\rSPM|1\rOBX|s\r"
#define RESULT HEADER("ORU^R01") ORDERS

static const RwMessage *message_of(const char *text) {
  return rw_test_kept_message(text, (RwEncoding){0});
}

static void assert_reads(const char *text, const char *path, const char *expected) {
  g_test_message("%s", path);
  g_assert_cmpstr(rw_test_get(message_of(text), path), ==, expected);
}

static guint count(const RwMessage *message, const char *text) {
  g_autoptr(RwPath) path = rw_path_parse(&rw_hl7_format, text, NULL);
  guint found = 0;
  g_assert_true(rw_message_count(message, path, &found, NULL));
  return found;
}

static void test_segments_belong_by_the_structure(void) {
  assert_reads(RESULT, "OBR[1]/OBX[*]-1", "11;12");
  assert_reads(RESULT, "OBR[2]/OBX[*]-1", "21");
  assert_reads(RESULT, "OBR[2]/SPM/OBX-1", "s");
  assert_reads(RESULT, "OBR[*]/NTE[*]-1", "r1");
  assert_reads(RESULT, "OBR[*]/OBX[*]/NTE[*]-1", "x1;x2");
  assert_reads(RESULT, "PID/NTE[*]-1", "p");
  assert_reads(RESULT, "PID/OBR[*]-1", "1;2");
  assert_reads(RESULT, "ORC[2]/OBR-1", "2");
  assert_reads(RESULT, "OBR[2]/ORC-1", "b");
  assert_reads(RESULT, "OBX[3]/OBR-1", "2");
  assert_reads(RESULT, "OBR[1]/OBX[2]/ZXA-1", "z");
  assert_reads(RESULT, "OBR[1]/ZXA-1", "z");
  assert_reads(RESULT, "OBR[2]/ZXA-1", NULL);
  assert_reads(RESULT, "OBR[3]/OBX-1", NULL);
  assert_reads(RESULT "PID|2\rOBR|3\r", "PID[2]/OBR[*]-1", "3");
  assert_reads(RESULT "OBR|3\r", "OBR[3]/ORC-1", NULL);
  g_assert_cmpuint(count(message_of(RESULT), "OBR[1]/OBX[*]"), ==, 2);
  g_assert_cmpuint(count(message_of(RESULT), "OBR[*]/OBX"), ==, 3);
}

/* FAULTS 20 */
static void test_what_does_not_fit_stays_where_it_stands(void) {
  const char *order = HEADER("OML^O33") "SPM|1\rORC|NW|P1\rOBR|1|P1\rZXA|k\rORC|NW|P2\rOBR|2|P2\r";
  assert_reads(order, "SPM/ORC[*]/OBR-2", "P1;P2");
  assert_reads(order, "ORC[1]/OBR[*]-2", "P1");
  assert_reads(order, "ORC[1]/ZXA-1", "k");
  assert_reads(order, "ORC[2]/ZXA-1", NULL);
  assert_reads(HEADER("ORU^R01") "OBR|1\rOBX|1\rPV1|v\rOBX|2\r", "OBR/PV1-1", "v");
  assert_reads(HEADER("ORM^O01") "ORC\rOBR|1\rOBX|1\rOBR|2\rOBX|2\r", "OBR[2]/OBX[*]-1", "2");
}

static void test_without_a_structure_a_group_runs_to_the_next(void) {
  assert_reads(HEADER("ZZZ^Z01") ORDERS, "OBR[1]/NTE[*]-1", "r1;x1;x2");
  assert_reads(HEADER("ZZZ^Z01") "OBR\rOBX\rOBR\rNTE|1\r", "OBR[1]/OBX/NTE-1", NULL);
  assert_reads(H("M1") "\rNK1|1\rZNK|a\rNK1|2\rZNK|b\r", "NK1[2]/ZNK[*]-1", "b");
}

static void test_edits_keep_groups_whole(void) {
  static const struct {
    RwEditKind kind;
    const char *path;
    const char *value;
    const char *expected;
  } cases[] = {
      {RW_EDIT_SET, "OBR[2]/OBX-1", "n", "OBR|2\rOBX|n\rSPM"},
      {RW_EDIT_SET, "OBR[2]/NTE-1", "n", "OBR|2\rNTE|n\rOBX"},
      {RW_EDIT_SET, "OBR[2]/OBX/NTE-1", "n", "OBX|21\rNTE|n\rSPM"},
      {RW_EDIT_SET, "OBR[1]/OBX[3]-1", "n", "ZXA|z\rOBX|n\rORC|b"},
      {RW_EDIT_SET, "OBR[1]/SPM-1", "n", "ZXA|z\rSPM|n\rORC|b"},
      {RW_EDIT_SET, "OBR[2]/ZXB-1", "n", "OBR|2\rZXB|n\r"},
      {RW_EDIT_INSERT, "OBR[1]/OBX[2]", "OBX|n", "NTE|x2\rOBX|n\rOBX|12"},
      {RW_EDIT_INSERT, "MSH/OBR[2]", "OBR|n", "ZXA|z\rOBR|n\rORC|b"},
      {RW_EDIT_REMOVE, "OBR[1]/OBX[1]", "", "NTE|r1\rOBX|12"},
      {RW_EDIT_REMOVE, "MSH/OBR[1]", "", "NTE|p\rORC|b"},
      {RW_EDIT_REMOVE, "OBX[1]", "", "NTE|r1\rNTE|x1"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    rw_assert_contains(
        rw_test_text(rw_test_edit(message_of(RESULT), cases[i].kind, cases[i].path, cases[i].value, NULL)),
        cases[i].expected);
  g_autoptr(GError) error = NULL;
  g_assert_null(rw_test_edit(message_of(RESULT), RW_EDIT_SET, "OBR[3]/OBX-1", "n", &error));
  rw_assert_invalid(&error, "missing");
  const RwMessage *two_orders = message_of(HEADER("ORU^R01") "ORC\rOBR|1\rOBR|2\r");
  rw_assert_contains(rw_test_text(rw_test_edit(two_orders, RW_EDIT_SET, "ORC/SPM-1", "n", NULL)),
                     "SPM|n\rOBR|2");
}

static gpointer read_observations(gpointer message) {
  for (guint i = 0; i < count(message, "OBR/OBX"); i++) {
    g_autofree char *expected = g_strdup_printf("%u", i);
    g_autofree char *text = rw_path_bind(&rw_hl7_format, i % 2 ? "OBX[*]-1" : "OBR/OBX[*]/NTE-1", i);
    g_autoptr(RwPath) path = rw_path_parse(&rw_hl7_format, text, NULL);
    g_autoptr(GPtrArray) values = rw_message_get_values(message, path, NULL);
    g_assert_cmpstr(values->pdata[0], ==, expected);
  }
  return NULL;
}

static void test_threads_walk_a_long_result(void) {
  g_autoptr(GString) text = g_string_new(HEADER("ORU^R01") "OBR|1\r");
  for (guint i = 0; i < 20000; i++)
    g_string_append_printf(text, "OBX|%u\rNTE|%u\r", i, i);
  g_autoptr(RwMessage) message = rw_test_message(text->str);
  GThread *other = g_thread_new("reader", read_observations, message);
  read_observations(message);
  g_thread_join(other);
  g_assert_cmpuint(count(message, "OBX"), ==, 20000);
}

/* Each as “path=pattern”, with a ? if it is missing, from the one that @within names or from the top. */
static void describe(const RwMessage *message, const RwField *parent, RwFieldSet set, const char *within,
                     GString *out) {
  g_autoptr(GArray) fields = rw_message_list_fields(message, parent, set, NULL);
  for (guint i = 0; i < fields->len; i++) {
    const RwField *field = &g_array_index(fields, RwField, i);
    if (g_str_equal(parent ? parent->path : "", within))
      g_string_append_printf(out, "%s=%s%s%s%s ", field->path, field->pattern, field->span.data ? "" : "?",
                             parent && field->title ? ":" : "", parent && field->title ? field->title : "");
    else if (g_str_has_prefix(within, field->path))
      describe(message, field, set, within, out);
  }
}

static const char *list(const char *text, RwFieldSet set, const char *within) {
  GString *out = g_string_new(NULL);
  describe(message_of(text), NULL, set, within, out);
  return rw_test_keep(g_string_free(out, FALSE));
}

static void test_patterns_show_groups_and_repeats(void) {
  g_assert_cmpstr(
      list(RESULT, RW_FIELDS_PRESENT, ""), ==,
      "MSH=MSH PID=PID NTE=PID/NTE[*] ORC=OBR[*]/ORC OBR=OBR[*] NTE[2]=OBR[*]/NTE[*] OBX=OBR[*]/OBX[*] "
      "NTE[3]=OBR[*]/OBX[*]/NTE[*] NTE[4]=OBR[*]/OBX[*]/NTE[*] OBX[2]=OBR[*]/OBX[*] ZXA=OBR[*]/OBX[*]/ZXA "
      "ORC[2]=OBR[*]/ORC OBR[2]=OBR[*] OBX[3]=OBR[*]/OBX[*] SPM=OBR[*]/SPM[*] OBX[4]=OBR[*]/SPM[*]/OBX[*] ");
  g_assert_cmpstr(list(H("M1") "\rPID|1||7|||||F~U", RW_FIELDS_PRESENT, "PID"), ==,
                  "PID-1=PID-1:Set ID - PID PID-3=PID-3[*]:Patient Identifier List "
                  "PID-8[1]=PID-8[*]:Administrative Sex PID-8[2]=PID-8[*]:Administrative Sex ");
  g_assert_cmpstr(list(H("M1") "\rOBX|1|CE|||^b", RW_FIELDS_PRESENT, "OBX-5"), ==,
                  "OBX-5.2=OBX[*]-5[*].2:Text ");
}

static void test_defined_fields_include_the_missing(void) {
  g_assert_cmpstr(list(HEADER("ACK") "MSA|AA", RW_FIELDS_DEFINED, ""), ==,
                  "MSH=MSH SFT[1]=SFT[*]? MSA=MSA ERR[1]=ERR[*]? ");
  rw_assert_contains(list(HEADER("ORU^R01"), RW_FIELDS_DEFINED, ""),
                     "OBR[1]/OBX[1]/NTE[1]=OBR[*]/OBX[*]/NTE[*]?");
  rw_assert_contains(list(H("M1") "\rPID|||||Doe", RW_FIELDS_DEFINED, "PID-5"),
                     "PID-5.1=PID-5[*].1:Family Name PID-5.2=PID-5[*].2?:Given Name");
  rw_assert_contains(list(H("M1"), RW_FIELDS_DEFINED, "PID-5.1"), "PID-5.1.1=PID-5[*].1.1?:Surname");
}

/* @settings are pairs of a path and its value. */
static const char *assemble(const char *const *settings, GError **error) {
  g_autoptr(RwPart) root = rw_part_new("", RW_SHAPE_LIST);
  for (; *settings; settings += 2) {
    g_autoptr(RwPath) path = rw_path_parse(&rw_hl7_format, settings[0], NULL);
    g_autoptr(GArray) steps = rw_path_steps_new();
    g_assert_true(rw_hl7_format.steps(path, steps, NULL));
    rw_part_set(rw_part_reach(root, steps), settings[1], RW_SHAPE_TEXT);
  }
  g_autoptr(GBytes) bytes = rw_hl7_format.assemble(&rw_hl7_format, root, error);
  return bytes ? rw_test_bytes_to_text(bytes) : NULL;
}

#define ASSEMBLE(error, ...) assemble((const char *const[]){__VA_ARGS__, NULL}, error)

static void test_parts_are_assembled(void) {
  g_assert_cmpstr(
      ASSEMBLE(NULL, "PID.PatientName.2", "a|b", "PID-3[2].4.2", "x", "PID-9", NULL, "MSH-3", "S"), ==,
      "MSH|^~\\&|S\rPID|||~^^^&x||^a\\F\\b\r");
  g_assert_cmpstr(ASSEMBLE(NULL, "MSH-9.1", "ORU", "MSH-9.2", "R01", "OBR/OBX/NTE-1", "x", "OBR/OBX[2]-1",
                           "2", "OBR/NTE-1", "r", "OBR/ORC-1", "c", "OBR[2]-1", "2"),
                  ==, "MSH|^~\\&|||||||ORU^R01\rORC|c\rOBR\rNTE|r\rOBX\rNTE|x\rOBX|2\rOBR|2\r");
  rw_assert_contains(ASSEMBLE(NULL, "MSH-18", "8859/1", "PID-5", "é"), "|UNICODE UTF-8\rPID|||||é\r");
  rw_assert_contains(ASSEMBLE(NULL, "MSH-18", "8859/1", "PID-5", "e"), "|8859/1\r");
  rw_assert_contains(ASSEMBLE(NULL, "MSH-18", "UNICODE UTF-16"), "|UNICODE UTF-8\r");
  rw_assert_contains(ASSEMBLE(NULL, "NTE-1", "C:\\Music\\x"), "C:\\E\\Music\\E\\x");

  g_autoptr(GError) error = NULL;
  g_assert_null(ASSEMBLE(&error, "MSH-2", "^~", "NTE-1", "a|b"));
  rw_assert_invalid(&error, "no escape character");
  g_assert_null(ASSEMBLE(&error, "NTE", "text"));
  rw_assert_invalid(&error, "starting with its name");
}

static void test_a_tree_gives_the_same_message(void) {
  static const char *const texts[] = {
      RESULT "PID|late||\rZZZ\rZZZ|\r",
      H("M1") "\rNTE|1|\"\"|a\\.br\\b\\H\\c\\N\\\\.in +4\\\\E\\F\\E\\\\X0D\\~~^&|~\r",
      "MSH#$*`@#S\rNTE#a|b*c$d@e`F`\r",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
    g_autoptr(RwPart) tree = rw_message_to_part(message_of(texts[i]), NULL);
    g_autoptr(RwMessage) again = rw_message_with_part(message_of(texts[i]), &rw_hl7_format, tree, NULL);
    g_assert_cmpstr(rw_test_text(again), ==, texts[i]);
  }
}

/* Whether some numbers in place of @pattern's wildcards name the segment @text, found as a map finds them. */
static gboolean leads_to(const RwMessage *message, const char *pattern, const char *text) {
  const char *star = strchr(pattern, '*');
  if (!star)
    return g_strcmp0(rw_test_get(message, pattern), text) == 0;
  g_autofree char *start = g_strndup(pattern, (gsize)(star - pattern) + 2);
  gboolean found = FALSE;
  for (guint i = count(message, start); !found && i-- > 0;) {
    g_autofree char *bound = rw_path_bind(&rw_hl7_format, start, i);
    g_autofree char *next = rw_path_replace_prefix(pattern, start, bound);
    found = leads_to(message, next, text);
  }
  return found;
}

/* Random segments of the structure that @row of the dictionary has, each with a number of its own. */
static const RwMessage *draw_message(GRand *random, char *const *row) {
  g_auto(GStrv) words = g_strsplit_set(rw_test_format("ZZZ %s", row[4] + strlen("MSH")), " ()|?+*", -1);
  g_autoptr(GString) text = g_string_new(rw_test_format("MSH|^~\\&|||||||^^%s|M1|P|%s\r", row[3], row[0]));
  for (guint i = 0, word = 0; i < 60; i++) {
    word = (word + (guint)g_rand_int_range(random, 0, i % 10 ? 4 : 100)) % g_strv_length(words);
    if (*words[word])
      g_string_append_printf(text, "%s|%u\r", words[word], i);
  }
  return message_of(text->str);
}

static void test_patterns_name_their_segments_in_every_structure(void) {
  GRand *random = rw_test_random();
  g_auto(GStrv) lines = g_strsplit(rw_test_read(rw_test_source_path("data/dictionaries/hl7.tsv")), "\n", -1);
  for (char **line = lines; **line; line++) {
    g_auto(GStrv) row = g_strsplit(*line, "\t", -1);
    if (!g_str_equal(row[2], "M"))
      continue;
    const RwMessage *message = draw_message(random, row);
    g_ptr_array_unref(rw_message_validate(message, NULL));
    g_autoptr(GArray) fields = rw_message_list_fields(message, NULL, RW_FIELDS_DEFINED, NULL);
    for (guint i = 0; i < fields->len; i++) {
      const RwField *field = &g_array_index(fields, RwField, i);
      const char *text = rw_test_get(message, field->path);
      g_assert_cmpint(text != NULL, ==, field->span.data != NULL);
      if (text && !leads_to(message, field->pattern, text))
        g_error("%s does not lead to %s in %s", field->pattern, text, rw_test_text(message));
    }
  }
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/formats/hl7-tree/segments-belong-by-the-structure",
                  test_segments_belong_by_the_structure);
  g_test_add_func("/formats/hl7-tree/what-does-not-fit-stays-where-it-stands",
                  test_what_does_not_fit_stays_where_it_stands);
  g_test_add_func("/formats/hl7-tree/without-a-structure-a-group-runs-to-the-next",
                  test_without_a_structure_a_group_runs_to_the_next);
  g_test_add_func("/formats/hl7-tree/edits-keep-groups-whole", test_edits_keep_groups_whole);
  g_test_add_func("/formats/hl7-tree/threads-walk-a-long-result", test_threads_walk_a_long_result);
  g_test_add_func("/formats/hl7-tree/patterns-show-groups-and-repeats",
                  test_patterns_show_groups_and_repeats);
  g_test_add_func("/formats/hl7-tree/defined-fields-include-the-missing",
                  test_defined_fields_include_the_missing);
  g_test_add_func("/formats/hl7-tree/parts-are-assembled", test_parts_are_assembled);
  g_test_add_func("/formats/hl7-tree/a-tree-gives-the-same-message", test_a_tree_gives_the_same_message);
  g_test_add_func("/formats/hl7-tree/patterns-name-their-segments-in-every-structure",
                  test_patterns_name_their_segments_in_every_structure);
  return g_test_run();
}
