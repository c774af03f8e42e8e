#include "tests/script/harness.h"

static void assert_halts(const char *source, const char *reason) {
  g_test_message("%s", source);
  g_auto(Outcome) outcome = run(rw_test_format("const out = output.append(input[0]); %s", source));
  g_assert_error(outcome.error, RW_ERROR, RW_ERROR_FAULT);
  rw_assert_contains(outcome.error->message, reason);
  g_assert_cmpuint(outcome.emitted->len, ==, 0);
  assert_gives("m.getField('MSH-10')", "M1");
}

static void test_an_endless_script_is_stopped(void) {
  assert_halts("for (;;) try { for (;;); } catch {} finally { continue; }", "more than 5 seconds");
}

static void test_a_growing_script_is_stopped(void) {
  assert_halts("const all = []; while (all.length < 250) all.push('x'.repeat(2 ** 23).toUpperCase());",
               "512 MB");
}

static void test_async_functions_do_not_compile(void) {
  static const char *const sources[] = {"async function f() {}", "[1].map(async (x) => x);",
                                        "({async f() {}});", "(async () => { await {then() {}}; })();"};
  for (gsize i = 0; i < G_N_ELEMENTS(sources); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(compile(rw_test_format("// async\n%s\n1;\n2;\n", sources[i]), &error));
    g_assert_error(error, RW_LINE_ERROR, 2);
    rw_assert_contains(error->message, "cannot use promises");
  }
  assert_gives("((async) => ({async}).async)('async function') /* async f */", "async function");
}

/* Code that is made at run time escapes the check above. */
static void test_work_left_for_later_is_refused(void) {
  static const char *const sources[] = {
      "(async () => { await 1; out.setField('PID-1', '2'); })();",
      "(async () => { await 1; for (;;); })();",
      "(async () => { for (;;) await 1; })();",
      "(async () => {})().then(() => {});",
      "(async () => { throw new Error('lost'); })();",
      "import('./other.js');",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(sources); i++)
    assert_halts(rw_test_format("eval(`%s`)", sources[i]), "cannot use promises");
}

static void test_there_is_no_way_outside(void) {
  assert_gives(
      "['require', 'process', 'fetch', 'XMLHttpRequest', 'WebSocket', 'readFile', 'load', 'print', 'host',"
      " 'setTimeout', 'queueMicrotask', 'Promise', 'WebAssembly', 'ArrayBuffer', 'SharedArrayBuffer',"
      " 'Uint8Array', 'WeakRef', 'Temporal', 'performance', '$vm'].filter((name) => name in globalThis)",
      "[]");
}

/* Each run reads a place and then tries to leave a mark there. */
static void test_nothing_is_kept_between_messages(void) {
  static const char *const places[] = {
      "globalThis",
      "Object.prototype",
      "Array.prototype",
      "Math",
      "JSON",
      "Date",
      "Date.now",
      "log",
      "log.info",
      "input",
      "input[0]",
      "input[0].getField",
      "Object.getPrototypeOf(input[0])",
      "input[0].constructor",
      "output",
      "output.append",
      "require",
      "require.prototype",
      "Object.prototype.toString",
      "Error.prototype",
      "Intl.DateTimeFormat.prototype",
      "Object.getPrototypeOf([].values())",
      "Object.getPrototypeOf(function* () {})",
      "Object.getPrototypeOf(eval('(async () => {})()'))",
      "Object.getPrototypeOf(eval('(async function* () {})')).prototype",
      "((strings) => strings)`x`",
      "/x/",
      "Function('return this')()",
      "(0, eval)('this')",
      "typeof anonymous === 'undefined' ? {} : anonymous",
      "typeof anonymous === 'undefined' ? {} : anonymous.prototype",
      "Object.getOwnPropertyDescriptor(Function('return arguments')(), 'callee').value",
      "Object.getOwnPropertyDescriptor(arguments, 'callee').get",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
    g_test_message("%s", places[i]);
    g_autoptr(RwScript) script = compile(
        rw_test_format("const place = %s; log(place.mark); Reflect.set(place, 'mark', 1);", places[i]), NULL);
    for (int round = 0; round < 2; round++) {
      g_auto(Outcome) outcome = run_script(script, SAMPLE, 1);
      g_assert_no_error(outcome.error);
      g_assert_cmpstr(outcome.log, ==, "undefined");
    }
  }
}

static void test_declarations_and_matches_are_forgotten(void) {
  static const char *const sources[] = {"var kept = 1;",
                                        "function kept() {}",
                                        "kept = 1;",
                                        "Function('kept = 1')();",
                                        "(0, eval)('var kept = 1');",
                                        "(0, eval)('function kept() {}');",
                                        "(0, eval)('let kept = 1');",
                                        "/(secret)/.test('secret');",
                                        "Function('parseDate = 1; Date = 1; Map = 1')();",
                                        "(0, eval)('function parseDate() {}');",
                                        "Error.stackTraceLimit = 0;"};
  for (gsize i = 0; i < G_N_ELEMENTS(sources); i++) {
    g_auto(Outcome) outcome = run(sources[i]);
    assert_gives(
        "typeof kept, RegExp.$1, RegExp.lastMatch, parseDate.length, Date.name, Map.name, Error.stackTraceLimit > 0",
        "undefined undefined undefined 1 Date Map true");
  }
}

static void test_everything_reachable_is_frozen(void) {
  assert_gives(
      "(() => { const all = new Set([globalThis, output, input]);"
      "  for (const each of all) for (const next of [Object.getPrototypeOf(each),"
      "      ...Reflect.ownKeys(each).flatMap((key) => Object.values(Object.getOwnPropertyDescriptor(each, key)))])"
      "    if (Object(next) === next) all.add(next);"
      "  return [all.size > 500, [...all].filter((each) => !Object.isFrozen(each)).length]; })()",
      "[true,0]");
}

static void test_a_script_cannot_close_its_wrapper(void) {
  static const char *const sources[] = {"}); (function () {", "}\nvar kept = 1; function other() {"};
  for (gsize i = 0; i < G_N_ELEMENTS(sources); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(compile(sources[i], &error));
    g_assert_true(error->domain == RW_LINE_ERROR);
  }
}

static gpointer run_many(gpointer script) {
  for (int round = 0; round < 200; round++) {
    g_autofree char *id = g_strdup_printf("%p-%d", (void *)g_thread_self(), round);
    g_autofree char *text = g_strdup_printf(H("%s"), id);
    g_auto(Outcome) outcome = run_script(script, text, 1);
    g_assert_no_error(outcome.error);
    g_assert_cmpstr(outcome.log, ==, id);
  }
  return NULL;
}

static void test_threads_share_a_script(void) {
  g_autoptr(RwScript) script = compile("log(output.append(input[0]).getField('MSH-10'))", NULL);
  GThread *threads[3];
  for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
    threads[i] = g_thread_new("script", run_many, script);
  for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
    g_thread_join(threads[i]);
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/script/isolation/an-endless-script-is-stopped", test_an_endless_script_is_stopped);
  g_test_add_func("/script/isolation/a-growing-script-is-stopped", test_a_growing_script_is_stopped);
  g_test_add_func("/script/isolation/async-functions-do-not-compile", test_async_functions_do_not_compile);
  g_test_add_func("/script/isolation/work-left-for-later-is-refused", test_work_left_for_later_is_refused);
  g_test_add_func("/script/isolation/there-is-no-way-outside", test_there_is_no_way_outside);
  g_test_add_func("/script/isolation/nothing-is-kept-between-messages",
                  test_nothing_is_kept_between_messages);
  g_test_add_func("/script/isolation/declarations-and-matches-are-forgotten",
                  test_declarations_and_matches_are_forgotten);
  g_test_add_func("/script/isolation/everything-reachable-is-frozen", test_everything_reachable_is_frozen);
  g_test_add_func("/script/isolation/a-script-cannot-close-its-wrapper",
                  test_a_script_cannot_close_its_wrapper);
  g_test_add_func("/script/isolation/threads-share-a-script", test_threads_share_a_script);
  return g_test_run();
}
