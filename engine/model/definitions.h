#pragma once

#include "engine/core/format.h"
#include "engine/core/neighbours.h"

/* The files in which a project defines a format. <include format="name"/> stands for all that is in the file
 * name.format.xml of the same folder, which is how definitions share records and segments. */

#define RW_FORMAT_SUFFIX ".format.xml"

/* On failure @line is the place of the mistake. A file with no base is only there to be included: that gives
 * NULL and no error. */
const RwFormat *rw_definition_parse(GBytes *bytes, const RwNeighbours *neighbours, guint *line,
                                    GError **error);

/* From a file on disk, which need not be in a project. */
const RwFormat *rw_definition_load(const char *path, GError **error);
