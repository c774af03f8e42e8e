#pragma once

#include "engine/model/project.h"

/* What can be written next in a script. */

typedef struct {
  char *text;
  char *help;
} RwWord;

/* A new array of RwWord: the paths that hold a value in the samples of the script's route, each with a value
 * as its help. It blocks. */
GArray *rw_list_sample_fields(const RwProject *project, const char *script);

/* A new array of the RwWord that may replace the unfinished word of @line, which ends at the cursor. @fields
 * is from rw_list_sample_fields(), or NULL. */
GArray *rw_complete_script(const RwProject *project, const char *script, const GArray *fields,
                           const char *line);

/* The end of @line: the name, or the content of the string, that is being typed. */
const char *rw_find_unfinished_word(const char *line);
