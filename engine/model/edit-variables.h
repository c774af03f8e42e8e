#pragma once

#include "engine/model/transaction.h"

/* Edits of project.xml. */

/* Each refuses a name that is taken or not valid. */
void rw_edit_add_variable(RwTransaction *transaction, const char *name, const char *value);
void rw_edit_add_environment(RwTransaction *transaction, const char *name);

/* A variable goes from every environment too. */
void rw_edit_remove_variable(RwTransaction *transaction, const char *name);
void rw_edit_remove_environment(RwTransaction *transaction, const char *name);

/* Sets its value, or a secret's whereabouts, in @environment, or its own if that is NULL. With a NULL
 * @value an environment falls back on the variable's own. */
void rw_edit_set_variable(RwTransaction *transaction, const char *name, const char *environment,
                          const char *value);

/* Drops all its values, so that none stays behind in the project. An ordinary variable that
 * stays one is left alone. */
void rw_edit_set_secret(RwTransaction *transaction, const char *name, RwSecret secret);

void rw_edit_silence_variable(RwTransaction *transaction, const char *name, const char *rule);
