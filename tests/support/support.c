#include "tests/support/support.h"

#include "engine/formats/hl7/hl7.h"

#include <locale.h>

#define POLL_MILLISECONDS 2

static gboolean on_poll(gpointer elapsed) {
  *(gboolean *)elapsed = TRUE;
  return G_SOURCE_REMOVE;
}

void rw_test_wait_a_moment(gint64 deadline, const char *what) {
  if (g_get_monotonic_time() > deadline)
    g_error("Never came true: %s", what);
  gboolean elapsed = FALSE;
  g_timeout_add(POLL_MILLISECONDS, on_poll, &elapsed);
  while (!elapsed)
    g_main_context_iteration(NULL, TRUE);
}

void rw_test_assert_contains(const char *text, const char *part, const char *where) {
  if (!text || !strstr(text, part))
    g_error("%s: expected “%s” in “%s”", where, part, text ? text : "(NULL)");
}

void rw_test_init(int *argc, char ***argv) {
  setlocale(LC_ALL, "C.UTF-8");
  g_test_init(argc, argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
}

const char *rw_test_keep(char *text) {
  g_test_queue_free(text);
  return text;
}

const char *rw_test_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return rw_test_keep(text);
}

const char *rw_test_path(const char *relative) {
  g_assert_cmpint(g_mkdir_with_parents(g_get_home_dir(), 0700), ==, 0);
  return rw_test_keep(g_build_filename(g_get_home_dir(), relative, NULL));
}

const char *rw_test_source_path(const char *relative) {
  return rw_test_keep(g_build_filename(RW_SOURCE_DIR, relative, NULL));
}

const char *rw_test_write(const char *relative, const char *text) {
  const char *path = rw_test_path(relative);
  g_assert_cmpint(g_mkdir_with_parents(rw_test_keep(g_path_get_dirname(path)), 0700), ==, 0);
  g_assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
  return path;
}

const char *rw_test_read(const char *path) {
  char *text = NULL;
  g_autoptr(GError) error = NULL;
  g_file_get_contents(path, &text, NULL, &error);
  g_assert_no_error(error);
  return rw_test_keep(text);
}

const char *rw_test_corpus_path(const char *relative) {
  const char *path = rw_test_keep(g_build_filename(RW_SOURCE_DIR, "..", "shared", "corpus", relative, NULL));
  if (g_file_test(path, G_FILE_TEST_EXISTS))
    return path;
  g_test_skip("The corpus of public sample messages is not beside the checkout");
  return NULL;
}

static int compare_names(const char *const *a, const char *const *b) {
  return strcmp(*a, *b);
}

const char *const *rw_test_list_files(const char *folder) {
  GPtrArray *names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  g_test_queue_destroy((GDestroyNotify)g_ptr_array_unref, names);
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name(dir));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
      g_ptr_array_add(names, g_strdup(name));
  }
  g_ptr_array_sort(names, (GCompareFunc)compare_names);
  return (const char *const *)names->pdata;
}

const char *rw_test_write_project(const char *route_attributes, const char *body) {
  rw_test_write("project/project.xml",
                "<project version='1'><variable name='Site' value='North'/></project>");
  rw_test_write("project/main.route.xml", rw_test_format("<route %s>\n%s</route>", route_attributes, body));
  return rw_test_path("project");
}

RwProject *rw_test_load(const char *folder) {
  g_autoptr(GError) error = NULL;
  RwProject *project = rw_project_load(folder, &error);
  g_assert_no_error(error);
  return project;
}

RwMessage *rw_test_message(const char *text) {
  g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
  return rw_message_new(&rw_hl7_format, bytes, (RwEncoding){0});
}

const char *rw_test_get(const RwMessage *message, const char *path) {
  g_autoptr(GError) error = NULL;
  g_autoptr(RwPath) parsed = rw_path_parse(rw_message_get_format(message), path, &error);
  g_assert_no_error(error);
  g_autoptr(GPtrArray) values = rw_message_get_values(message, parsed, &error);
  g_assert_no_error(error);
  if (!parsed->many)
    return rw_test_keep(g_strdup(values->pdata[0]));
  GString *joined = g_string_new(NULL);
  for (guint i = 0; i < values->len; i++)
    g_string_append_printf(joined, "%s%s", i > 0 ? ";" : "",
                           values->pdata[i] ? (char *)values->pdata[i] : "(absent)");
  return rw_test_keep(g_string_free(joined, FALSE));
}

const char *rw_test_bytes_to_text(GBytes *bytes) {
  const RwSpan span = rw_span_of_bytes(bytes);
  return rw_test_keep(g_strndup(span.data, span.size));
}

const char *rw_test_text(const RwMessage *message) {
  return rw_test_bytes_to_text(rw_message_get_bytes(message));
}

static RwMessage *keep_message(RwMessage *message) {
  if (message)
    g_test_queue_destroy((GDestroyNotify)rw_message_unref, message);
  return message;
}

RwMessage *rw_test_kept_message(const char *text, RwEncoding encoding) {
  g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
  return keep_message(rw_message_new(&rw_hl7_format, bytes, encoding));
}

RwMessage *rw_test_edit(const RwMessage *message, RwEditKind kind, const char *path, const char *value,
                        GError **error) {
  g_autoptr(GError) failure = NULL;
  g_autoptr(RwPath) parsed = rw_path_parse(rw_message_get_format(message), path, &failure);
  g_assert_no_error(failure);
  RwMessage *edited = rw_message_with_edit(message, &(RwEdit){kind, parsed, value}, error ? error : &failure);
  g_assert_no_error(failure);
  return keep_message(edited);
}

const RwScope *rw_test_scope(void) {
  RwScope *scope = g_new(RwScope, 1);
  *scope = (RwScope){&rw_hl7_format, g_hash_table_new(g_str_hash, g_str_equal)};
  g_hash_table_insert(scope->variables, (char *)"Site", (char *)"North");
  g_hash_table_insert(scope->variables, (char *)"Limit", (char *)"10");
  g_test_queue_free(scope);
  g_test_queue_destroy((GDestroyNotify)g_hash_table_unref, scope->variables);
  return scope;
}

GRand *rw_test_random(void) {
  const char *seed = g_getenv("RW_TEST_SEED");
  GRand *random = g_rand_new_with_seed(seed ? (guint32)g_ascii_strtoull(seed, NULL, 10) : 20240101);
  g_test_queue_destroy((GDestroyNotify)g_rand_free, random);
  return random;
}

char *rw_test_random_text(GRand *random, const char *const *pieces, int most) {
  GString *text = g_string_new(NULL);
  for (int count = g_rand_int_range(random, 0, most + 1); count > 0; count--)
    g_string_append(text, pieces[g_rand_int_range(random, 0, (int)g_strv_length((char **)pieces))]);
  return g_string_free(text, FALSE);
}
