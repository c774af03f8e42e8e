#pragma once

/* Small projects, and transactions on them. What these functions return lasts until the test ends. */

#include "engine/model/edit-files.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

#define MAIN "main.route.xml"
#define DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
#define ORIGIN ((RwPosition){0, 0})

#define ROUTE(body) "<route>" body "</route>"
#define INPUT(id) "<input id='" id "' type='mllp-server' port='1'/>"
#define FILTER(id) "<filter id='" id "' type='no-op'/>"
#define SCRIPTED(id, script) "<filter id='" id "' type='javascript' script='" script "'/>"
#define OUTPUT(id) "<output id='" id "' type='mllp-client' port='2'/>"
#define JOIN(from, to) "<connector from='" from "' to='" to "'/>"
#define JOIN_IF(from, to, when) "<connector from='" from "' to='" to "' when='" when "'/>"
#define JOIN_PORT(from, port, to) "<connector from='" from "' port='" port "' to='" to "'/>"
#define POINT "<point>" INPUT("in") "</point>"
#define CHAIN INPUT("in") FILTER("f") OUTPUT("out") JOIN("in", "f") JOIN("f", "out")

/* Takes each file's path, then its text. */
#define OPEN(...) open_project(__VA_ARGS__, NULL)

static inline RwProject *keep_project(RwProject *project) {
  g_test_queue_destroy((GDestroyNotify)rw_project_unref, project);
  return project;
}

static inline const char *on_disk(const char *path) {
  return rw_test_path(rw_test_format("project/%s", path));
}

static inline void write_file(const char *path, const char *text) {
  g_unlink(on_disk(path));
  rw_test_write(rw_test_format("project/%s", path), text);
}

static inline RwProject *reopen(void) {
  return keep_project(rw_test_load(rw_test_path("project")));
}

static inline RwProject *open_project(const char *path, ...) {
  write_file(RW_MANIFEST_PATH, "<project version='1'/>");
  va_list files;
  va_start(files, path);
  for (; path; path = va_arg(files, const char *))
    write_file(path, va_arg(files, const char *));
  va_end(files);
  return reopen();
}

static inline RwTransaction *begin(RwProject *project) {
  RwTransaction *transaction = rw_transaction_new(project);
  g_test_queue_destroy((GDestroyNotify)rw_transaction_free, transaction);
  return transaction;
}

static inline RwProject *commit(RwTransaction *transaction) {
  g_autoptr(GError) error = NULL;
  RwProject *project = rw_transaction_commit(transaction, &error);
  g_assert_no_error(error);
  return keep_project(project);
}

#define assert_refused(transaction, part)                        \
  G_STMT_START {                                                 \
    GError *refusal = NULL;                                      \
    g_assert_null(rw_transaction_commit(transaction, &refusal)); \
    rw_assert_invalid(&refusal, part);                           \
  }                                                              \
  G_STMT_END

static inline void save(const RwProject *project, const RwProject *saved) {
  g_autoptr(GError) error = NULL;
  rw_project_save(project, saved, RW_SAVE_IF_UNCHANGED, &error);
  g_assert_no_error(error);
}

static inline const RwRoute *main_route(const RwProject *project) {
  const RwRoute *route = rw_project_find_route(project, MAIN);
  g_assert_nonnull(route);
  return route;
}

/* NULL if the project has no such file. */
static inline const char *text_of(const RwProject *project, const char *path) {
  const RwFile *file = rw_project_find_file(project, path);
  return file ? rw_test_bytes_to_text(file->bytes) : NULL;
}

static inline const char *append_word(const char *words, const char *word) {
  return rw_test_format("%s%s%s", words, *words ? " " : "", word);
}

/* All but project.xml. */
static inline const char *list_paths(const RwProject *project) {
  const GPtrArray *files = rw_project_get_files(project);
  const char *paths = "";
  for (guint i = 0; i < files->len; i++)
    if (((const RwFile *)files->pdata[i])->kind != RW_FILE_MANIFEST)
      paths = append_word(paths, ((const RwFile *)files->pdata[i])->path);
  return paths;
}

static inline const char *list_connectors(const RwRoute *route) {
  const char *keys = "";
  for (guint i = 0; i < route->connectors->len; i++)
    keys = append_word(keys, ((const RwConnector *)route->connectors->pdata[i])->key);
  return keys;
}

/* Those found by reading the files, as `check` prints them. */
static inline const char *list_problems(const RwProject *project) {
  const GPtrArray *files = rw_project_get_files(project);
  const char *lines = "";
  for (guint i = 0; i < files->len; i++) {
    const GPtrArray *problems = ((const RwFile *)files->pdata[i])->problems;
    for (guint j = 0; j < problems->len; j++)
      lines = append_word(lines, rw_test_keep(rw_problem_to_string(problems->pdata[j], "")));
  }
  return lines;
}
