#include "engine/model/problem.h"

#include <glib/gi18n.h>
#include <string.h>

RwProblem *rw_problem_new(RwSeverity severity, const char *rule, RwPlace place, const char *text) {
  RwProblem *problem = g_atomic_rc_box_new(RwProblem);
  *problem = (RwProblem){
      severity,
      rule,
      {g_strdup(place.file), MAX(place.line, 1), g_strdup(place.subject), g_strdup(place.setting)},
      g_strdelimit(g_utf8_make_valid(text, -1), "\r\n", ' ')};
  return problem;
}

static void problem_clear(RwProblem *problem) {
  g_free((char *)problem->place.file);
  g_free((char *)problem->place.subject);
  g_free((char *)problem->place.setting);
  g_free(problem->text);
}

RwProblem *rw_problem_ref(RwProblem *problem) {
  return g_atomic_rc_box_acquire(problem);
}

void rw_problem_unref(RwProblem *problem) {
  g_atomic_rc_box_release_full(problem, (GDestroyNotify)problem_clear);
}

const char *rw_severity_to_string(RwSeverity severity) {
  return severity == RW_SEVERITY_ERROR ? "error" : "advice";
}

char *rw_problem_to_string(const RwProblem *problem, const char *folder) {
  g_autofree char *file = g_build_filename(folder, problem->place.file, NULL);
  return g_strdup_printf("%s:%u: %s: %s [%s]", file, problem->place.line,
                         rw_severity_to_string(problem->severity), problem->text, problem->rule);
}

GPtrArray *rw_problems_new(void) {
  return g_ptr_array_new_with_free_func((GDestroyNotify)rw_problem_unref);
}

void rw_problems_add_error(GPtrArray *problems, const char *rule, RwPlace place, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_ptr_array_add(problems, rw_problem_new(RW_SEVERITY_ERROR, rule, place, text));
}

void rw_problems_add_unknown_element(GPtrArray *problems, RwPlace place, const char *name) {
  if (!*name)
    return;
  g_autofree char *text = g_strdup_printf(_("<%s> means nothing here. It is kept, and has no effect"), name);
  g_ptr_array_add(problems, rw_problem_new(RW_SEVERITY_ADVICE, "unknown-element", place, text));
}

void rw_problems_extend(GPtrArray *problems, const GPtrArray *more) {
  for (guint i = 0; i < more->len; i++)
    g_ptr_array_add(problems, rw_problem_ref(more->pdata[i]));
}

guint rw_problems_count(const GPtrArray *problems, RwSeverity severity) {
  guint count = 0;
  for (guint i = 0; i < problems->len; i++)
    count += ((const RwProblem *)problems->pdata[i])->severity == severity;
  return count;
}

static int compare_problems(const RwProblem *const *a, const RwProblem *const *b) {
  const int order = strcmp((*a)->place.file, (*b)->place.file);
  return order != 0 ? order : (int)(*a)->place.line - (int)(*b)->place.line;
}

void rw_problems_sort(GPtrArray *problems) {
  g_ptr_array_sort(problems, (GCompareFunc)compare_problems);
}
