#pragma once

#include "engine/model/transaction.h"

/* Edits of a map or a definition. An address is as in engine/model/outline.h, after the transaction's earlier
 * edits. */

#define RW_AT_THE_END G_MAXUINT

/* Adds an element as child number @place. @attributes holds each name and then its value, up to a NULL name;
 * a NULL value leaves one out. Returns the new address, newly allocated. */
char *rw_edit_outline_add(RwTransaction *transaction, const char *path, const char *parent, guint place,
                          const char *name, const char *const *attributes);

/* NULL removes the attribute. */
void rw_edit_outline_set(RwTransaction *transaction, const char *path, const char *address,
                         const char *attribute, const char *value);
void rw_edit_outline_remove(RwTransaction *transaction, const char *path, const char *address);

/* Swaps it with the element before it or, with @forwards, after it. Returns its new address, newly allocated.
 */
char *rw_edit_outline_shift(RwTransaction *transaction, const char *path, const char *address,
                            gboolean forwards);
