#pragma once

#include "engine/model/project.h"

/* The values of secret variables, which are never in the project. These calls block, and may ask the user to
 * unlock the keyring. @environment may be NULL. */

/* Puts its value in place of each mask in @variables. Only what runs live calls this. */
gboolean rw_secrets_reveal(const RwProject *project, const char *environment, GHashTable *variables,
                           GError **error);

/* Keeps @value in the user's keyring, for this copy of the project. */
gboolean rw_secrets_store(const RwProject *project, const char *environment, const char *name,
                          const char *value, GError **error);

/* Replaces each secret value of @variables in @text with the mask. */
void rw_secrets_hide(const RwProject *project, GHashTable *variables, GString *text);
