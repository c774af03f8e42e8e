#pragma once

#include "engine/filters/pattern.h"
#include "engine/lookup/lookup.h"
#include "engine/script/script.h"

/* What a link does to a value on its way. A type is described once, for compiling, the mapper and the manual.
 */

typedef struct RwTransformerType RwTransformerType;

/* One element within a link, made ready. */
typedef struct {
  const RwTransformerType *type;
  const RwOutline *node;
  /* For `prepare` to fill in as it needs. */
  RwPattern *pattern;
  RwLookup *lookup;
  RwScript *script;
  GPtrArray *templates; /* RwTemplate */
} RwTransformer;

typedef struct {
  const RwProject *project;
  const char *path; /* of the map */
  const RwScope *scope;
} RwTransformerSite;

struct RwTransformerType {
  const char *name;
  const char *title;         /* marked with N_() */
  const RwSetting *settings; /* ended by an empty row; NULL if there are none */
  gboolean takes_nothing;    /* the others are passed over by a value that is absent or empty */
  gboolean (*prepare)(RwTransformer *transformer, RwTransformerSite site, GError **error); /* nullable */
  /* Newly allocated; NULL for an error, or for no value. */
  char *(*apply)(const RwTransformer *transformer, const char *value, RwVisit *visit, GError **error);
};

/* NULL-terminated. */
const RwTransformerType *const *rw_transformer_type_list(void);
const RwTransformerType *rw_transformer_type_find(const char *name);

/* Checks @node against its type's settings. It borrows @node and all in @site. */
RwTransformer *rw_transformer_new(const RwOutline *node, RwTransformerSite site, GError **error);
void rw_transformer_free(RwTransformer *transformer);

/* As written, else the default, else NULL. */
const char *rw_transformer_get(const RwTransformer *transformer, const char *key);

/* An integer, or the number of a choice; @otherwise where unset. */
gint64 rw_transformer_get_number(const RwTransformer *transformer, const char *key, gint64 otherwise);

/* Whether every attribute of @node is one of @settings, and suits it. */
gboolean rw_outline_check_settings(const RwOutline *node, const RwSetting *settings, GError **error);

extern const RwTransformerType rw_trim_transformer, rw_upper_transformer, rw_lower_transformer,
    rw_substring_transformer, rw_split_transformer, rw_replace_transformer, rw_surround_transformer,
    rw_pad_transformer, rw_default_transformer, rw_date_transformer, rw_number_transformer,
    rw_lookup_transformer, rw_function_transformer;

/* @text as JSON writes that number, with the digits after its point as they are. Newly allocated. */
char *rw_number_normalise(const char *text, GError **error);
