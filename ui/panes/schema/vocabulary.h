#pragma once

#include "engine/model/outline.h"

/* The elements and attributes of a flat-file schema, as the editor offers them. Titles are marked with N_().
 */

typedef struct {
  const char *key;
  const char *title;
  const char *hint;           /* what holds while it is absent; nullable */
  const char *const *choices; /* NULL for free text. The first, "", leaves the attribute out */
} RwSchemaAttribute;

typedef struct {
  const char *name;
  const char *title;
  const char *icon;
  const char *const *parents;          /* the elements that it can be in */
  const RwSchemaAttribute *attributes; /* ended by an empty row. The first names the element */
} RwSchemaElement;

enum {
  RW_SCHEMA_FORMAT,
  RW_SCHEMA_RECORD,
  RW_SCHEMA_FIELD,
  RW_SCHEMA_DICTIONARY,
  RW_SCHEMA_USE,
  RW_SCHEMA_INCLUDE,
};

/* In that order, and ended by an empty row. */
extern const RwSchemaElement rw_schema_elements[];

/* NULL for an element that the editor does not know. */
const RwSchemaElement *rw_schema_find_element(const RwOutline *node);
