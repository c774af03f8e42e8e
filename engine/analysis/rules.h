#pragma once

#include "engine/model/transaction.h"

/* Every rule that a problem can name. Its texts are marked with N_(). */
typedef struct {
  const char *id;
  RwSeverity severity;
  const char *reason;
  const char *fix_title; /* NULL if it has no mechanical fix */
  /* Whether the fix can be made for @problem. With a transaction on @project, it also makes it. */
  gboolean (*fix)(const RwProject *project, const RwProblem *problem, RwTransaction *transaction);
} RwRule;

/* Ended by an empty row. */
const RwRule *rw_rule_list(void);
const RwRule *rw_rule_find(const char *id);

/* Advice can be silenced, and errors cannot. */
gboolean rw_problem_can_silence(const RwProject *project, const RwProblem *problem);
void rw_edit_silence_problem(RwTransaction *transaction, const RwProblem *problem);
gboolean rw_problem_is_silenced(const RwProject *project, const RwProblem *problem);

gboolean rw_problem_can_fix(const RwProject *project, const RwProblem *problem);
void rw_edit_fix_problem(RwTransaction *transaction, const RwProblem *problem);
