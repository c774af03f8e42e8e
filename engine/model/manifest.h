#pragma once

#include "engine/model/route.h"

#define RW_MANIFEST_PATH "project.xml"
#define RW_PROJECT_VERSION 1

typedef struct {
  const char *name;
  GArray *values; /* RwPair; each replaces a variable's own value */
} RwEnvironment;

typedef enum {
  RW_SECRET_NONE,
  RW_SECRET_KEYRING,
  RW_SECRET_PROCESS, /* a variable of the process environment */
  RW_SECRET_FILE,
  RW_N_SECRETS,
} RwSecret;

/* What a secret variable holds wherever nothing runs live. */
#define RW_SECRET_MASK "••••"

/* As written in files; NULL for none. */
const char *rw_secret_to_string(RwSecret secret);
/* NULL is none. An unknown kind gives FALSE and the keyring, so that it still counts as a secret. */
gboolean rw_secret_from_string(const char *text, RwSecret *secret);

/* The “value” of a secret, here and in an environment, is where to find it: a name or a path. */
typedef struct {
  const char *name;
  const char *value; /* NULL if each environment must give one */
  RwSecret secret;
  const char *silenced;
  guint line;
} RwVariable;

/* What project.xml says. Read-only, and borrowed from the project. */
typedef struct {
  const char *name;     /* nullable */
  guint version;        /* 0 if it has no valid one */
  GArray *variables;    /* RwVariable */
  GArray *environments; /* RwEnvironment */
  GStringChunk *strings;
} RwManifest;

/* Adds what is wrong to @problems. A broken file gives an empty manifest. */
RwManifest *rw_manifest_parse(GBytes *bytes, GPtrArray *problems);
void rw_manifest_free(RwManifest *manifest);

const RwVariable *rw_manifest_find_variable(const RwManifest *manifest, const char *name);
const RwEnvironment *rw_manifest_find_environment(const RwManifest *manifest, const char *name);
/* NULL where the environment leaves the variable its own value. */
const char *rw_environment_get_value(const RwEnvironment *environment, const char *variable);

/* The environment's value, else the variable's own. @environment may be NULL. */
const char *rw_variable_get_value(const RwVariable *variable, const RwEnvironment *environment);

/* A new table of name → value that owns both, for @environment or, with NULL, for none. Secrets are masked;
 * engine/model/secrets.h reads them. */
GHashTable *rw_manifest_resolve_variables(const RwManifest *manifest, const char *environment,
                                          GError **error);
