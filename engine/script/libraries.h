#pragma once

#include "engine/runtime/component.h"

/* RwLibraries is what the scripts of one project can require. It borrows the project. */

/* Checks the syntax of every library, and adds each mistake to @problems. */
RwLibraries *rw_libraries_new(const RwProject *project, GPtrArray *problems);
void rw_libraries_free(RwLibraries *libraries);

/* Adds to @problems each missing library that @script, or a library that it needs, names by a literal. One
 * that a library names is reported only for the first script of a locker. Not thread-safe. */
void rw_libraries_check_script(RwLibraries *libraries, const char *script, const char *component_id,
                               GPtrArray *problems);
