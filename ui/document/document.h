#pragma once

#include "engine/model/transaction.h"
#include "ui/document/selection.h"
#include "ui/document/signals.h"
#include "ui/document/undo.h"

/* An open project: its present state, how it got there, what is selected and what is wrong with it.
 * What the getters return is borrowed, and lasts until the next change.
 *
 * Signals: “changed”, when the project or the environment has; “checked”, when the problems have;
 * “notice” (text, can_undo), for the user; “reveal” (const RwPlace *), to show a place. */
#define RW_TYPE_DOCUMENT (rw_document_get_type())
G_DECLARE_FINAL_TYPE(RwDocument, rw_document, RW, DOCUMENT, GObject)

RwDocument *rw_document_new(RwProject *project);

RwProject *rw_document_get_project(RwDocument *self);
RwSelection *rw_document_get_selection(RwDocument *self);
/* The route or shared point that the selection is in; NULL if it is in none. */
const RwRoute *rw_document_get_route(RwDocument *self);

/* NULL for the variables' own values. */
const char *rw_document_get_environment(RwDocument *self);
void rw_document_set_environment(RwDocument *self, const char *name);
GHashTable *rw_document_get_variables(RwDocument *self);

/* RwProblem. They are found on another thread, so they may lag behind the project. */
GPtrArray *rw_document_get_problems(RwDocument *self);
gboolean rw_document_is_checked(RwDocument *self);

/* A new transaction on the present state. */
RwTransaction *rw_document_begin(RwDocument *self);
/* Makes @transaction one undo step; for @run see rw_undo_push(). If it fails, a notice says why. */
gboolean rw_document_commit(RwDocument *self, RwTransaction *transaction, const char *title, const char *run);
/* The same for a whole state. */
void rw_document_replace(RwDocument *self, RwProject *project, const char *title);
void rw_document_end_run(RwDocument *self);

/* NULL if there is no step that way. */
const char *rw_document_get_step_title(RwDocument *self, RwDirection direction);
void rw_document_step(RwDocument *self, RwDirection direction);

void rw_document_tell(RwDocument *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The notice offers to undo the last step. */
void rw_document_tell_done(RwDocument *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
void rw_document_reveal(RwDocument *self, RwPlace place);
