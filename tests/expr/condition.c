#include "engine/expr/condition.h"
#include "engine/core/limits.h"
#include "tests/support/support.h"

#define assert_holds(text) g_assert_true(evaluate(text))
#define assert_fails(text) g_assert_false(evaluate(text))

static RwMessage *sample(void) {
  g_autoptr(RwMessage) message =
      rw_test_message(H("M1") "\rPID|1||007~12345678901234567891||O'Néil^Jo\\T\\Al||19800101|F|\"\"|North\r"
                              "OBX|1||||5.60\rOBX|2||||high\rOBX|3||||-2\rOBX|4||||9\r");
  return rw_message_with_property(message, "ward", "A");
}

static gboolean evaluate(const char *text) {
  g_autoptr(GError) error = NULL;
  g_autoptr(RwCondition) condition = rw_condition_compile(text, rw_test_scope(), &error);
  g_assert_no_error(error);
  g_autoptr(RwMessage) message = sample();
  gboolean holds = FALSE;
  g_assert_true(rw_condition_evaluate(condition, message, &holds, NULL));
  return holds;
}

static void test_equality(void) {
  assert_holds("MSH-9.1 = 'ADT'");
  assert_holds("MSH-9=='ADT^A08'");
  assert_holds("\"F\" = PID-8");
  assert_holds("PID-5.1 = 'O''Néil' and PID-5.2 = 'Jo&Al'");
  assert_fails("MSH-9.1 = 'adt'");
  assert_holds("PID-8 != 'M' and PID-8 <> 'M'");
  assert_fails("PID-8 != 'F' or PID-8 <> 'F'");
  assert_holds("@ward = 'A' and PID-10 = $(Site) and PID-1 = OBX-1");
}

static void test_bare_numbers_are_exact_decimals(void) {
  assert_holds("PID-3.1 = 7 and OBX-5 = +5.6 and 0 = -0.0");
  assert_fails("PID-3.1 = '7' or OBX-5 = '5.6'");
  assert_holds("PID-3[2] = 12345678901234567891");
  assert_fails("PID-3[2] = 12345678901234567890");
  assert_holds("OBX[3]-5 < -1.5 and OBX[3]-5 > -10 and OBX-5 > 5.599 and OBX-5 < 5.601");
  assert_fails("OBX[2]-5 > 0 or OBX[2]-5 <= 0 or OBX[2]-5 = 0");
}

static void test_order(void) {
  assert_holds("OBX[4]-5 < 10 and OBX[4]-5 <= 9 and OBX[4]-5 >= 9 and OBX[4]-5 > 8");
  assert_fails("OBX[4]-5 < 9 or OBX[4]-5 <= 8 or OBX[4]-5 >= 10 or OBX[4]-5 > 9");
  assert_holds("OBX[4]-5 > '10' and PID-7 < '1990' and OBX[2]-5 > PID-8");
  assert_holds("OBX[4]-5 < $(Limit) and PID-3.1 > OBX-5");
  assert_fails("PID-2 < '1990' or PID-9 < '1990' or PID-30 < '1990'");
}

static void test_lists(void) {
  assert_holds("MSH-9.2 in ('A01', 'A08') and PID-3.1 in (6,7) and PID-10 in (@ward, $(Site))");
  assert_fails("MSH-9.2 in ('A01')");
  assert_holds("MSH-9.2 not in ('A01', 'A04')");
  assert_fails("MSH-9.2 is not in ('A01', 'A08')");
}

static void test_parts_of_text(void) {
  assert_holds("PID-5 contains 'Né' and PID-5 starts with 'O' and PID-5.2 ends  with 'Al'");
  assert_fails("PID-5 contains 'né' or PID-5 starts with 'Né' or PID-5 ends with 'Jo'");
  assert_holds("PID-5 not contains 'x'");
}

static void test_regular_expressions(void) {
  assert_holds("PID-7 matches '^\\d{8}$' and PID-5.1 matches 'N.il' and PID-5.1 matches '(?i)NÉIL'");
  assert_holds("PID-10 matches $(Site)");
  assert_fails("PID-7 matches '^\\d{4}$' or PID-30 matches ''");
}

static void test_absent_empty_and_null(void) {
  assert_holds("PID-8 is present and PID-9 is present and @ward is present");
  assert_fails("PID-2 is present or PID-30 is present or @bed is present");
  assert_holds("PID-2 is empty and PID-30 is empty and PID-8 is not empty");
  assert_holds("PID-30 is absent and PV1 is absent and PID-2 is not absent");
  assert_holds("PID-9 is null and PID-2 is not null and PID-30 is not null");
  assert_holds("PID-2 = '' and PID-30 != ''");
  assert_fails("PID-30 = PID-31");
}

static void test_a_wildcard_needs_one_value_to_pass(void) {
  assert_holds("OBX[*]-5 = 'high' and OBX[*]-5 < 0 and 7 = PID-3[*]");
  assert_fails("OBX[*]-5 != 'high'");
  assert_fails("OBX[*]-5 > 9 or NTE[*]-3 is present");
}

static void test_not_binds_before_and_before_or(void) {
  assert_holds("1 = 1 or 1 = 2 and 1 = 2");
  assert_fails("(1 = 1 or 1 = 2) and 1 = 2");
  assert_fails("not 1 = 2 and 1 = 2");
  assert_holds("NOT(1 = 2 AND 1 = 2)\nOr 1 = 2");
  assert_holds("not not 1 = 1 and not (not (1 = 1)) and not 1 != 1");
}

static void test_a_mistake_is_given_with_its_column(void) {
  static const char *const cases[][2] = {
      {"", "Column 1: Expected a field path"},
      {"  PID-0 = 1", "Column 3: “PID-0” is not"},
      {"PID-8", "Column 6: Expected =, !="},
      {"PID-8 like 'F'", "Column 7: Expected =, !="},
      {"PID-8 is nothing", "Column 10: Expected =, !="},
      {"PID-8 = ", "Column 9: Expected a field path"},
      {"MSH-9.1 = ADT", "Column 11: Text needs quotes: 'ADT'"},
      {"PID-8 = 'F", "Column 9: This quote is never closed"},
      {"'éé' = 'é' && 1 = 1", "Column 12: Expected “and”, “or” or the end"},
      {"1 = 1 and", "Column 10: Expected a field path"},
      {"(1 = 1", "Column 7: Expected “and”, “or” or “)”"},
      {"1 = 1)", "Column 6: Expected “and”, “or” or the end"},
      {"PID-8 in 'F'", "Column 10: Expected a list"},
      {"PID-8 in ('F' 'M')", "Column 15: Expected “,” or “)”"},
      {"PID-8 in ()", "Column 11: Expected a field path"},
      {"PID-8 matches '('", "Column 15: "},
      {"PID-8 matches PID-9", "Column 15: Expected a regular expression"},
      {"@ = 1", "Column 1: “@” must be followed"},
      {"1 = $(Nope)", "Column 5: The variable “Nope”"},
      {"1 = $(Site", "Column 5: “$(” needs a closing"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(rw_condition_compile(cases[i][0], rw_test_scope(), &error));
    rw_assert_invalid(&error, cases[i][1]);
  }
}

static const char *nest(gsize depth) {
  return rw_test_format("%s1 = 1%s", rw_test_keep(g_strnfill(depth, '(')),
                        rw_test_keep(g_strnfill(depth, ')')));
}

static void test_nesting_is_limited(void) {
  assert_holds(nest(RW_MAX_CONDITION_DEPTH));
  g_autoptr(GError) error = NULL;
  g_assert_null(rw_condition_compile(nest(100000), rw_test_scope(), &error));
  rw_assert_invalid(&error, "at most 100 deep");
}

static void test_an_unreadable_value_is_an_error_if_it_is_reached(void) {
  g_autoptr(RwMessage) message = rw_test_message(H("M1") "\rPID|1|\xE9");
  g_autoptr(RwCondition) skips = rw_condition_compile("PID-1 = 1 or PID-2 = 'x'", rw_test_scope(), NULL);
  g_autoptr(RwCondition) reaches = rw_condition_compile("PID-2 != 'x'", rw_test_scope(), NULL);
  g_autoptr(GError) error = NULL;
  gboolean holds = FALSE;
  g_assert_true(rw_condition_evaluate(skips, message, &holds, NULL));
  g_assert_false(rw_condition_evaluate(reaches, message, &holds, &error));
  rw_assert_invalid(&error, "PID-2");
}

/* Appends a condition, and returns whether it should hold. */
static gboolean generate(GRand *random, GString *text, int depth) {
  const int choice = depth == 0 ? 0 : g_rand_int_range(random, 0, 4);
  if (choice == 0) {
    const int a = g_rand_int_range(random, -30, 30);
    const int b = g_rand_int_range(random, -3, 3);
    g_string_append_printf(text, "%s%d.%d0 <= %d", a < 0 ? "-0" : "", ABS(a) / 10, ABS(a) % 10, b);
    return a <= b * 10;
  }
  g_string_append(text, choice == 1 ? "not (" : "(");
  gboolean holds = generate(random, text, depth - 1);
  if (choice > 1) {
    g_string_append(text, choice == 2 ? " and " : " or ");
    const gboolean second = generate(random, text, depth - 1);
    holds = choice == 2 ? holds && second : holds || second;
  }
  g_string_append_c(text, ')');
  return choice == 1 ? !holds : holds;
}

static void test_random_logic_agrees_with_c(void) {
  GRand *random = rw_test_random();
  for (int round = 0; round < 1000; round++) {
    g_autoptr(GString) text = g_string_new(NULL);
    const gboolean expected = generate(random, text, 4);
    if (evaluate(text->str) != expected)
      g_error("Wrong result for %s", text->str);
  }
}

static void test_random_text_compiles_or_gets_a_column(void) {
  static const char *const pieces[] = {"PID-3 ", "OBX[*]-5", "@ward",     "$(Site)", "$(",   "'é'",  "'",
                                       "\"",     "1",        "-",         " ",       "(",    ")",    ",",
                                       "=",      "<",        "!",         " in ",    " is ", "not ", " and ",
                                       " or ",   "empty",    " matches ", "1 = 1",   "é",    NULL};
  GRand *random = rw_test_random();
  const RwScope *scope = rw_test_scope();
  g_autoptr(RwMessage) message = sample();
  for (int round = 0; round < 20000; round++) {
    g_autofree char *text = rw_test_random_text(random, pieces, 7);
    g_autoptr(GError) error = NULL;
    g_autoptr(RwCondition) condition = rw_condition_compile(text, scope, &error);
    gboolean holds = FALSE;
    if (condition) {
      g_assert_true(rw_condition_evaluate(condition, message, &holds, NULL));
      continue;
    }
    const gint64 column = g_ascii_strtoll(error->message + strlen("Column "), NULL, 10);
    g_assert_cmpint(column, >=, 1);
    g_assert_cmpint(column, <=, g_utf8_strlen(text, -1) + 1);
    g_assert_true(g_utf8_validate(error->message, -1, NULL));
  }
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/expr/condition/equality", test_equality);
  g_test_add_func("/expr/condition/bare-numbers-are-exact-decimals", test_bare_numbers_are_exact_decimals);
  g_test_add_func("/expr/condition/order", test_order);
  g_test_add_func("/expr/condition/lists", test_lists);
  g_test_add_func("/expr/condition/parts-of-text", test_parts_of_text);
  g_test_add_func("/expr/condition/regular-expressions", test_regular_expressions);
  g_test_add_func("/expr/condition/absent-empty-and-null", test_absent_empty_and_null);
  g_test_add_func("/expr/condition/a-wildcard-needs-one-value-to-pass",
                  test_a_wildcard_needs_one_value_to_pass);
  g_test_add_func("/expr/condition/not-binds-before-and-before-or", test_not_binds_before_and_before_or);
  g_test_add_func("/expr/condition/a-mistake-is-given-with-its-column",
                  test_a_mistake_is_given_with_its_column);
  g_test_add_func("/expr/condition/nesting-is-limited", test_nesting_is_limited);
  g_test_add_func("/expr/condition/an-unreadable-value-is-an-error-if-it-is-reached",
                  test_an_unreadable_value_is_an_error_if_it_is_reached);
  g_test_add_func("/expr/condition/random-logic-agrees-with-c", test_random_logic_agrees_with_c);
  g_test_add_func("/expr/condition/random-text-compiles-or-gets-a-column",
                  test_random_text_compiles_or_gets_a_column);
  return g_test_run();
}
