#pragma once

#include "engine/model/transaction.h"

/* Edits of the lookup table at @path. Each starts from the table in the transaction's base, so a transaction
 * takes one for each table. All bytes but those of the cells concerned stay as they are. */

void rw_edit_table_set_cell(RwTransaction *transaction, const char *path, guint row, guint column,
                            const char *value);

/* Appends an empty row. */
void rw_edit_table_add_row(RwTransaction *transaction, const char *path);
/* Appends a row with the key of each RwMiss. */
void rw_edit_table_add_misses(RwTransaction *transaction, const char *path, const GPtrArray *misses);
void rw_edit_table_remove_row(RwTransaction *transaction, const char *path, guint row);

void rw_edit_table_add_column(RwTransaction *transaction, const char *path, const char *name);
void rw_edit_table_rename_column(RwTransaction *transaction, const char *path, guint column,
                                 const char *name);
void rw_edit_table_remove_column(RwTransaction *transaction, const char *path, guint column);
