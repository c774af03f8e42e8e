#pragma once

#include "engine/model/project.h"

/* A new array of every RwProblem of @project with these variables, by file and line, less silenced advice.
 * It opens no socket and writes nothing. */
GPtrArray *rw_check_project(RwProject *project, GHashTable *variables);
