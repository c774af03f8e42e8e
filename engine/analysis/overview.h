#pragma once

#include "engine/model/project.h"

/* No file has this path. */
#define RW_OVERVIEW_PATH ":overview"

/* The whole project as one route, so that it is laid out and drawn as any other. Its components are the
 * routes, the shared points, and the routes' own inputs and outputs but for sinks. A route or a shared point
 * has its path for an id. The map borrows from @project. */
RwRoute *rw_overview_new(const RwProject *project);

/* What the component @id, which may be NULL, stands for. Borrowed from @project; all NULL for nothing. */
RwPlace rw_overview_find_place(const RwProject *project, const char *id);
