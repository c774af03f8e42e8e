#pragma once

#include "engine/map/fields.h"
#include "engine/model/transaction.h"

/* The edits that the mapper's gestures make, on the maps of the transaction's base. Paths are patterns, as
 * fields have. */

typedef struct {
  const RwFile *file;
  const RwMapSide *source;
  const RwMapSide *target;
} RwMapView;

/* Adds a link, a for-each, a drop or a call, within the for-each rules that cover its paths. A wildcard that
 * none covers means the first item; but a for-each gets outer ones as it needs. @pattern, the source, may be
 * NULL. Returns the new address, newly allocated. */
char *rw_edit_map_add(RwTransaction *transaction, RwMapView view, const char *element, const char *pattern,
                      const char *to);

/* Links each target field that has no rule to the one source field of the same name, in any spelling. Returns
 * how many. */
guint rw_edit_map_by_name(RwTransaction *transaction, RwMapView view);

/* A new array of the map's rules (RwOutline), each before those within it. */
GPtrArray *rw_map_list_rules(const RwOutline *root);

/* A new set of the target's fields that a rule writes, with all within those that are written whole. */
GHashTable *rw_map_list_written(RwMapView view);
/* Whether it is an expected value that is not in that set, and that a copy of the source does not fill
 * either. */
gboolean rw_map_field_is_left(const RwMapField *field, GHashTable *written);
