/* Conditions, and the order of filters. */

#include "engine/analysis/rules/review.h"
#include "engine/model/edit-graph.h"

#include <glib/gi18n.h>

static guint count_conditions(const RwComponent *component) {
  guint count = 0;
  for (guint i = 0; i < component->outgoing->len; i++)
    count += ((const RwConnector *)component->outgoing->pdata[i])->condition != NULL;
  return count;
}

static gboolean may_match_nothing(const RwComponent *component) {
  const guint conditions = count_conditions(component);
  return conditions > 0 && conditions == rw_component_count_outgoing(component, RW_PORT_OUT);
}

static void check_condition(const RwReview *review, const RwRoute *route, const RwConnector *connector) {
  if (!connector->label)
    rw_review_report(review, "unlabelled-condition", rw_connector_place(connector, route, "label"),
                     _("The condition from “%s” to “%s” has no label"), connector->from->name,
                     connector->to->name);

  g_autoptr(GArray) uses = rw_uses_new();
  rw_connector_list_uses(route, connector, uses);
  for (guint i = 0; i < uses->len; i++)
    if (g_array_index(uses, RwUse, i).kind == RW_USE_VARIABLE)
      rw_review_report(review, "variable-in-condition", rw_connector_place(connector, route, "when"),
                       _("The way to “%s” depends on the variable “%s”"), connector->to->name,
                       g_array_index(uses, RwUse, i).name);
}

static void check_no_match(const RwReview *review, const RwStation *station) {
  const RwComponent *component = station->component;
  if (may_match_nothing(component) && rw_component_count_outgoing(component, RW_PORT_NO_MATCH) == 0)
    rw_review_report(
        review, "no-no-match", rw_station_place(station, NULL),
        component->kind == RW_KIND_INPUT
            ? _("Messages from “%s” that meet no condition fail. Branch at a No-operation filter, which has a No Match port")
            : _("“%s” has conditions and no No Match connector, so messages that meet none fail"),
        component->name);
}

/* The one component that all of its messages go to, and that gets no others; else NULL. */
static const RwComponent *find_only_successor(const RwComponent *component) {
  for (guint i = 0; rw_component_count_outgoing(component, RW_PORT_OUT) == 1 && i < component->outgoing->len;
       i++) {
    const RwConnector *connector = component->outgoing->pdata[i];
    if (connector->port == RW_PORT_OUT && !connector->condition && connector->to->incoming->len == 1)
      return connector->to;
  }
  return NULL;
}

static gboolean is_no_op(const RwComponent *component) {
  return component && component->descriptor == rw_descriptor_find(RW_KIND_FILTER, "no-op");
}

/* It errs towards yes: a field counts with all its parts, and a computed name could be any. */
static gboolean may_affect(const RwStation *station, const char *condition) {
  for (guint i = 0; i < station->uses->len; i++) {
    const RwUse *use = &g_array_index(station->uses, RwUse, i);
    if (use->kind != RW_USE_FIELD && use->kind != RW_USE_PROPERTY_SET)
      continue;
    g_autofree char *stem = use->name ? g_strndup(use->name, strcspn(use->name, ".[")) : NULL;
    if (!stem || strstr(condition, stem))
      return TRUE;
  }
  return FALSE;
}

static gboolean discards_regardless_of(const RwComponent *branch, const RwStation *station) {
  gboolean discards = FALSE;
  for (guint i = 0; i < branch->outgoing->len; i++) {
    const RwConnector *connector = branch->outgoing->pdata[i];
    if (connector->condition && may_affect(station, connector->condition))
      return FALSE;
    discards |=
        (connector->port == RW_PORT_NO_MATCH ? may_match_nothing(branch) : connector->condition != NULL) &&
        rw_descriptor_is_sink(connector->to->descriptor);
  }
  return discards;
}

static gboolean is_script(const RwComponent *component) {
  return component && component->descriptor == rw_descriptor_find(RW_KIND_FILTER, "javascript");
}

static void check_order(const RwReview *review, const RwStation *station) {
  const RwComponent *component = station->component;
  const RwComponent *next = find_only_successor(component);
  const gboolean keeps_format =
      rw_project_get_format_before(review->project, station->route, component) ==
      rw_project_get_format_after(review->project, station->route, component, RW_PORT_OUT);
  if (component->descriptor && component->descriptor->costly && keeps_format &&
      discards_regardless_of(is_no_op(next) ? next : component, station))
    rw_review_report(review, "costly-before-discard", rw_station_place(station, NULL),
                     _("“%s” works on messages that a condition then discards. Put the condition first"),
                     component->name);

  /* A script with an Error connector of its own is apart for a reason. */
  if (is_script(component) && is_script(next) && component->outgoing->len == 1 &&
      rw_component_count_outgoing(next, RW_PORT_ERROR) == 0)
    rw_review_report(review, "consecutive-scripts", rw_component_place(next, station->route, NULL),
                     _("The scripts “%s” and “%s” could be one"), component->name, next->name);
}

/* One that joins several paths and parts them again saves connectors. */
static void check_no_op(const RwReview *review, const RwStation *station) {
  const RwComponent *component = station->component;
  if (is_no_op(component) && component != station->route->error_handler &&
      component->outgoing->len == rw_component_count_outgoing(component, RW_PORT_OUT) &&
      (component->outgoing->len == 1 ||
       (component->incoming->len == 1 && !((const RwConnector *)component->incoming->pdata[0])->condition)) &&
      rw_route_can_bypass(station->route, component, NULL))
    rw_review_report(review, "needless-no-op", rw_station_place(station, NULL),
                     _("The route would do the same without “%s”"), component->name);
}

void rw_review_branches(const RwReview *review) {
  for (guint i = 0; i < review->flow->stations->len; i++) {
    const RwStation *station = review->flow->stations->pdata[i];
    const GPtrArray *outgoing = station->component->outgoing;
    for (guint j = 0; j < outgoing->len; j++)
      if (((const RwConnector *)outgoing->pdata[j])->condition)
        check_condition(review, station->route, outgoing->pdata[j]);
    check_no_match(review, station);
    check_order(review, station);
    check_no_op(review, station);
  }
}
