#pragma once

#include "engine/core/message.h"
#include "engine/model/project.h"

/* Finding and reading sample files. All of this blocks. */

/* A new array of the paths, from the project's folder, of the files in samples/ and in the folders there. */
GPtrArray *rw_samples_list(const RwProject *project);

/* That of the route whose folder of samples holds @path; else NULL. */
const RwFormat *rw_samples_find_format(const RwProject *project, const char *path);

typedef struct {
  GPtrArray *messages; /* RwMessage */
  GPtrArray *warnings; /* one for each, or NULL */
  gboolean has_more;
  char *failure; /* why the reading ended early; or NULL */
} RwSampleSet;

/* Reads @text or, if that is NULL, the file at @path. With a NULL @format the content decides. Where no
 * message can be read, the set has the bytes as one without fields. */
RwSampleSet rw_sample_set_read(const char *path, GBytes *text, const RwFormat *format);
void rw_sample_set_clear(RwSampleSet *set);
