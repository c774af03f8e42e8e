#include "engine/model/manifest.h"

#include "engine/core/error.h"
#include "engine/core/xml.h"
#include "engine/expr/operand.h"

#include <glib/gi18n.h>

static RwPlace place_of(const xmlNode *node) {
  return (RwPlace){.file = RW_MANIFEST_PATH, .line = rw_xml_line(node)};
}

static const char *get(const RwManifest *manifest, const xmlNode *node, const char *attribute) {
  const char *value = rw_xml_get(node, attribute);
  return value ? g_string_chunk_insert(manifest->strings, value) : NULL;
}

static gboolean check_name(const xmlNode *node, const char *name, gboolean is_taken, GPtrArray *problems) {
  if (!name || !rw_name_is_valid(name))
    rw_problems_add_error(problems, "bad-id", place_of(node),
                          _("<%s> needs a name made of letters, digits, “-”, “_” and “.”"),
                          (const char *)node->name);
  else if (is_taken)
    rw_problems_add_error(problems, "bad-id", place_of(node), _("The name “%s” is used twice"), name);
  else
    return TRUE;
  return FALSE;
}

const char *rw_secret_to_string(RwSecret secret) {
  static const char *const names[RW_N_SECRETS] = {NULL, "keyring", "process", "file"};
  return names[secret];
}

gboolean rw_secret_from_string(const char *text, RwSecret *secret) {
  for (*secret = 0; *secret < RW_N_SECRETS; ++*secret)
    if (g_strcmp0(text, rw_secret_to_string(*secret)) == 0)
      return TRUE;
  *secret = RW_SECRET_KEYRING;
  return FALSE;
}

static const char *get_value(const RwManifest *manifest, const xmlNode *node, RwSecret secret,
                             GPtrArray *problems) {
  if (secret && rw_xml_get(node, "value"))
    rw_problems_add_error(problems, "exposed-secret", place_of(node),
                          _("A secret variable cannot have its value in the project. Remove it"));
  return get(manifest, node, secret ? "from" : "value");
}

static void parse_variable(RwManifest *manifest, const xmlNode *node, GPtrArray *problems) {
  RwSecret secret;
  if (!rw_secret_from_string(rw_xml_get(node, "secret"), &secret))
    rw_problems_add_error(problems, "bad-setting", place_of(node),
                          _("“secret” must be keyring, process or file"));
  const RwVariable variable = {get(manifest, node, "name"), get_value(manifest, node, secret, problems),
                               secret, get(manifest, node, "silence"), rw_xml_line(node)};
  if (check_name(node, variable.name, rw_manifest_find_variable(manifest, variable.name) != NULL, problems))
    g_array_append_val(manifest->variables, variable);
}

/* A misspelt name would leave production on the test system's value, so it is an error. */
static void parse_environment(RwManifest *manifest, xmlNode *node, GPtrArray *problems) {
  const char *name = get(manifest, node, "name");
  if (!check_name(node, name, rw_manifest_find_environment(manifest, name) != NULL, problems))
    return;
  const RwEnvironment environment = {name, g_array_new(FALSE, FALSE, sizeof(RwPair))};
  g_array_append_val(manifest->environments, environment);
  RW_XML_FOR_EACH (child, node) {
    if (!rw_xml_is(child, "variable")) {
      rw_problems_add_unknown_element(problems, place_of(child), rw_xml_name(child));
      continue;
    }
    const RwVariable *variable = rw_manifest_find_variable(manifest, rw_xml_get(child, "name"));
    const RwPair pair = {get(manifest, child, "name"),
                         get_value(manifest, child, variable ? variable->secret : RW_SECRET_NONE, problems),
                         rw_xml_line(child)};
    if (!check_name(child, pair.name, rw_environment_get_value(&environment, pair.name) != NULL, problems))
      continue;
    if (!variable)
      rw_problems_add_error(problems, "unknown-reference", place_of(child),
                            _("The project has no variable “%s”"), pair.name);
    else if (!pair.value)
      rw_problems_add_error(problems, "missing-setting", place_of(child),
                            _("The variable “%s” needs a value here"), pair.name);
    else
      g_array_append_val(environment.values, pair);
  }
}

static guint parse_version(const xmlNode *root, GPtrArray *problems) {
  const char *text = rw_xml_get(root, "version");
  guint64 version = 0;
  if (!text || !g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT, &version, NULL))
    rw_problems_add_error(problems, "format-version", place_of(root), _("<project> needs version=\"%d\""),
                          RW_PROJECT_VERSION);
  else if (version > RW_PROJECT_VERSION)
    rw_problems_add_error(problems, "format-version", place_of(root),
                          _("The project has format version %s, and needs a newer Routewright"), text);
  return (guint)version;
}

static void environment_clear(RwEnvironment *environment) {
  g_array_unref(environment->values);
}

RwManifest *rw_manifest_parse(GBytes *bytes, GPtrArray *problems) {
  RwManifest *manifest = g_new0(RwManifest, 1);
  manifest->strings = g_string_chunk_new(256);
  manifest->variables = g_array_new(FALSE, FALSE, sizeof(RwVariable));
  manifest->environments = g_array_new(FALSE, FALSE, sizeof(RwEnvironment));
  g_array_set_clear_func(manifest->environments, (GDestroyNotify)environment_clear);

  g_autoptr(GError) error = NULL;
  RwPlace place = {.file = RW_MANIFEST_PATH};
  g_autoptr(xmlDoc) document = rw_xml_parse(bytes, "project", &place.line, &error);
  if (!document) {
    rw_problems_add_error(problems, "broken-file", place, "%s", error->message);
    return manifest;
  }
  xmlNode *root = xmlDocGetRootElement(document);
  manifest->name = get(manifest, root, "name");
  manifest->version = parse_version(root, problems);
  RW_XML_FOR_EACH (node, root)
    if (rw_xml_is(node, "variable"))
      parse_variable(manifest, node, problems);
  RW_XML_FOR_EACH (node, root)
    if (rw_xml_is(node, "environment"))
      parse_environment(manifest, node, problems);
    else if (!rw_xml_is(node, "variable"))
      rw_problems_add_unknown_element(problems, place_of(node), rw_xml_name(node));
  return manifest;
}

void rw_manifest_free(RwManifest *manifest) {
  g_array_unref(manifest->variables);
  g_array_unref(manifest->environments);
  g_string_chunk_free(manifest->strings);
  g_free(manifest);
}

const RwVariable *rw_manifest_find_variable(const RwManifest *manifest, const char *name) {
  for (guint i = 0; i < manifest->variables->len; i++)
    if (g_strcmp0(g_array_index(manifest->variables, RwVariable, i).name, name) == 0)
      return &g_array_index(manifest->variables, RwVariable, i);
  return NULL;
}

const RwEnvironment *rw_manifest_find_environment(const RwManifest *manifest, const char *name) {
  for (guint i = 0; i < manifest->environments->len; i++)
    if (g_strcmp0(g_array_index(manifest->environments, RwEnvironment, i).name, name) == 0)
      return &g_array_index(manifest->environments, RwEnvironment, i);
  return NULL;
}

const char *rw_environment_get_value(const RwEnvironment *environment, const char *variable) {
  for (guint i = 0; i < environment->values->len; i++)
    if (g_strcmp0(g_array_index(environment->values, RwPair, i).name, variable) == 0)
      return g_array_index(environment->values, RwPair, i).value;
  return NULL;
}

const char *rw_variable_get_value(const RwVariable *variable, const RwEnvironment *environment) {
  const char *value = environment ? rw_environment_get_value(environment, variable->name) : NULL;
  return value ? value : variable->value;
}

GHashTable *rw_manifest_resolve_variables(const RwManifest *manifest, const char *environment,
                                          GError **error) {
  const RwEnvironment *chosen = rw_manifest_find_environment(manifest, environment);
  if (environment && !chosen) {
    rw_fail(error, RW_ERROR_INVALID, _("project.xml has no environment “%s”"), environment);
    return NULL;
  }
  GHashTable *values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  for (guint i = 0; i < manifest->variables->len; i++) {
    const RwVariable *variable = &g_array_index(manifest->variables, RwVariable, i);
    const char *value = variable->secret ? RW_SECRET_MASK : rw_variable_get_value(variable, chosen);
    if (value)
      g_hash_table_insert(values, g_strdup(variable->name), g_strdup(value));
  }
  return values;
}
