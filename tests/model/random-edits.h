#pragma once

#include "engine/model/transaction.h"

/* Makes one edit, of any kind, that suits the transaction's base, which may be an empty project. Some edits
 * change nothing, and some are refused, as a user's would be: the commit then fails with RW_ERROR_INVALID.
 * It seeds GLib's global generator from @random, so that new ids repeat too. */
void rw_test_random_edit(GRand *random, RwTransaction *transaction);
