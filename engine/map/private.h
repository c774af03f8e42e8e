#pragma once

#include "engine/expr/condition.h"
#include "engine/expr/template.h"
#include "engine/map/map.h"

typedef enum {
  RW_MAP_ROOT,
  RW_MAP_LINK,
  RW_MAP_EACH,
  RW_MAP_DROP,
  RW_MAP_CALL,
} RwMapRuleKind;

/* The property in which a for-each counts its items, from 1. */
#define RW_MAP_INDEX "index"

typedef struct {
  RwMapRuleKind kind;
  const RwFile *file;
  const RwOutline *node;
  const char *from; /* these two are as written, and nullable */
  const char *to;
  RwPath *source;
  RwTemplate *value;
  RwCondition *condition;
  GPtrArray *transformers; /* RwTransformer, of a link */
  GPtrArray *rules;        /* RwMapRule; a call has the root of its submap */
} RwMapRule;

struct RwMap {
  RwScope scope;
  const RwFormat *target;
  gboolean starts_as_source;
  RwMapRule *root;
};

static inline gboolean rw_outline_says(const RwOutline *node, const char *attribute, const char *value) {
  return g_strcmp0(rw_outline_get(node, attribute), value) == 0;
}

/* Keeps the first reason for each rule. */
void rw_map_note_flaw(GHashTable *flaws, const RwOutline *node, const GError *error);
