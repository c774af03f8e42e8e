#pragma once

#include "engine/model/project.h"

/* Any number of edits that become one new state of a project, or none. The operations are in
 * engine/model/edit.h. Freeing a transaction without committing it rolls it back.
 *
 * The first operation that fails makes the rest do nothing, and the commit report why, so that a caller
 * need not check each one. */
typedef struct RwTransaction RwTransaction;

RwTransaction *rw_transaction_new(RwProject *base);
void rw_transaction_free(RwTransaction *transaction);

/* The project as it was before the transaction. Borrowed. */
const RwProject *rw_transaction_get_base(const RwTransaction *transaction);

gboolean rw_transaction_has_file(const RwTransaction *transaction, const char *path);
gboolean rw_transaction_has_folder(const RwTransaction *transaction, const char *folder);
/* Replaces or adds a whole file; NULL removes it. Refuses a path that would not be loaded again. */
void rw_transaction_put_file(RwTransaction *transaction, const char *path, GBytes *bytes);

void rw_transaction_move_file(RwTransaction *transaction, const char *from, const char *to);

/* Makes the commit fail with this reason, unless there is an earlier one. */
void rw_transaction_refuse(RwTransaction *transaction, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The new state, whose edited files are written canonically. One whose edits come to nothing keeps
 * its bytes. */
RwProject *rw_transaction_commit(RwTransaction *transaction, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwTransaction, rw_transaction_free)
