#pragma once

#include "engine/model/route.h"

/* A route's components on a grid of columns and rows. Each array is indexed by a component's number. */
typedef struct {
  const RwRoute *route;
  GPtrArray *starts; /* RwComponent: inputs, then whatever they do not reach */
  int *column;
  int *row;
  int n_columns;
} RwCells;

void rw_cells_assign_columns(RwCells *cells);
void rw_cells_assign_rows(RwCells *cells);

/* FALSE only for a connector that closes a loop. */
static inline gboolean rw_cells_is_forward(const RwCells *cells, const RwConnector *connector) {
  return cells->column[connector->from->number] < cells->column[connector->to->number];
}
