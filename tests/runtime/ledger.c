/* On random routes with failing outputs, skips and restarts, every message is accounted for, and the ledger
 * agrees with the store and with what the outputs got. */

#include "tests/support/rig.h"

#define ROUTES 60
#define ACTIONS 40
#define FILTERS 5
#define OUTPUTS 3
#define NODES (FILTERS + OUTPUTS + 1) /* the last is a sink */

static int pick(GRand *random, int count) {
  return g_rand_int_range(random, 0, count);
}

static void add_components(GString *route, GRand *random) {
  static const char *const filters[] = {"type='no-op'", "type='no-op'", "type='javascript' script='any.js'"};
  for (int i = 0; i < NODES; i++) {
    if (i < FILTERS)
      g_string_append_printf(route, "<filter id='n%d' %s/>", i, filters[pick(random, G_N_ELEMENTS(filters))]);
    else
      g_string_append_printf(route, i < NODES - 1 ? OUT("n%d") : SINK("n%d"), i);
  }
}

/* Connectors lead forwards, so that copies stay few. Only the error handler leads back. */
static void add_connectors(GString *route, GRand *random, int from) {
  for (int to = from + 1; to < NODES; to++) {
    if (from < FILTERS && pick(random, 6) == 0)
      g_string_append_printf(route, LINK("n%d", "n%d"), from, to);
    else if (from < FILTERS && pick(random, 3) == 0)
      g_string_append_printf(route, WHEN("n%d", "n%d", "MSH-10 contains '%d'"), from, to, pick(random, 4));
    if (from < FILTERS && pick(random, 6) == 0)
      g_string_append_printf(route, NO_MATCH("n%d", "n%d"), from, to);
    if (pick(random, 8) == 0)
      g_string_append_printf(route, ON_ERROR("n%d", "n%d"), from, to);
  }
}

static void start_random_route(RwOffline *rig, GRand *random) {
  g_autoptr(GString) route = g_string_new(IN LINK("in", "n0"));
  add_components(route, random);
  for (int from = 0; from < NODES - 1; from++)
    add_connectors(route, random, from);
  rw_rig_restart(rig, pick(random, 2) ? rw_test_format("error-handler='n%d'", pick(random, FILTERS)) : "",
                 route->str);
}

/* Adds what the present run has counted to @total. */
static void add_ledger(RwOffline *rig, RwLedger *total) {
  g_autoptr(RwStatistics) statistics = rw_runtime_read_statistics(rig->runtime);
  const RwLedger *run = &statistics->ledger;
  g_assert_true(rw_ledger_balances(run));
  g_assert_cmpuint(run->carried_over, ==, total->waiting);
  total->received += run->received;
  total->created += run->created;
  total->delivered += run->delivered;
  total->discarded += run->discarded;
  total->in_error_queue += run->in_error_queue;
  total->waiting = run->waiting;
}

static void compare_with_facts(RwOffline *rig, RwLedger ledger) {
  add_ledger(rig, &ledger);
  guint64 accepted = 0;
  for (int i = FILTERS; i < FILTERS + OUTPUTS; i++) {
    g_autoptr(GPtrArray) messages = rw_stand_ins_list_accepted(rig->stand_ins, rw_test_format("n%d", i));
    accepted += messages->len;
  }
  guint64 waiting = 0;
  g_autoptr(GArray) backlogs = rw_store_list_backlogs(rig->store, NULL);
  for (guint i = 0; i < backlogs->len; i++)
    waiting += g_array_index(backlogs, RwBacklog, i).depth;
  g_autoptr(GPtrArray) errors = rw_history_list_errors(rig->store, RW_OLDEST_FIRST, 0, G_MAXUINT, NULL);
  g_assert_cmpuint(ledger.delivered, ==, accepted);
  g_assert_cmpuint(ledger.waiting, ==, waiting);
  g_assert_cmpuint(ledger.in_error_queue, ==, errors->len);
}

/* @before sums the runs that have ended. */
static void act(RwOffline *rig, GRand *random, RwLedger *before) {
  static const RwErrorCode failures[] = {RW_ERROR_TECHNICAL, RW_ERROR_TECHNICAL, RW_ERROR_INVALID,
                                         RW_ERROR_FAULT};
  const char *output = rw_test_format("n%d", FILTERS + pick(random, OUTPUTS));
  const int action = pick(random, 20);
  if (action < 11) {
    rw_rig_send(rig,
                action == 0 ? "unreadable" : rw_test_format(H("%d%d"), pick(random, 4), pick(random, 4)));
  } else if (action < 15) {
    const guint times = 1 + (guint)pick(random, 5);
    rw_stand_ins_fail(rig->stand_ins, output, times, failures[action - 11], "failed");
  } else if (action < 18) {
    rw_runtime_skip(rig->runtime, (RwAddress){"main", output}, NULL);
  } else if (action == 18) {
    rw_runtime_stop(rig->runtime);
    add_ledger(rig, before);
    start_random_route(rig, random);
  }
  rw_runtime_advance(rig->runtime, pick(random, 300) * G_TIME_SPAN_MILLISECOND);
}

static void ignore_log(const char *domain, GLogLevelFlags level, const char *text, gpointer data) {
}

static void test_balances_on_random_routes(void) {
  g_log_set_handler(G_LOG_DOMAIN, G_LOG_LEVEL_MESSAGE, ignore_log, NULL);
  rw_rig_write_script("any", "if (Math.random() < 0.15) throw new Error('thrown');"
                             "for (let copies = Math.floor(Math.random() * 3); copies > 0; copies--) {"
                             "  const copy = output.append(input[0]);"
                             "  if (Math.random() < 0.2) copy.addError('added');"
                             "}");
  GRand *random = rw_test_random();
  RwLedger all = {0};
  for (int route = 0; route < ROUTES; route++) {
    g_autoptr(RwOffline) rig = rw_offline_new();
    RwLedger before = {0};
    start_random_route(rig, random);
    for (int i = 0; i < ACTIONS; i++) {
      act(rig, random, &before);
      compare_with_facts(rig, before);
    }
    rw_runtime_advance(rig->runtime, G_TIME_SPAN_HOUR);
    compare_with_facts(rig, before);
    all.waiting = before.waiting;
    add_ledger(rig, &all);
    g_assert_cmpuint(all.waiting, ==, 0);
  }
  g_assert_true(all.created > 0 && all.delivered > 0 && all.discarded > 0 && all.in_error_queue > 0);
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/ledger/balances-on-random-routes", test_balances_on_random_routes);
  return g_test_run();
}
