#pragma once

#include "engine/core/structure.h"

/* The fields of one side of a map, as the mapper shows them: the items of a list are folded into one. */

typedef struct RwMapField RwMapField;
struct RwMapField {
  char *pattern;
  char *name;
  char *title; /* nullable */
  char *value; /* the start of the first that is not empty; NULL if there is none */
  gboolean repeats;
  gboolean has_parts;
  gboolean is_expected; /* of HL7's thousands of fields, only those that a sample has */
  RwMapField *parent;   /* NULL for the root, which stands for the message */
  GPtrArray *children;  /* RwMapField */
};

typedef struct RwMapSide RwMapSide;

RwMapSide *rw_map_side_new(const RwFormat *format);
void rw_map_side_free(RwMapSide *side);

const RwFormat *rw_map_side_get_format(const RwMapSide *side);
const RwMapField *rw_map_side_get_root(const RwMapSide *side);

/* Adds the fields of @message and of its definition. Long lists are only sampled, so a large message is
 * quick. */
void rw_map_side_add_message(RwMapSide *side, const RwMessage *message, gboolean with_values);

/* Adds a field at the top unless there is one for @path. */
void rw_map_side_add_path(RwMapSide *side, const char *path);

/* Whatever numbers @path has for wildcards. NULL if there is none, or if @path is NULL. */
const RwMapField *rw_map_side_find(const RwMapSide *side, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwMapSide, rw_map_side_free)
