#pragma once

#include <glib.h>

typedef enum {
  RW_SEVERITY_ERROR,
  RW_SEVERITY_ADVICE,
} RwSeverity;

typedef struct {
  const char *file; /* relative to the project */
  guint line;
  const char *subject; /* the id of a component or the key of a connector; NULL for the whole file */
  const char *setting; /* the key of the setting or attribute to change, if there is one */
} RwPlace;

/* Something wrong, or unwise, in a project. Immutable and reference-counted; it owns its strings. */
typedef struct {
  RwSeverity severity;
  const char *rule; /* static */
  RwPlace place;
  char *text;
} RwProblem;

RwProblem *rw_problem_new(RwSeverity severity, const char *rule, RwPlace place, const char *text);
RwProblem *rw_problem_ref(RwProblem *problem);
void rw_problem_unref(RwProblem *problem);

/* `file:line: severity: text [rule]`, with @folder before the file. Newly allocated. */
char *rw_problem_to_string(const RwProblem *problem, const char *folder);
const char *rw_severity_to_string(RwSeverity severity);

/* A new array that owns one reference to each problem in it. */
GPtrArray *rw_problems_new(void);
void rw_problems_add_error(GPtrArray *problems, const char *rule, RwPlace place, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* Advice, unless @name is empty, as it is for an element of another namespace. */
void rw_problems_add_unknown_element(GPtrArray *problems, RwPlace place, const char *name);
void rw_problems_extend(GPtrArray *problems, const GPtrArray *more);
guint rw_problems_count(const GPtrArray *problems, RwSeverity severity);
/* By file and line. */
void rw_problems_sort(GPtrArray *problems);
