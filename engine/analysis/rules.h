#pragma once

#include "engine/model/transaction.h"

typedef enum {
  RW_RULE_FATAL, /* an error with which the project cannot run, and that cannot be silenced */
  RW_RULE_ERROR,
  RW_RULE_ADVICE,
} RwRuleWeight;

/* Whether the fix can be made for @problem. With a transaction on @project, it also makes it. */
typedef gboolean (*RwFixFunc)(const RwProject *project, const RwProblem *problem, RwTransaction *transaction);

/* Every rule that a problem can name. Its texts are marked with N_(). */
typedef struct {
  const char *id;
  RwRuleWeight weight;
  const char *reason;
  const char *fix_title; /* NULL if it has no mechanical fix */
  RwFixFunc fix;
} RwRule;

/* Ended by an empty row. */
const RwRule *rw_rule_list(void);
const RwRule *rw_rule_find(const char *id);

gboolean rw_problem_can_silence(const RwProject *project, const RwProblem *problem);
void rw_edit_silence_problem(RwTransaction *transaction, const RwProblem *problem);
gboolean rw_problem_is_silenced(const RwProject *project, const RwProblem *problem);

gboolean rw_problem_can_fix(const RwProject *project, const RwProblem *problem);
void rw_edit_fix_problem(RwTransaction *transaction, const RwProblem *problem);
