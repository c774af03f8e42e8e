#include "ui/document/remedies.h"

#include "engine/analysis/rules.h"

#include <glib/gi18n.h>

const char *rw_document_get_fix_title(RwDocument *document, const RwProblem *problem) {
  return rw_problem_can_fix(rw_document_get_project(document), problem)
             ? _(rw_rule_find(problem->rule)->fix_title)
             : NULL;
}

const char *rw_document_get_silence_title(RwDocument *document, const RwProblem *problem) {
  return rw_problem_can_silence(rw_document_get_project(document), problem) ? _("Silence") : NULL;
}

static void apply(RwDocument *document, const RwProblem *problem, const char *title,
                  void (*edit)(RwTransaction *, const RwProblem *)) {
  if (!title)
    return;
  g_autoptr(RwTransaction) transaction = rw_document_begin(document);
  edit(transaction, problem);
  if (rw_document_commit(document, transaction, title, NULL))
    rw_document_tell_done(document, _("Done: %s"), title);
}

void rw_document_fix(RwDocument *document, const RwProblem *problem) {
  apply(document, problem, rw_document_get_fix_title(document, problem), rw_edit_fix_problem);
}

void rw_document_silence(RwDocument *document, const RwProblem *problem) {
  apply(document, problem, rw_document_get_silence_title(document, problem), rw_edit_silence_problem);
}

char *rw_problem_explain(const RwProblem *problem) {
  return g_strdup_printf("%s [%s]", _(rw_rule_find(problem->rule)->reason), problem->rule);
}
