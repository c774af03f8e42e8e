#pragma once

#include "engine/model/project.h"

/* Writes the project as HTML pages into @folder, which is created if need be: index.html with the overview
 * and the registers, and a page for each route. It refuses a folder that holds anything but an earlier
 * manual, which it replaces. It blocks. */
gboolean rw_manual_write(RwProject *project, GHashTable *variables, const char *folder, GError **error);
