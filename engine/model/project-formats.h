#pragma once

#include "engine/model/project.h"

/* Which format messages are in, at each place in a project. None of these gives NULL unless it says so. */

/* A built-in format, or one that is defined in a formats folder of @from's locker or of the project. NULL if
 * there is none, or if its file has a mistake. */
const RwFormat *rw_project_find_format(const RwProject *project, const char *from, const char *name,
                                       GError **error);

/* A new array of the names that rw_project_find_format() takes. */
GPtrArray *rw_project_list_formats(const RwProject *project, const char *from);

/* What a file of the kind RW_FILE_FORMAT defines. NULL with no error if it has no base. */
const RwFormat *rw_project_read_format(const RwProject *project, const RwFile *file, guint *line,
                                       GError **error);

/* That of the route's inputs. */
const RwFormat *rw_project_get_route_format(const RwProject *project, const RwRoute *route);

/* Where several paths meet, the first connector decides. A message in another format is still read as what it
 * is. */
const RwFormat *rw_project_get_format_before(const RwProject *project, const RwRoute *route,
                                             const RwComponent *component);
const RwFormat *rw_project_get_format_after(const RwProject *project, const RwRoute *route,
                                            const RwComponent *component, RwPort port);
