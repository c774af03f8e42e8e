#include "engine/model/secrets.h"

#include "config.h"
#include "engine/core/error.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <libsecret/secret.h>

#define LONGEST_SECRET ((goffset)64 * 1024)

/* The folder is part of the key, so a project from elsewhere cannot ask for another one's secrets. */
static const SecretSchema schema = {
    .name = RW_APP_ID ".Variable",
    .attributes = {{"project", SECRET_SCHEMA_ATTRIBUTE_STRING},
                   {"environment", SECRET_SCHEMA_ATTRIBUTE_STRING},
                   {"variable", SECRET_SCHEMA_ATTRIBUTE_STRING}},
};

#define KEY(folder, environment, name) \
  "project", folder, "environment", (environment) ? (environment) : "", "variable", name, NULL

/* The same whether or not the project was opened through a link. */
static char *find_real_folder(const RwProject *project) {
  g_autofree char *real = realpath(rw_project_get_folder(project), NULL);
  return g_uri_escape_string(real ? real : rw_project_get_folder(project), "/", TRUE);
}

gboolean rw_secrets_store(const RwProject *project, const char *environment, const char *name,
                          const char *value, GError **error) {
  g_autofree char *label = g_strdup_printf("Routewright: %s, %s", rw_project_get_name(project), name);
  g_autofree char *folder = find_real_folder(project);
  return secret_password_store_sync(&schema, NULL, label, value, NULL, error, KEY(folder, environment, name));
}

static char *read_keyring(const RwProject *project, const char *environment, const char *name,
                          GError **error) {
  g_autoptr(GError) failure = NULL;
  g_autofree char *folder = find_real_folder(project);
  char *value = secret_password_lookup_sync(&schema, NULL, &failure, KEY(folder, environment, name));
  if (!value && !failure && environment)
    return read_keyring(project, NULL, name, error);
  if (failure)
    rw_fail(error, RW_ERROR_INVALID, _("The keyring cannot be reached: %s"), failure->message);
  else if (!value)
    rw_fail(error, RW_ERROR_INVALID, _("The keyring has no value for it"));
  return value;
}

/* The line end that an editor or `echo` leaves is not part of the secret. */
static char *read_file(const RwProject *project, const char *from, GError **error) {
  g_autofree char *path = g_canonicalize_filename(from, rw_project_get_folder(project));
  g_autofree char *text = NULL;
  gsize size = 0;
  GStatBuf status;
  if (g_stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size > LONGEST_SECRET)) {
    rw_fail(error, RW_ERROR_INVALID, _("%s is not a plain file of at most 64 KB"), from);
    return NULL;
  }
  if (!g_file_get_contents(path, &text, &size, error))
    return NULL;
  if (!g_utf8_validate_len(text, size, NULL)) {
    rw_fail(error, RW_ERROR_INVALID, _("It is not UTF-8 text"));
    return NULL;
  }
  while (size > 0 && (text[size - 1] == '\n' || text[size - 1] == '\r'))
    size--;
  const gsize skipped = g_str_has_prefix(text, RW_UTF8_BOM) ? strlen(RW_UTF8_BOM) : 0;
  return g_strndup(text + skipped, size - skipped);
}

static char *read_secret(const RwProject *project, const char *environment, const RwVariable *variable,
                         GError **error) {
  const char *from = rw_variable_get_value(
      variable, rw_manifest_find_environment(rw_project_get_manifest(project), environment));
  if (variable->secret == RW_SECRET_KEYRING)
    return read_keyring(project, environment, variable->name, error);
  if (variable->secret == RW_SECRET_FILE && from && *from)
    return read_file(project, from, error);
  const char *name = from && *from ? from : variable->name;
  if (variable->secret == RW_SECRET_FILE)
    rw_fail(error, RW_ERROR_INVALID, _("It names no file"));
  else if (!g_getenv(name))
    rw_fail(error, RW_ERROR_INVALID, _("%s is not set in the process environment"), name);
  else
    return g_strdup(g_getenv(name));
  return NULL;
}

gboolean rw_secrets_reveal(const RwProject *project, const char *environment, GHashTable *variables,
                           GError **error) {
  const GArray *all = rw_project_get_manifest(project)->variables;
  for (guint i = 0; i < all->len; i++) {
    const RwVariable *variable = &g_array_index(all, RwVariable, i);
    if (!variable->secret || g_strcmp0(g_hash_table_lookup(variables, variable->name), RW_SECRET_MASK) != 0)
      continue;
    g_autofree char *value = read_secret(project, environment, variable, error);
    if (value && !g_utf8_validate(value, -1, NULL)) {
      rw_fail(error, RW_ERROR_INVALID, _("It is not UTF-8 text"));
      g_clear_pointer(&value, g_free);
    }
    if (!value) {
      g_prefix_error(error, _("The secret “%s” cannot be read: "), variable->name);
      return FALSE;
    }
    g_hash_table_insert(variables, g_strdup(variable->name), g_steal_pointer(&value));
  }
  return TRUE;
}

/* Each is sought in the text as it was, since masking one secret could leave part of another in sight. */
void rw_secrets_hide(const RwProject *project, GHashTable *variables, GString *text) {
  const GArray *all = rw_project_get_manifest(project)->variables;
  g_autofree char *original = g_strdup(text->str);
  g_autofree char *hidden = g_malloc0(text->len + 1);
  for (guint i = 0; i < all->len; i++) {
    const RwVariable *variable = &g_array_index(all, RwVariable, i);
    const char *value = variable->secret ? g_hash_table_lookup(variables, variable->name) : NULL;
    for (const char *at = original; value && *value && (at = strstr(at, value)); at++)
      memset(hidden + (at - original), TRUE, strlen(value));
  }
  g_string_truncate(text, 0);
  for (gsize i = 0; original[i]; i++) {
    if (!hidden[i])
      g_string_append_c(text, original[i]);
    else if (!hidden[i + 1])
      g_string_append(text, RW_SECRET_MASK);
  }
}
