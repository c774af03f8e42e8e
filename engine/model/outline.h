#pragma once

#include "engine/model/route.h"

/* A map or a format's definition, as the tree of its elements. Read-only; engine/model/edit-outline.h changes
 * one. */
typedef struct RwOutline RwOutline;
struct RwOutline {
  const char *name;
  const char *address; /* its place at each level, such as “2.0”; "" for the root */
  guint line;
  GArray *attributes;  /* RwPair */
  GPtrArray *children; /* RwOutline */
  const RwOutline *parent;
  GStringChunk *strings; /* the root's */
};

/* NULL, with a problem added, if the file is broken. */
RwOutline *rw_outline_parse(const char *path, GBytes *bytes, const char *root_name, GPtrArray *problems);
void rw_outline_free(RwOutline *root);

/* NULL if absent. */
const char *rw_outline_get(const RwOutline *node, const char *attribute);

/* NULL if there is none, or if either argument is NULL. */
const RwOutline *rw_outline_find(const RwOutline *root, const char *address);

static inline const RwOutline *rw_outline_child(const RwOutline *node, guint i) {
  return node->children->pdata[i];
}

static inline gboolean rw_outline_is(const RwOutline *node, const char *name) {
  return node && g_str_equal(node->name, name);
}
