#include "engine/expr/template.h"
#include "tests/support/support.h"

static const char *render(const char *text, RwQuoteFunc quote, GError **error) {
  g_autoptr(RwMessage) plain = rw_test_message(H("M1") "\rPID|1||a~b||Doe\\T\\Co^$(Site)|\xE9\r");
  g_autoptr(RwMessage) message = rw_message_with_property(plain, "ward", "A");
  g_autoptr(RwTemplate) template = rw_template_compile(text, rw_test_scope(), error);
  return template ? rw_test_keep(rw_template_render(template, message, quote, error)) : NULL;
}

static void test_references_are_filled_in(void) {
  static const char *const cases[][2] = {
      {"", ""},
      {"$(Site)/${ MSH-10 }-${@ward}.hl7", "North/M1-A.hl7"},
      {"${PID-5.1}", "Doe&Co"},
      {"[${PV1-1}${@bed}]", "[]"},
      {"${PID-3[*]}", "a,b"},
      {"$5 $$ $${PID-1} $$(Site) $", "$5 $$ ${PID-1} $(Site) $"},
      {"${PID-5.2}", "$(Site)"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpstr(render(cases[i][0], NULL, NULL), ==, cases[i][1]);
}

static void bracket(GString *out, const char *value) {
  g_string_append_printf(out, "<%s>", value);
}

static void test_only_values_from_the_message_are_quoted(void) {
  g_assert_cmpstr(render("x $(Site) ${@ward} ${PID-3[*]}", bracket, NULL), ==, "x North <A> <a>,<b>");
}

static void test_mistakes_are_named(void) {
  static const char *const cases[][2] = {
      {"a ${PID-5", "closing “}”"},     {"$(Site", "closing “)”"},         {"$(Nope)", "“Nope”"},
      {"${}", "not an HL7 field path"}, {"${@a b}", "name of a property"}, {"${PID-6}", "PID-6 is not text"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(render(cases[i][0], NULL, &error));
    rw_assert_invalid(&error, cases[i][1]);
  }
}

static void test_a_setting_takes_variables_only(void) {
  g_assert_cmpstr(rw_test_keep(rw_template_expand("$(Site):$(Limit)", rw_test_scope(), NULL)), ==,
                  "North:10");
  g_autoptr(GError) error = NULL;
  g_assert_null(rw_template_expand("${PID-5}", rw_test_scope(), &error));
  rw_assert_invalid(&error, "cannot take values from a message");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/expr/template/references-are-filled-in", test_references_are_filled_in);
  g_test_add_func("/expr/template/only-values-from-the-message-are-quoted",
                  test_only_values_from_the_message_are_quoted);
  g_test_add_func("/expr/template/mistakes-are-named", test_mistakes_are_named);
  g_test_add_func("/expr/template/a-setting-takes-variables-only", test_a_setting_takes_variables_only);
  return g_test_run();
}
