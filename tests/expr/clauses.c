#include "engine/expr/clauses.h"

#include "engine/formats/formats.h"
#include "tests/support/support.h"

static const char *rewrite(const char *text) {
  g_autoptr(RwClauses) clauses = rw_clauses_read(text, rw_test_scope()->format);
  return clauses ? rw_test_keep(rw_clauses_write(clauses)) : NULL;
}

static void test_column_names(void) {
  const char *text = "${family name} = ${born} and id = ${2024}";
  g_autoptr(RwClauses) clauses = rw_clauses_read(text, rw_format_find("csv"));
  rw_clauses_add(clauses, "dose (mg)", 0, "1");
  g_assert_cmpstr(rw_test_keep(rw_clauses_write(clauses)), ==,
                  rw_test_format("%s and ${dose (mg)} = 1", text));
}

static void test_round_trip(void) {
  static const char *const texts[] = {"",
                                      "PID-1 = 7",
                                      "PID-1 = 007",
                                      "PID-1 = '7'",
                                      "PID-1 != '007' or @ward is empty",
                                      "PID-1 = PID-2 and PID-3 >= @low",
                                      "PID-5 = 'O''Neil'",
                                      "PID-1 = $(Site)",
                                      "PID-1 = '$(Site)'",
                                      "PID-1 = '${PID-2}'",
                                      "PID-1 not in ('A', 2, ' B')",
                                      "PID-1 contains '7'",
                                      "PID-1 not matches '^\\d+$'",
                                      "PID-1 = ''",
                                      "$(Site) is absent"};
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    g_assert_cmpstr(rewrite(texts[i]), ==, texts[i]);
  g_assert_cmpstr(rewrite("not (PID-1 == \"a\")"), ==, "PID-1 != 'a'");
}

static void test_beyond_rows(void) {
  static const char *const texts[] = {"PID-1 = 1 and (PID-2 = 2 or PID-3 = 3)",
                                      "not (PID-1 = 1 or PID-2 = 2)", "PID-1 in ('a,b', 'c')",
                                      "not PID-1 < 2", "PID-1 ="};
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    g_assert_null(rewrite(texts[i]));
}

static void test_any_value_stays_one_test(void) {
  static const char *const pieces[] = {"'",  "\"", " or ", "a", "7", "0", ".", " ",
                                       "\n", "\\", "(",    ")", "é", "@", NULL};
  GRand *random = rw_test_random();
  for (int round = 0; round < 500; round++) {
    g_autoptr(RwClauses) clauses = rw_clauses_new(FALSE);
    rw_clauses_add(clauses, "PID-1", 0, rw_test_keep(rw_test_random_text(random, pieces, 6)));
    const char *text = rw_test_keep(rw_clauses_write(clauses));
    g_autoptr(RwClauses) again = rw_clauses_read(text, rw_test_scope()->format);
    g_assert_nonnull(again);
    g_assert_cmpuint(again->rows->len, ==, 1);
    g_assert_cmpstr(rw_test_keep(rw_clauses_write(again)), ==, text);
  }
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/clauses/round-trip", test_round_trip);
  g_test_add_func("/clauses/beyond-rows", test_beyond_rows);
  g_test_add_func("/clauses/any-value-stays-one-test", test_any_value_stays_one_test);
  g_test_add_func("/clauses/column-names", test_column_names);
  return g_test_run();
}
