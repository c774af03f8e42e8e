#include "tests/support/rig.h"

#define ROUTE IN SCRIPT("f") OUT("out") LINK("in", "f") LINK("f", "out")

static RwOffline *start(const char *script) {
  rw_rig_write_script("f", rw_test_format("%s\noutput.append(input[0]);", script));
  return rw_rig_new("", ROUTE);
}

static const char *log_of(RwOffline *rig, gint64 message) {
  return ((const RwTraceStep *)rw_rig_trace(rig, message)->pdata[1])->note;
}

/* Twice, since the second message finds the library compiled. */
static void assert_logs(const char *script, const char *expected) {
  RwOffline *rig = start(script);
  for (int message = 1; message <= 2; message++) {
    rw_rig_send(rig, H("M"));
    g_assert_cmpstr(log_of(rig, message), ==, expected);
  }
  g_assert_cmpstr(rw_rig_accepted(rig, "out"), ==, "M M");
}

static const char *cause_of(const char *script) {
  RwOffline *rig = start(script);
  rw_rig_send(rig, H("M"));
  return rw_rig_only_error(rig)->cause;
}

static void test_both_ways_to_export(void) {
  rw_rig_write_script("lib/names", "exports.shout = (text) => require('text/upper')(text) + '!';");
  rw_rig_write_script("lib/text/upper", "module.exports = (text) => text.toUpperCase();");
  rw_rig_write_script("lib/empty", "");
  assert_logs(
      "log(require('names').shout('jo'), require('names') === require('na' + 'mes.js'), require('empty'));",
      "JO! true {}");
}

static void test_the_locker_comes_first(void) {
  rw_rig_write_script("lib/site", "exports.name = 'all';");
  rw_rig_write_script("lib/greet", "exports.to = require('site').name;");
  rw_rig_write_script("north/lib/site", "exports.name = 'north';");
  rw_rig_write_script("north/f", "log(require('greet').to);");
  rw_rig_write_route("north/other", "", ROUTE);
  RwOffline *rig = start("log(require('greet').to);");
  rw_rig_send_to(rig, (RwAddress){"other", "in"}, H("M1"));
  rw_rig_send(rig, H("M2"));
  g_assert_cmpstr(log_of(rig, 1), ==, "north");
  g_assert_cmpstr(log_of(rig, 2), ==, "all");
}

static void test_a_cycle_sees_what_is_exported_so_far(void) {
  rw_rig_write_script("lib/a", "exports.early = 1; exports.seen = require('b').seen; exports.late = 2;");
  rw_rig_write_script("lib/b", "exports.seen = Object.keys(require('a'));");
  assert_logs("log(require('a').seen);", "[\"early\"]");
}

static void test_state_is_made_afresh(void) {
  rw_rig_write_script("lib/count", "let count = 0; exports.next = () => ++count; exports.module = module;");
  assert_logs("const a = require('count'); log(a.next(), require('count').next(), a.mark, a.module.mark,"
              "a.next.mark); a.mark = a.module.mark = a.next.mark = 1;",
              "1 2 undefined undefined undefined");

  g_assert_nonnull(cause_of("require('count').next(); throw new Error();"));
  assert_logs("log(require('count').next());", "1");
}

static void test_a_library_is_strict_and_apart(void) {
  rw_rig_write_script("lib/peek", "exports.sees = [typeof input, typeof output, getVariable('Site')];");
  rw_rig_write_script("lib/leak", "leaked = 1;");
  assert_logs("log(...require('peek').sees);", "undefined undefined North");
  rw_assert_contains(cause_of("require('leak');"), "lib/leak.js:1: ReferenceError");
}

static void test_an_exception_names_the_library(void) {
  rw_rig_write_script("lib/für @ll", "\n\nexports.f = function () {\n  throw new Error('no');\n};");
  rw_rig_write_script("lib/broken", "exports.half = 1;\nthrow new Error('at once');");
  g_assert_cmpstr(cause_of("require('für @ll').f();"), ==, "lib/für @ll.js:4: Error: no");
  g_assert_cmpstr(cause_of("try { require('broken'); } catch {}\nrequire('broken');"), ==,
                  "lib/broken.js:2: Error: at once");
  rw_assert_contains(cause_of("\nrequire('go' + 'ne');"), "f.js:2: Error: There is no library “gone”");
  rw_assert_contains(cause_of("require('..' + '/f');"), "There is no library");
}

static void test_an_edit_takes_effect(void) {
  for (int version = 1; version <= 2; version++) {
    rw_rig_write_script("lib/version", rw_test_format("module.exports = %d;", version));
    assert_logs("log(require('version'));", rw_test_format("%d", version));
  }
}

static void test_a_missing_library_is_found_early(void) {
  const char *two = SCRIPT("f") "<filter id='g' type='javascript' script='f.js'/>";
  rw_rig_write_script("north/lib/theirs", "");
  rw_rig_write_script("f", "// require('comment')\nrequire('theirs');");
  g_assert_cmpstr(rw_rig_problems(two), ==,
                  "f.js:2 f.script [unknown-reference]; f.js:2 g.script [unknown-reference]");
  g_assert_cmpstr(rw_rig_problems("<filter id='f' type='javascript' script='f.js' disabled='true'/>"), ==,
                  "");

  rw_rig_write_script("lib/theirs", "require('theirs');\n\nrequire('gone');");
  g_assert_cmpstr(rw_rig_problems(two), ==, "lib/theirs.js:3 f.script [unknown-reference]");
}

static void test_a_syntax_error_is_reported_once(void) {
  rw_rig_write_script("lib/used", "\nexports.x = ;\n1;\n");
  rw_rig_write_script("north/lib/unused", "\n\nasync function f() {}\n1;\n");
  rw_rig_write_script("f", "require('used');");
  rw_rig_write_script("g", "require('used');");
  g_assert_cmpstr(rw_rig_problems(SCRIPT("f") SCRIPT("g")), ==,
                  "lib/used.js:2 . [bad-script]; north/lib/unused.js:3 . [bad-script]");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/libraries/both-ways-to-export", test_both_ways_to_export);
  g_test_add_func("/libraries/the-locker-comes-first", test_the_locker_comes_first);
  g_test_add_func("/libraries/a-cycle-sees-what-is-exported-so-far",
                  test_a_cycle_sees_what_is_exported_so_far);
  g_test_add_func("/libraries/state-is-made-afresh", test_state_is_made_afresh);
  g_test_add_func("/libraries/a-library-is-strict-and-apart", test_a_library_is_strict_and_apart);
  g_test_add_func("/libraries/an-exception-names-the-library", test_an_exception_names_the_library);
  g_test_add_func("/libraries/an-edit-takes-effect", test_an_edit_takes_effect);
  g_test_add_func("/libraries/a-missing-library-is-found-early", test_a_missing_library_is_found_early);
  g_test_add_func("/libraries/a-syntax-error-is-reported-once", test_a_syntax_error_is_reported_once);
  return g_test_run();
}
