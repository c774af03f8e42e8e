/* Properties that hold for any input, tried on seeded random ones. */

#include "engine/core/structure.h"
#include "engine/formats/hl7/ack.h"
#include "engine/formats/hl7/hl7.h"
#include "tests/support/support.h"

#define ROUNDS 3000

static const char *const text_pieces[] = {"a",       "é",       " ",    "|",    "^",    "~",
                                          "\\",      "&",       "#",    "\r",   "\n",   "\\F\\",
                                          "\\X41\\", "\\.br\\", "\"\"", "\x1C", "PID|", NULL};
static const char *const body_pieces[] = {"a", "b",  "é",     "|",      "|",      "^",     "~",
                                          "&", "\\", "\\T\\", "\rPID|", "\rOBX|", "\rOBX", NULL};
static const char *const wild_pieces[] = {
    "MSH",  "MSH|^~\\&|", "MSH|^|", "|",         "||||||||", "^",       "~",      "\\",  "&",  "\r",
    "\n",   "\r\n",       " ",      "PID|",      "OBX|",     "BHS|^~",  "BTS|1",  "FTS", "\v", "\x1C",
    "\x1A", "\xE9",       "é",      RW_UTF8_BOM, "\\X00\\",  "\\XE9\\", "\x1B$B", NULL};
static const char *const wild_headers[] = {"",
                                           "MSH",
                                           "MSH|^~\\&",
                                           H("1"),
                                           H("1") "||||||8859/1\r",
                                           H("1") "||||||BIG-5\n",
                                           H("1") "||||||~ISO IR87\r\n"};

static const char *draw(GRand *random, const char *const *pieces, int most) {
  return rw_test_keep(rw_test_random_text(random, pieces, most));
}

static const char *draw_path(GRand *random, const char *segment, int fewest_levels) {
  static const char *const levels[] = {"-%d", "[%d]", ".%d", ".%d"};
  GString *path = g_string_new(segment);
  const int depth = g_rand_int_range(random, fewest_levels, 5);
  for (int level = 0; level < depth; level++)
    g_string_append_printf(path, levels[level], g_rand_int_range(random, 1, 4));
  return rw_test_keep(g_string_free(path, FALSE));
}

static RwMessage *draw_message(GRand *random) {
  return rw_test_kept_message(rw_test_format(H("M1") "\rPID|%s\r", draw(random, body_pieces, 30)),
                              (RwEncoding){0});
}

static void test_what_is_set_is_read_back(void) {
  GRand *random = rw_test_random();
  for (int round = 0; round < ROUNDS; round++) {
    const RwMessage *message = draw_message(random);
    const char *path = draw_path(random, g_rand_boolean(random) ? "PID" : "OBX", 1);
    const char *value = draw(random, text_pieces, 6);
    g_assert_cmpstr(rw_test_get(rw_test_edit(message, RW_EDIT_SET, path, value, NULL), path), ==, value);
  }
}

static void test_setting_leaves_other_values(void) {
  GRand *random = rw_test_random();
  for (int round = 0; round < ROUNDS; round++) {
    const RwMessage *message = draw_message(random);
    const char *path = draw_path(random, "PID", 4);
    const RwMessage *edited = rw_test_edit(message, RW_EDIT_SET, path, draw(random, text_pieces, 6), NULL);
    const char *other = draw_path(random, "PID", 4);
    const char *before = rw_test_get(message, other);
    const char *after = rw_test_get(edited, other);
    if (!g_str_equal(path, other))
      g_assert_cmpstr(after ? after : "", ==, before ? before : "");
    g_assert_cmpstr(rw_test_get(edited, "OBX[*]"), ==, rw_test_get(message, "OBX[*]"));
  }
}

static void test_removing_undoes_inserting(void) {
  GRand *random = rw_test_random();
  for (int round = 0; round < ROUNDS; round++) {
    const RwMessage *message = draw_message(random);
    const gboolean is_segment = g_rand_boolean(random);
    const char *path = is_segment ? "OBX" : "PID-1[1]";
    const RwMessage *longer = rw_test_edit(message, RW_EDIT_INSERT, path, is_segment ? "OBX|x" : "x^y", NULL);
    g_assert_cmpstr(rw_test_text(longer), !=, rw_test_text(message));
    g_assert_cmpstr(rw_test_text(rw_test_edit(longer, RW_EDIT_REMOVE, path, "", NULL)), ==,
                    rw_test_text(message));
  }
}

static const char *draw_wild(GRand *random) {
  return rw_test_format("%s%s", wild_headers[g_rand_int_range(random, 0, G_N_ELEMENTS(wild_headers))],
                        draw(random, wild_pieces, 20));
}

static void check_result(gconstpointer result, GError **error) {
  if (result)
    g_assert_no_error(*error);
  else
    rw_assert_invalid(error, "");
}

static void test_any_bytes_give_a_result_or_a_reason(void) {
  GRand *random = rw_test_random();
  for (int round = 0; round < ROUNDS * 3; round++) {
    const RwMessage *message = rw_test_kept_message(draw_wild(random), (RwEncoding){0});
    g_autoptr(GError) error = NULL;
    g_autofree char *text = rw_message_to_text(message, &error);
    check_result(text, &error);
    g_autoptr(GBytes) written = rw_message_write(message, "UTF-8", &error);
    check_result(written, &error);
    g_autoptr(GPtrArray) paths = rw_message_list_paths(message, &error);
    check_result(paths, &error);
    g_autoptr(GPtrArray) findings = rw_message_validate(message, &error);
    check_result(findings, &error);
    g_autoptr(RwPart) tree = rw_message_to_part(message, &error);
    check_result(tree, &error);
    g_autoptr(RwMessage) assembled =
        tree ? rw_message_with_part(message, &rw_hl7_format, tree, &error) : NULL;
    if (tree)
      check_result(assembled, &error);
    g_assert_true(g_utf8_validate(rw_test_keep(rw_message_to_display(message)), -1, NULL));

    const RwMessage *edited = rw_test_edit(
        message, (RwEditKind)g_rand_int_range(random, 0, RW_EDIT_REMOVE + 1),
        draw_path(random, g_rand_boolean(random) ? "PID" : "MSH", 0), draw(random, text_pieces, 3), &error);
    check_result(edited, &error);
    g_assert_true(!edited || rw_message_get_index(edited, NULL));

    g_autoptr(GString) ack = g_string_new(NULL);
    rw_hl7_ack_append(ack, message, &(RwHl7AckOptions){"K1", "2024", NULL, NULL});
    g_assert_cmpstr(rw_test_get(rw_test_kept_message(ack->str, (RwEncoding){"ISO-8859-1", TRUE}), "MSA-1"),
                    ==, "AA");
  }
}

/* Offers the splitter @step more bytes each time that it asks for more. */
static const char *split(const char *text, gsize step) {
  GString *pieces = g_string_new(NULL);
  RwSplitState state = {0};
  RwSpan rest = rw_span_of_string(text);
  for (gsize offered = step; rest.size > 0;) {
    const RwSpan data = {g_memdup2(rest.data, MIN(offered, rest.size)), MIN(offered, rest.size)};
    RwPiece piece = {0};
    const gboolean found = rw_hl7_format.split(&state, data, offered >= rest.size, &piece);
    g_free((char *)data.data);
    g_assert_true(found ? piece.size > 0 && piece.size <= data.size : offered < rest.size);
    if (found && (piece.kind != RW_PIECE_FILLER || piece.warning))
      g_string_append_printf(pieces, "%d %zu %zu %s\n", piece.kind, rest.size, piece.size,
                             piece.warning ? piece.warning : "");
    g_free(piece.warning);
    rest = rw_span_skip(rest, found ? piece.size : 0);
    offered = found ? step : offered + step;
  }
  return rw_test_keep(g_string_free(pieces, FALSE));
}

static void test_splitting_does_not_depend_on_read_sizes(void) {
  GRand *random = rw_test_random();
  for (int round = 0; round < ROUNDS; round++) {
    const char *text = rw_test_format("%s\r%s", draw_wild(random), draw_wild(random));
    g_assert_cmpstr(split(text, (gsize)g_rand_int_range(random, 1, 9)), ==, split(text, strlen(text)));
  }
}

static void test_paths_parse_as_their_grammar_says(void) {
  static const char *const pieces[] = {"-1", "-2", ".3", ".10", "[2]", "[*]", "-", ".",
                                       "[",  "]",  "0",  "*",   " ",   "é",   NULL};
  static const char *const starts[] = {"PID", "z01", "PID-3", "OBX[2]", "PI", ""};
#define NUMBER "0*[1-9][0-9]{0,5}"
#define INDEX "(\\[(\\*|" NUMBER ")\\])?"
  g_autoptr(GRegex) grammar =
      g_regex_new("^[A-Za-z][A-Za-z0-9]{2}" INDEX "([-.]" NUMBER INDEX "(\\." NUMBER "){0,2})?$", 0, 0, NULL);
  GRand *random = rw_test_random();
  for (int round = 0; round < ROUNDS * 3; round++) {
    const char *start = starts[g_rand_int_range(random, 0, G_N_ELEMENTS(starts))];
    const char *text = rw_test_format("%s%s", start, draw(random, pieces, 4));
    g_autoptr(GError) error = NULL;
    g_autoptr(RwPath) path = rw_path_parse(&rw_hl7_format, text, &error);
    check_result(path, &error);
    g_assert_cmpstr(path ? text : NULL, ==, g_regex_match(grammar, text, 0, NULL) ? text : NULL);
    g_assert_true(!path || path->many == (strchr(text, '*') != NULL));
  }
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/formats/hl7-random/what-is-set-is-read-back", test_what_is_set_is_read_back);
  g_test_add_func("/formats/hl7-random/setting-leaves-other-values", test_setting_leaves_other_values);
  g_test_add_func("/formats/hl7-random/removing-undoes-inserting", test_removing_undoes_inserting);
  g_test_add_func("/formats/hl7-random/any-bytes-give-a-result-or-a-reason",
                  test_any_bytes_give_a_result_or_a_reason);
  g_test_add_func("/formats/hl7-random/splitting-does-not-depend-on-read-sizes",
                  test_splitting_does_not_depend_on_read_sizes);
  g_test_add_func("/formats/hl7-random/paths-parse-as-their-grammar-says",
                  test_paths_parse_as_their_grammar_says);
  return g_test_run();
}
