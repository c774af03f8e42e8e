#pragma once

#include "engine/model/project.h"

typedef struct {
  RwPlace place; /* borrowed from the project */
  char *text;    /* the words around the find, on one line */
} RwFind;

/* A new array of up to @limit RwFind: where @query stands, in either case, in a name, a setting, a condition,
 * a note, a variable or a script. */
GArray *rw_project_search(const RwProject *project, const char *query, guint limit);
