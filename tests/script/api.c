#include "tests/script/harness.h"

#define COPY "const out = output.append(input[0]);\n"

static const RwEmitted *emitted(const Outcome *outcome, guint number) {
  g_assert_no_error(outcome->error);
  g_assert_cmpuint(number, <, outcome->emitted->len);
  return &g_array_index(outcome->emitted, RwEmitted, number);
}

/* What follows the header, once @statements have changed `out`. */
static const char *change(const char *statements) {
  g_auto(Outcome) outcome = run(rw_test_format(COPY "%s", statements));
  return strchr(rw_test_text(emitted(&outcome, 0)->message), '\r') + 1;
}

static void test_messages_are_read(void) {
  assert_gives("input.length, m.text", "1 " SAMPLE);
  assert_gives("[m.getField('PID-5.1'), m.getField('PID-2'), m.getField('PV1-1')]", "[\"Doe\",\"\",null]");
  assert_gives("m.getField('PID-3[*]'), m.getField('OBX[*]-5'), m.getField('PID[*]-9')",
               "[\"A1\",\"B2\"] [] [null]");
  assert_gives("m.getRepeatCount('PID-3'), m.getRepeatCount('PID'), m.getRepeatCount('OBX')", "2 1 0");
  assert_gives("m.getPaths().slice(-3)", "[\"PID-3[2]\",\"PID-5.1\",\"PID-5.2\"]");
}

static void test_messages_are_changed(void) {
  g_assert_cmpstr(change("out.setField('PID-5.1', 'É&😀'); out.setField('PID-1', 0)"), ==,
                  "PID|0||A1~B2||É\\T\\😀^Jo\r");
  g_assert_cmpstr(change("out.setField('PID-5', null); out.setField('PV1-9', null)"), ==, "PID|1||A1~B2||\r");
  g_assert_cmpstr(change("out.setRawField('PID-5', 'a^b')"), ==, "PID|1||A1~B2||a^b\r");
  g_assert_cmpstr(change("out.insert('PID', 'EVN|A'); out.remove('PID-3[1]')"), ==,
                  "EVN|A\rPID|1||B2||Doe^Jo\r");
  g_assert_cmpstr(change("out.text = out.text.replace('Doe', 'Roe')"), ==, "PID|1||A1~B2||Roe^Jo\r");
  assert_gives("(out.setField('PID-1', '2'), m.getField('PID-1')), out.getField('PID-1')", "1 2");
}

static void test_properties_and_variables(void) {
  assert_gives("m.getProperty('ward'), m.getProperty('bed'), getVariable('Site')", "A null North");
  g_auto(Outcome) outcome = run(COPY "out.setProperty('bed', 4); out.setProperty('ward', null)");
  g_assert_cmpstr(rw_message_get_property(emitted(&outcome, 0)->message, "bed"), ==, "4");
  g_assert_null(rw_message_get_property(emitted(&outcome, 0)->message, "ward"));
}

static void test_messages_are_split_and_created_in_order(void) {
  g_auto(Outcome) outcome =
      run("for (const id of input[0].getField('PID-3[*]')) output.append(input[0]).setField('PID-3', id);"
          "output.append('MSH|^~\\\\&|NEW').setField('PID-3', 'C3');");
  static const char *const ids[] = {"A1", "B2", "C3"};
  g_assert_cmpuint(outcome.emitted->len, ==, G_N_ELEMENTS(ids));
  for (guint i = 0; i < G_N_ELEMENTS(ids); i++) {
    g_assert_cmpstr(rw_test_get(emitted(&outcome, i)->message, "PID-3"), ==, ids[i]);
    g_assert_cmpstr(rw_message_get_property(emitted(&outcome, i)->message, "ward"), ==, "A");
  }
}

static void test_appending_nothing_discards(void) {
  g_auto(Outcome) outcome = run("if (input[0].getField('PID-1') === '1') return;\n" COPY);
  g_assert_no_error(outcome.error);
  g_assert_cmpuint(outcome.emitted->len, ==, 0);
}

static void test_an_added_error_keeps_the_changes(void) {
  g_auto(Outcome) outcome =
      run(COPY "out.setField('PID-1', '2'); out.addError('first');"
               "out.addError(new Error('second')); output.append(input[0]); log(out.getErrors())");
  g_assert_cmpstr(emitted(&outcome, 0)->error, ==, "first");
  g_assert_cmpstr(rw_test_get(emitted(&outcome, 0)->message, "PID-1"), ==, "2");
  g_assert_null(emitted(&outcome, 1)->error);
  g_assert_cmpstr(outcome.log, ==, "[\"first\",\"second\"]");
}

static void test_an_exception_drops_the_changes_and_keeps_the_log(void) {
  g_auto(Outcome) outcome = run(COPY "log('so far');\nthrow new RangeError('no bed');");
  g_assert_cmpuint(outcome.emitted->len, ==, 0);
  g_assert_cmpstr(outcome.log, ==, "so far");
  rw_assert_invalid(&outcome.error, "routes/test.js:3: RangeError: no bed");
}

static void test_misuse_is_an_error_that_says_why(void) {
  static const char *const cases[][2] = {
      {"input[0].setField('PID-1', '2')", "input cannot be changed"},
      {"input[0].addError('x')", "input cannot be changed"},
      {"out.getField('PID5')", "not an HL7 field path"},
      {"out.setField('PID-1', undefined)", "got undefined"},
      {"out.setField('PID-1', 0 / 0)", "got NaN"},
      {"out.setField('PID-1', {})", "got an object"},
      {"out.setField('PID-1', 'a\\0b')", "not text"},
      {"out.setField('PID-1', '😀'[0])", "not text"},
      {"out.setProperty('a b', 'x')", "needs a name"},
      {"out.text = 'hello'", "Not an HL7 message"},
      {"out.txet = 'x'", "TypeError"},
      {"output.append({})", "not a message"},
      {"new out.constructor(7).text", "not a message"},
      {"getVariable('Nope')", "“Nope” has no value"},
      {"decodeBase64('a*b=')", "Base64"},
      {"decodeBase64('/w==')", "Base64"},
      {"decodeBase64('YQ==YQ==')", "Base64"},
      {"parseDate('20230229')", "not a valid date"},
      {"parseDate('2024.5')", "not a valid date"},
      {"parseDate('2024-01-01')", "not a valid date"},
      {"formatDate('2024')", "not a valid date"},
      {"formatDate(new Date(), 'YYYYMMDD')", "no “YYYY”"},
      {"throw 'text'", "routes/test.js: text"},
      {"throw {code: 7}", "{\"code\":7}"},
      {"throw null", "null"},
      {"(function f() { f(); f(); })()", "RangeError"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(Outcome) outcome = run(rw_test_format(COPY "%s", cases[i][0]));
    rw_assert_invalid(&outcome.error, cases[i][1]);
  }
}

static void test_an_error_of_the_api_can_be_caught(void) {
  g_assert_cmpstr(
      change("try { out.setField('MSH-2', 'x'); } catch (e) { out.setField('PID-1', e instanceof Error); }"),
      ==, "PID|true||A1~B2||Doe^Jo\r");
}

static void test_run_time_errors_give_their_line(void) {
  static const char *const cases[][2] = {
      {"missing();", "test.js:1: ReferenceError"},
      {"\n\ninput[0].getField('PV1-1').length;\n", "test.js:3: TypeError"},
      {"// one\r\n// two\r\ninput[0].getField('?');\r\n", "test.js:3: Error: “?”"},
      {"function f() {\n  throw new Error('x');\n}\nf();", "test.js:2: Error: x"},
      {"[1].forEach(() => {\n\n  parseDate('x');\n});", "test.js:3: "},
      {"function f() {\n  return parseDate('x');\n}\nf();", "test.js:2: "},
      {RW_UTF8_BOM "\nundeclared = 1;", "test.js:2: ReferenceError"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(Outcome) outcome = run(cases[i][0]);
    rw_assert_invalid(&outcome.error, cases[i][1]);
  }
}

static void test_syntax_errors_give_their_line(void) {
  static const struct {
    const char *source;
    int line;
  } cases[] = {
      {"let = ;\n\n\n", 1},        {"1;\n2;\nlet x = ;\n4;\n5;\n", 3},  {"1;\r\n'open\r\n3;\r\n4;\r\n", 2},
      {"if (1) {\n2;\n3;\n", 3},   {"1;\nwith (input) {}\n3;\n", 2},    {"1;\nawait f();\n3;\n", 2},
      {"1;\n'caf\xE9';\n3;\n", 2}, {"1;\nimport x from 'x';\n3;\n", 2},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(compile(cases[i].source, &error));
    g_assert_error(error, RW_LINE_ERROR, cases[i].line);
  }
}

static void test_logging(void) {
  g_auto(Outcome) outcome =
      run("log('a', 1, {b: [2]}, null, undefined); log.warn('c'); console.log('\\0\\ud800')");
  g_assert_cmpstr(outcome.log, ==, "a 1 {\"b\":[2]} null undefined\nc\n\\0\uFFFD");
}

static void test_base64(void) {
  assert_gives("encodeBase64('Tést'), decodeBase64('VMOp\\r\\nc3Q='), decodeBase64('VMOpc3Q')",
               "VMOpc3Q= Tést Tést");
  assert_gives("[encodeBase64(''), decodeBase64('')]", "[\"\",\"\"]");
  assert_gives("decodeBase64('YWJj'.repeat(1e6)).length", "3000000");
}

static void test_dates(void) {
  assert_gives("parseDate('20240229235958.1234-0530').toISOString()", "2024-03-01T05:29:58.123Z");
  assert_gives("formatDate(parseDate('202402')), formatDate(parseDate('19800101'), 'dd/MM/yyyy')",
               "20240201000000 01/01/1980");
  assert_gives("formatDate(new Date(), \"yyyy-MM-ddTHH:mm:ss.SSSZ 'local'\")",
               "2024-01-01T08:30:00.000-0330 local");
}

static void test_time_comes_from_the_runtime(void) {
  assert_gives("Date.now(), new Date().toISOString(), Date().slice(0, 15)",
               "1704110400000 2024-01-01T12:00:00.000Z Mon Jan 01 2024");
  assert_gives("new Date(0).getTime(), new (new Date(0).constructor)().getTime(), new Date() instanceof Date",
               "0 1704110400000 true");
  assert_gives(
      "new Intl.DateTimeFormat('en-US').format(), new Intl.DateTimeFormat('en-US').formatToParts()[4].value",
      "1/1/2024 2024");
}

static void test_chance_follows_the_seed(void) {
  g_autoptr(RwScript) script = compile("log(Math.random(), generateUuid())", NULL);
  g_auto(Outcome) first = run_script(script, SAMPLE, 1);
  g_auto(Outcome) again = run_script(script, SAMPLE, 1);
  g_auto(Outcome) other = run_script(script, SAMPLE, 2);
  g_assert_cmpstr(first.log, ==, again.log);
  g_assert_cmpstr(first.log, !=, other.log);
  g_assert_true(g_regex_match_simple(
      "^0\\.\\d+ [0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$", first.log, 0, 0));
}

static void test_frozen_built_ins_allow_ordinary_code(void) {
  assert_gives("new (class extends Error { constructor() { super('x'); this.name = 'Mine'; } })()",
               "Mine: x");
  assert_gives(
      "String(Object.assign({}, {toString: () => 'own'})), Object.assign(new URIError(), {name: 'N'}).name",
      "own N");
  assert_gives("[...new Set('aab')].map((c) => `${c}`.toUpperCase()).at(-1) ?? 'none'", "B");
}

int main(int argc, char **argv) {
  /* Three and a half hours behind UTC, which shows up a wrong sign or lost minutes. */
  g_setenv("TZ", "America/St_Johns", TRUE);
  rw_test_init(&argc, &argv);
  g_test_add_func("/script/api/messages-are-read", test_messages_are_read);
  g_test_add_func("/script/api/messages-are-changed", test_messages_are_changed);
  g_test_add_func("/script/api/properties-and-variables", test_properties_and_variables);
  g_test_add_func("/script/api/messages-are-split-and-created-in-order",
                  test_messages_are_split_and_created_in_order);
  g_test_add_func("/script/api/appending-nothing-discards", test_appending_nothing_discards);
  g_test_add_func("/script/api/an-added-error-keeps-the-changes", test_an_added_error_keeps_the_changes);
  g_test_add_func("/script/api/an-exception-drops-the-changes-and-keeps-the-log",
                  test_an_exception_drops_the_changes_and_keeps_the_log);
  g_test_add_func("/script/api/misuse-is-an-error-that-says-why", test_misuse_is_an_error_that_says_why);
  g_test_add_func("/script/api/an-error-of-the-api-can-be-caught", test_an_error_of_the_api_can_be_caught);
  g_test_add_func("/script/api/run-time-errors-give-their-line", test_run_time_errors_give_their_line);
  g_test_add_func("/script/api/syntax-errors-give-their-line", test_syntax_errors_give_their_line);
  g_test_add_func("/script/api/logging", test_logging);
  g_test_add_func("/script/api/base64", test_base64);
  g_test_add_func("/script/api/dates", test_dates);
  g_test_add_func("/script/api/time-comes-from-the-runtime", test_time_comes_from_the_runtime);
  g_test_add_func("/script/api/chance-follows-the-seed", test_chance_follows_the_seed);
  g_test_add_func("/script/api/frozen-built-ins-allow-ordinary-code",
                  test_frozen_built_ins_allow_ordinary_code);
  return g_test_run();
}
