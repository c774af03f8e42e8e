/* Chained routes and shared communication points. */

#include "tests/support/rig.h"

#define FAILING(id) SCRIPT(id) LINK(id, "never") SINK("never")
#define TO_LAB IN TO_POINT("to-lab", "lab") LINK("in", "to-lab")
#define FED(id) FROM_POINT("in", "pas") OUT(id) LINK("in", id)

static const RwAddress at_pas = {"pas", "server"};
static const RwAddress at_other = {"other", "in"};

static const RwFigures *figures(RwOffline *rig, const char *route, const char *subject) {
  return rw_statistics_find(rw_rig_statistics(rig), route, subject);
}

static void assert_parked_at(RwOffline *rig, const char *place, const char *cause) {
  const RwErrorRow *row = rw_rig_only_error(rig);
  g_assert_cmpstr(rw_test_format("%s/%s", row->route, row->component), ==, place);
  rw_assert_contains(row->cause, cause);
}

static void test_chain_keeps_properties(void) {
  rw_rig_write_script("mark", "output.append(input[0]).setProperty('ward', 'A');");
  rw_rig_write_route("next", "", FROM_ROUTE("from") OUT("out") WHEN("from", "out", "@ward = 'A'"));
  RwOffline *rig =
      rw_rig_new("", IN SCRIPT("mark") TO_ROUTE("on", "next") LINK("in", "mark") LINK("mark", "on"));
  rw_rig_send(rig, H("M1"));
  g_assert_cmpstr(rw_rig_path(rig, 1), ==, "in > mark > on => from > out:queued out:delivered");
  g_assert_cmpstr(((const RwTraceStep *)rw_rig_trace(rig, 1)->pdata[3])->route, ==, "next");
  g_assert_cmpstr(rw_message_get_property(rw_rig_last_accepted(rig, "out"), "ward"), ==, "A");
  g_assert_cmpuint(figures(rig, "main", "on")->count, ==, 1);
  g_assert_cmpuint(figures(rig, "next", "from")->count, ==, 1);
  g_assert_cmpuint(figures(rig, "next", "from:out:out")->count, ==, 1);
  g_assert_cmpstr(rw_rig_ledger(rig), ==,
                  "1 received: 1 delivered, 0 discarded, 0 waiting, 0 in the Error Queue");

  rw_rig_send_to(rig, (RwAddress){"next", "from"}, H("M2"));
  g_assert_cmpstr(rw_rig_path(rig, 2), ==, "from from:parked");
}

static void test_each_route_has_its_own_handler(void) {
  rw_rig_write_script("bad", "throw new Error('no');");
  rw_rig_write_route("next", "", FROM_ROUTE("from") FAILING("bad") LINK("from", "bad"));
  RwOffline *rig = rw_rig_new("error-handler='own'", IN TO_ROUTE("on", "next") SINK("own") LINK("in", "on"));
  rw_rig_send(rig, H("M1"));
  assert_parked_at(rig, "next/bad", "no");

  rw_rig_write_route("next", "error-handler='theirs'",
                     FROM_ROUTE("from") FAILING("bad") SINK("theirs") LINK("from", "bad"));
  rw_rig_restart(rig, "error-handler='on'", IN FAILING("bad") TO_ROUTE("on", "next") LINK("in", "bad"));
  rw_rig_send(rig, H("M2"));
  g_assert_cmpstr(rw_rig_path(rig, 2), ==,
                  "in > bad bad:failed ^> on => from > bad bad:failed ^> theirs:discarded");
}

static void test_loop_between_routes_ends(void) {
  rw_rig_write_route("next", "",
                     FROM_ROUTE("from") OUT("out") TO_ROUTE("back", "main") LINK("from", "out")
                         LINK("from", "back"));
  RwOffline *rig = rw_rig_new("", FROM_ROUTE("in") TO_ROUTE("on", "next") LINK("in", "on"));
  rw_rig_send(rig, H("M1"));
  assert_parked_at(rig, "main/in", "Look for a loop");
  g_assert_cmpstr(rw_rig_ledger(rig), ==,
                  "1 received: 0 delivered, 0 discarded, 0 waiting, 1 in the Error Queue");
}

static void test_loop_between_handlers_ends(void) {
  rw_rig_write_route("next", "error-handler='back'", FROM_ROUTE("from") TO_ROUTE("back", "main"));
  RwOffline *rig = rw_rig_new("error-handler='on'", FROM_ROUTE("in") TO_ROUTE("on", "next"));
  rw_rig_send(rig, H("M1"));
  assert_parked_at(rig, "main/in", "No connector");
  g_assert_cmpuint(figures(rig, "next", "from")->errors, ==, 10);
}

static void test_shared_input_feeds_each_route(void) {
  rw_rig_write_point("pas", "<input id='server' type='mllp-server'/>");
  rw_rig_write_route("other", "", FED("b"));
  RwOffline *rig = rw_rig_new("", FED("a"));
  rw_rig_send_to(rig, at_pas, H("M1"));
  g_assert_cmpstr(rw_rig_path(rig, 1), ==,
                  "server => in > a:queued => in > b:queued a:delivered b:delivered");
  rw_rig_send_to(rig, at_other, H("M2"));
  rw_rig_send_to(rig, at_pas, "unreadable");
  assert_parked_at(rig, "pas/server", "");

  g_assert_cmpstr(rw_rig_accepted(rig, "a"), ==, "M1");
  g_assert_cmpstr(rw_rig_accepted(rig, "b"), ==, "M1 M2");
  g_assert_cmpuint(figures(rig, "main", "in")->count, ==, 1);
  g_assert_cmpuint(figures(rig, "other", "in")->count, ==, 2);
  g_assert_cmpstr(rw_rig_ledger(rig), ==,
                  "3 received, 1 created: 3 delivered, 0 discarded, 0 waiting, 1 in the Error Queue");
}

static void test_shared_input_has_its_points_charset(void) {
  rw_rig_write_point("pas", "<input id='server' type='mllp-server' port='1' charset='8859/1'/>");
  RwOffline *rig = rw_rig_new("", FED("a"));
  rw_rig_send(rig, H("M\xe9"));
  g_assert_cmpstr(rw_rig_accepted(rig, "a"), ==, "Mé");
}

static void test_loop_spares_the_other_routes(void) {
  rw_rig_write_point("pas", "<input id='server' type='mllp-server'/>");
  rw_rig_write_route("first", "", FED("a"));
  rw_rig_write_route("other", "", FED("b"));
  RwOffline *rig =
      rw_rig_new("", FED("lost") NO_OP("x") NO_OP("y") LINK("in", "x") LINK("x", "y") LINK("y", "x"));
  rw_rig_send_to(rig, at_pas, H("M1"));
  assert_parked_at(rig, "main/in", "Look for a loop");
  g_assert_cmpstr(rw_rig_ledger(rig), ==,
                  "1 received, 2 created: 2 delivered, 0 discarded, 0 waiting, 1 in the Error Queue");
}

static void test_shared_input_without_users(void) {
  static const char *const routes[] = {IN, "<input id='in' type='shared' point='pas' disabled='true'/>"};
  rw_rig_write_point("pas", "<input id='server' type='mllp-server'/>");
  for (gsize i = 0; i < G_N_ELEMENTS(routes); i++) {
    RwOffline *rig = rw_rig_new("", routes[i]);
    rw_rig_send_to(rig, at_pas, H("M1"));
    assert_parked_at(rig, "pas/server", "No route takes");
  }
}

/* Two routes, `main` and `other`, send to one point. */
static RwOffline *share_output(const char *route_attributes, const char *more) {
  rw_rig_write_point("lab", OUT("client"));
  rw_rig_write_route("other", "", TO_LAB);
  return rw_rig_new(route_attributes, rw_test_format(TO_LAB "%s", more));
}

static void test_shared_output_has_one_queue(void) {
  RwOffline *rig = share_output("", "");
  rw_stand_ins_fail(rig->stand_ins, "client", 2, RW_ERROR_TECHNICAL, "down");
  rw_rig_send_to(rig, at_other, H("M1"));
  rw_rig_send(rig, H("M2"));
  rw_rig_send_to(rig, at_other, H("M3"));
  const RwFigures *card = figures(rig, "main", "to-lab");
  g_assert_cmpuint(card->count, ==, 1);
  g_assert_cmpuint(card->waiting, ==, 3);
  g_assert_cmpstr(card->blocked, ==, "down");
  g_assert_cmpuint(figures(rig, "lab", "client")->count, ==, 3);
  g_assert_cmpuint(rw_statistics_count_blocked(rw_rig_statistics(rig)), ==, 3);

  rw_runtime_advance(rig->runtime, G_TIME_SPAN_MINUTE);
  g_assert_cmpstr(rw_rig_accepted(rig, "client"), ==, "M1 M2 M3");
  g_assert_cmpstr(rw_rig_path(rig, 2), ==, "in > to-lab => client:queued client:delivered");
  card = figures(rig, "main", "to-lab");
  g_assert_null(card->blocked);
  g_assert_cmpuint(card->time.count, ==, 3);
  g_assert_cmpuint(rw_statistics_count_blocked(rw_rig_statistics(rig)), ==, 0);
}

static void test_refusal_returns_to_its_route(void) {
  RwOffline *rig =
      share_output("error-handler='handler'", SINK("handler") SINK("refused") ON_ERROR("to-lab", "refused"));
  rw_stand_ins_fail(rig->stand_ins, "client", 3, RW_ERROR_INVALID, "AE");
  rw_rig_send(rig, H("M1"));
  g_assert_cmpstr(rw_rig_path(rig, 1), ==,
                  "in > to-lab => client:queued client:failed to-lab:failed !> refused:discarded");
  const GPtrArray *trace = rw_rig_trace(rig, 1);
  const RwTraceStep *before_last = trace->pdata[((const RwTraceStep *)trace->pdata[trace->len - 1])->parent];
  g_assert_cmpstr(before_last->component, ==, "to-lab");

  rw_rig_send_to(rig, at_other, H("M2"));
  assert_parked_at(rig, "other/to-lab", "AE");
  rw_rig_send(rig, H("M3"));
  g_assert_cmpuint(figures(rig, "main", "to-lab")->count, ==, 2);
  g_assert_cmpuint(figures(rig, "main", "to-lab")->errors, ==, 2);
  g_assert_cmpuint(figures(rig, "other", "to-lab")->errors, ==, 1);
  g_assert_cmpuint(figures(rig, "lab", "client")->errors, ==, 3);
  g_assert_cmpstr(rw_rig_ledger(rig), ==,
                  "3 received: 0 delivered, 2 discarded, 0 waiting, 1 in the Error Queue");
}

static void test_refusal_after_a_restart(void) {
  static const struct {
    const char *attributes;
    const char *body;
    const char *ending;
  } cases[] = {
      {"", TO_LAB SINK("x") ON_ERROR("to-lab", "x"), "client:failed to-lab:failed !> x:discarded"},
      {"error-handler='x'", TO_LAB SINK("x"), "client:failed to-lab:failed ^> x:discarded"},
      {"error-handler='to-lab'", TO_LAB, "client:failed to-lab:parked"},
      {"error-handler='x'", IN SINK("x"), "client:failed ^> x:discarded"},
      {"id='renamed' error-handler='x'", TO_LAB SINK("x"), "client:parked"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    RwOffline *rig = share_output("", "");
    rw_stand_ins_fail(rig->stand_ins, "client", 1, RW_ERROR_TECHNICAL, "down");
    rw_rig_send(rig, H("M1"));
    rw_rig_restart(rig, cases[i].attributes, cases[i].body);
    rw_stand_ins_fail(rig->stand_ins, "client", 1, RW_ERROR_INVALID, "AE");
    rw_runtime_advance(rig->runtime, 0);
    g_assert_cmpstr(rw_rig_path(rig, 1), ==,
                    rw_test_format("in > to-lab => client:queued %s", cases[i].ending));
    rw_assert_contains(rw_rig_ledger(rig), "0 waiting");
  }
}

static void test_skip_at_a_shared_output(void) {
  RwOffline *rig = share_output("", "");
  g_assert_false(rw_runtime_skip(rig->runtime, (RwAddress){"main", "to-lab"}, NULL));
  rw_stand_ins_fail(rig->stand_ins, "client", 1, RW_ERROR_TECHNICAL, "down");
  rw_rig_send_to(rig, at_other, H("M1"));
  rw_rig_send(rig, H("M2"));
  g_assert_true(rw_runtime_skip(rig->runtime, (RwAddress){"main", "to-lab"}, NULL));
  rw_runtime_advance(rig->runtime, 0);
  assert_parked_at(rig, "other/to-lab", "Skipped");
  g_assert_cmpstr(rw_rig_accepted(rig, "client"), ==, "M2");
}

static void test_bad_references(void) {
  static const char *const cases[][2] = {
      {FROM_POINT("x", "pas") TO_POINT("y", "lab") TO_ROUTE("z", "next"), NULL},
      {"<input id='x' type='shared' point='gone' disabled='true'/>", NULL},
      {"<input id='x' type='shared'/>", "x.point [unknown-reference]"},
      {FROM_POINT("x", "gone"), "x.point [unknown-reference]"},
      {FROM_POINT("x", "lab"), "x.point [unknown-reference]"},
      {TO_POINT("x", "pas"), "x.point [unknown-reference]"},
      {TO_POINT("x", "next"), "x.point [unknown-reference]"},
      {TO_ROUTE("x", "gone"), "x.route [unknown-reference]"},
      {TO_ROUTE("x", "lab"), "x.route [unknown-reference]"},
      {TO_ROUTE("x", "closed"), "x.route [unknown-reference]"},
      {FROM_ROUTE("in") TO_ROUTE("x", "main"), "x.route [unknown-reference]"},
      {TO_ROUTE("x", "far"), "x.route [cross-locker]"},
      {TO_POINT("x", "far-lab"), "x.point [cross-locker]"},
  };
  rw_rig_write_point("pas", "<input id='server' type='mllp-server' port='1'/>");
  rw_rig_write_point("lab", SINK("bin"));
  rw_rig_write_point("locker/far-lab", SINK("bin"));
  rw_rig_write_route("next", "", FROM_ROUTE("from"));
  rw_rig_write_route("closed", "", "");
  rw_rig_write_route("locker/far", "", FROM_ROUTE("from"));
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpstr(rw_rig_problems(cases[i][0]), ==,
                    cases[i][1] ? rw_test_format("main.route.xml:2 %s", cases[i][1]) : "");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/junctions/chain-keeps-properties", test_chain_keeps_properties);
  g_test_add_func("/junctions/each-route-has-its-own-handler", test_each_route_has_its_own_handler);
  g_test_add_func("/junctions/loop-between-routes-ends", test_loop_between_routes_ends);
  g_test_add_func("/junctions/loop-between-handlers-ends", test_loop_between_handlers_ends);
  g_test_add_func("/junctions/shared-input-feeds-each-route", test_shared_input_feeds_each_route);
  g_test_add_func("/junctions/shared-input-has-its-points-charset", test_shared_input_has_its_points_charset);
  g_test_add_func("/junctions/loop-spares-the-other-routes", test_loop_spares_the_other_routes);
  g_test_add_func("/junctions/shared-input-without-users", test_shared_input_without_users);
  g_test_add_func("/junctions/shared-output-has-one-queue", test_shared_output_has_one_queue);
  g_test_add_func("/junctions/refusal-returns-to-its-route", test_refusal_returns_to_its_route);
  g_test_add_func("/junctions/refusal-after-a-restart", test_refusal_after_a_restart);
  g_test_add_func("/junctions/skip-at-a-shared-output", test_skip_at_a_shared_output);
  g_test_add_func("/junctions/bad-references", test_bad_references);
  return g_test_run();
}
