#include "engine/runtime/router.h"

#include "engine/core/limits.h"

#include <glib/gi18n.h>

typedef struct {
  RwPass *pass;
  RwClock *clock;
  guint depth;
  gboolean ran_away;
} Journey;

/* A component, and the step that stands for the message's being there. */
typedef struct {
  const RwNode *node;
  int step;
} Stop;

static void enter(Journey *journey, const RwNode *node, RwStep step, RwMessage *message);

static RwStep *step_of(const Journey *journey, Stop stop) {
  return rw_pass_get_step(journey->pass, stop.step);
}

static Stop add_within(Journey *journey, Stop stop, RwOutcome outcome, RwMessage *message, const char *note) {
  const RwStep step = {
      stop.node->key,          stop.step, RW_ARRIVAL_WITHIN, RW_NO_CONNECTOR, outcome, 0, g_strdup(note),
      rw_message_ref(message), 0};
  return (Stop){stop.node, rw_pass_add_step(journey->pass, step)};
}

/* @taken says which of the port's links; NULL for all. Returns how many that is. */
static guint leave(Journey *journey, Stop stop, RwPort port, const gboolean *taken, RwMessage *message) {
  static const RwArrival arrivals[RW_N_PORTS] = {RW_ARRIVAL_OUT, RW_ARRIVAL_NO_MATCH, RW_ARRIVAL_ERROR};
  const GArray *links = stop.node->links[port];
  guint count = 0;
  for (guint i = 0; i < links->len; i++) {
    if (taken && !taken[i])
      continue;
    const RwLink *link = &g_array_index(links, RwLink, i);
    journey->pass->created += count++ > 0;
    enter(journey, link->target,
          (RwStep){.parent = stop.step, .arrival = arrivals[port], .connector = link->number}, message);
  }
  return count;
}

/* The Error connector, else the route's handler, else the Error Queue. The handler gets a message once. */
static void fail(Journey *journey, Stop stop, RwMessage *message, const char *cause) {
  RwRecovery recovery = rw_message_get_recovery(message);
  const gboolean has_connector = stop.node->links[RW_PORT_ERROR]->len > 0;
  const RwNode *handler = recovery.reached_handler ? NULL : stop.node->error_handler;
  if ((!has_connector && (!handler || handler == stop.node)) ||
      recovery.failures >= RW_MAX_FAILURES_PER_MESSAGE) {
    add_within(journey, stop, RW_OUTCOME_PARKED, message, cause);
    return;
  }

  recovery = (RwRecovery){recovery.failures + 1, recovery.reached_handler || !has_connector};
  g_autoptr(RwMessage) failed = rw_message_with_recovery(message, recovery);
  if (!g_strv_contains(rw_message_get_errors(failed), cause))
    rw_message_replace(&failed, rw_message_with_error(failed, cause));
  const Stop failure = add_within(journey, stop, RW_OUTCOME_FAILED, failed, cause);
  if (has_connector)
    leave(journey, failure, RW_PORT_ERROR, NULL, failed);
  else
    enter(journey, handler,
          (RwStep){.parent = failure.step, .arrival = RW_ARRIVAL_HANDLER, .connector = RW_NO_CONNECTOR},
          failed);
}

static void report(Journey *journey, Stop stop, RwMessage *message, const GError *error) {
  if (g_error_matches(error, RW_ERROR, RW_ERROR_INVALID))
    fail(journey, stop, message, error->message);
  else
    add_within(journey, stop, RW_OUTCOME_FAULTED, message, error->message);
}

/* Every condition is tried before the message goes anywhere, so one that fails leaves no half-routed copies.
 */
static gboolean choose_links(const GArray *links, const RwMessage *message, gboolean *taken, GError **error) {
  for (guint i = 0; i < links->len; i++) {
    const RwCondition *condition = g_array_index(links, RwLink, i).condition;
    taken[i] = TRUE;
    if (condition && !rw_condition_evaluate(condition, message, &taken[i], error))
      return FALSE;
  }
  return TRUE;
}

static void route_on(Journey *journey, Stop stop, RwMessage *message) {
  const GArray *links = stop.node->links[RW_PORT_OUT];
  g_autofree gboolean *taken = g_new(gboolean, links->len + 1);
  g_autoptr(GError) error = NULL;
  const gint64 start = rw_clock_ticks(journey->clock);
  const gboolean chosen = choose_links(links, message, taken, &error);
  step_of(journey, stop)->duration += rw_clock_ticks(journey->clock) - start;

  if (!chosen)
    report(journey, stop, message, error);
  else if (!leave(journey, stop, RW_PORT_OUT, taken, message) &&
           !leave(journey, stop, RW_PORT_NO_MATCH, NULL, message))
    fail(journey, stop, message,
         links->len > 0 ? _("No condition holds, and there is no No Match connector")
                        : _("No connector leads on from here"));
}

static void route_emitted(Journey *journey, Stop stop, const GArray *all) {
  if (all->len == 0)
    add_within(journey, stop, RW_OUTCOME_DISCARDED, step_of(journey, stop)->message,
               _("The filter passed nothing on"));
  for (guint i = 0; i < all->len; i++) {
    const RwEmitted *emitted = &g_array_index(all, RwEmitted, i);
    journey->pass->created += i > 0;
    if (all->len == 1)
      rw_message_replace(&step_of(journey, stop)->message, rw_message_ref(emitted->message));
    if (emitted->error)
      fail(journey, stop, emitted->message, emitted->error);
    else
      route_on(journey, stop, emitted->message);
  }
}

static void run_filter(Journey *journey, Stop stop, RwMessage *message) {
  g_autoptr(GArray) emitted = rw_emitted_array_new();
  RwVisit visit = {message, journey->clock, emitted, NULL};
  g_autoptr(GError) error = NULL;

  const gint64 start = rw_clock_ticks(journey->clock);
  const gboolean ok = stop.node->filter->run(stop.node->filter, &visit, &error);
  step_of(journey, stop)->duration = rw_clock_ticks(journey->clock) - start;
  step_of(journey, stop)->note = visit.log ? g_string_free(visit.log, FALSE) : NULL;
  if (ok)
    route_emitted(journey, stop, emitted);
  else
    report(journey, stop, message, error);
}

static void enter(Journey *journey, const RwNode *node, RwStep step, RwMessage *message) {
  journey->ran_away |= journey->depth >= RW_MAX_PASS_DEPTH || journey->pass->steps->len >= RW_MAX_PASS_STEPS;
  if (journey->ran_away)
    return;
  step.component = node->key;
  step.message = rw_message_ref(message);
  step.outcome = node->filter ? RW_OUTCOME_PASSED : node->output ? RW_OUTCOME_QUEUED : RW_OUTCOME_DISCARDED;
  const Stop stop = {node, rw_pass_add_step(journey->pass, step)};
  if (node->filter) {
    journey->depth++;
    run_filter(journey, stop, message);
    journey->depth--;
  }
}

/* A journey that does not end is undone, so that a loop delivers no flood of copies. */
static RwPass *finish(Journey *journey, Stop start, RwMessage *message) {
  if (journey->ran_away) {
    g_array_set_size(journey->pass->steps, (guint)(start.step + 1));
    journey->pass->created = 0;
    g_autofree char *cause = g_strdup_printf(
        _("The message passed more than %u components in a row, or %u in all. Look for a loop in the route"),
        RW_MAX_PASS_DEPTH, RW_MAX_PASS_STEPS);
    add_within(journey, start, RW_OUTCOME_FAULTED, message, cause);
  }
  return journey->pass;
}

RwPass *rw_router_receive(const RwNode *input, RwClock *clock, RwMessage *message, const char *source,
                          const char *refusal, GError **error) {
  Journey journey = {rw_pass_new(rw_clock_now(clock), message), clock, 0, FALSE};
  g_autoptr(GError) flaw = NULL;
  const gint64 start = rw_clock_ticks(clock);
  if (refusal)
    rw_fail(&flaw, RW_ERROR_INVALID, "%s", refusal);
  else
    rw_message_get_index(message, &flaw);
  const RwStep first = {input->key,
                        RW_NO_STEP,
                        RW_ARRIVAL_RECEIVED,
                        RW_NO_CONNECTOR,
                        RW_OUTCOME_PASSED,
                        rw_clock_ticks(clock) - start,
                        g_strdup(source),
                        rw_message_ref(message),
                        0};
  const Stop stop = {input, rw_pass_add_step(journey.pass, first)};

  if (flaw) {
    g_autofree char *cause =
        source ? g_strdup_printf("%s: %s", source, flaw->message) : g_strdup(flaw->message);
    add_within(&journey, stop, RW_OUTCOME_PARKED, message, cause);
    g_propagate_error(error, g_steal_pointer(&flaw));
  } else {
    route_on(&journey, stop, message);
  }
  return finish(&journey, stop, message);
}

RwPass *rw_router_conclude(const RwNode *output, RwClock *clock, const RwWaiting *waiting, gint64 duration,
                           const GError *failure) {
  Journey journey = {rw_pass_new_resumed(rw_clock_now(clock), waiting), clock, 0, FALSE};
  const Stop queue = {output, RW_NO_STEP};
  if (g_error_matches(failure, RW_ERROR, RW_ERROR_TECHNICAL)) {
    add_within(&journey, queue, RW_OUTCOME_PARKED, waiting->message, failure->message);
  } else if (failure) {
    report(&journey, queue, waiting->message, failure);
  } else {
    const RwStep delivery = {
        output->key, RW_NO_STEP, RW_ARRIVAL_WITHIN, RW_NO_CONNECTOR, RW_OUTCOME_DELIVERED, duration, NULL,
        NULL,        0};
    rw_pass_add_step(journey.pass, delivery);
  }
  return finish(&journey, queue, waiting->message);
}
