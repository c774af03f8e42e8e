#pragma once

#include "engine/expr/condition.h"
#include "engine/runtime/component.h"

/* A project made ready to run: settings resolved, conditions and scripts compiled, components made. Making
 * one opens and writes nothing, so it is also how a project is checked. */

typedef struct RwNode RwNode;

typedef struct {
  guint number; /* among all of the plan's links */
  const RwConnector *connector;
  const RwNode *target;
  RwCondition *condition; /* nullable */
} RwLink;

struct RwNode {
  guint number; /* among all of the plan's nodes */
  RwKey key;    /* set by the runtime */
  const RwRoute *route;
  const RwComponent *component;
  const RwNode *error_handler; /* nullable */
  GArray *links[RW_N_PORTS];   /* RwLink */
  RwSettings *settings;
  RwEncoding encoding; /* of an input */

  /* At most one. A stand-in input and a sink have none. */
  RwInput *input;
  RwFilter *filter;
  RwOutput *output;
};

typedef struct {
  RwProject *project;
  GHashTable *variables;
  GPtrArray *nodes; /* RwNode */
  guint n_links;
} RwPlan;

/* Adds every problem of the project's files and settings to @problems, and returns NULL if one is an error.
 * Adds its own references to @project and @variables. */
RwPlan *rw_plan_new(RwProject *project, GHashTable *variables, RwEndpoints *endpoints, GPtrArray *problems);
void rw_plan_free(RwPlan *plan);

const RwNode *rw_plan_find(const RwPlan *plan, const char *route_id, const char *component_id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwPlan, rw_plan_free)
