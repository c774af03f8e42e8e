#include "engine/lookup/lookup.h"
#include "tests/support/support.h"

static RwTable *parse(const char *text, guint *line, GError **error) {
  g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
  RwTable *table = rw_table_new(bytes, line, error);
  if (table)
    g_test_queue_destroy((GDestroyNotify)rw_table_free, table);
  return table;
}

/* The second cell of the first row whose first is @key; NULL if there is none. */
static const char *find(const RwTable *table, const char *key) {
  const guint row = rw_table_index_find(rw_table_get_index(table, &(guint){0}, 1), &key);
  return row == RW_NO_ROW ? NULL : rw_test_keep(rw_table_get_cell(table, row, 1));
}

static void test_files_as_people_save_them(void) {
  static const char *const texts[] = {
      "code,name\n01,Ward é\n",
      (RW_UTF8_BOM "code;name\r\n01;Ward é\r\n;\r\n"),
      "Wards\n\ncode\tname\n\n 01 \t Ward é",
      "sep=|\n\"code\"|\"name\"\r\"01\"|\"Ward é\"\r",
      "code,name,\n01,Ward é,\n",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
    const RwTable *table = parse(texts[i], &(guint){0}, NULL);
    g_assert_cmpstr(rw_table_get_columns(table)[0], ==, "code");
    g_assert_cmpuint(rw_table_count_rows(table), ==, 1);
    g_assert_cmpstr(find(table, "01"), ==, "Ward é");
    g_assert_null(find(table, "1"));
  }
}

static void test_quotes_and_short_rows(void) {
  const RwTable *table = parse("k,v\n\" a\",\"x,\"\"y\"\"\nz\"\nb\n", &(guint){0}, NULL);
  g_assert_cmpstr(find(table, " a"), ==, "x,\"y\"\nz");
  g_assert_cmpstr(find(table, "b"), ==, "");
  g_assert_null(find(parse("k,v\n", &(guint){0}, NULL), ""));
}

static void test_mistakes_have_a_line(void) {
  static const struct {
    const char *text;
    guint line;
    const char *reason;
  } mistakes[] = {{"", 1, "no header"},
                  {"k,k\n", 1, "Two columns"},
                  {"k,v\na,1\nb,2,3\n", 3, "more cells"},
                  {"k,v\r\na,1\r\nb,\"2\r\n", 3, "not closed"}};
  for (gsize i = 0; i < G_N_ELEMENTS(mistakes); i++) {
    g_autoptr(GError) error = NULL;
    guint line = 0;
    g_assert_null(parse(mistakes[i].text, &line, &error));
    rw_assert_invalid(&error, mistakes[i].reason);
    g_assert_cmpuint(line, ==, mistakes[i].line);
  }
}

static void test_each_key_finds_its_rows_in_order(void) {
  g_autoptr(GString) text = g_string_new("a,b\n");
  for (guint i = 0; i < 2 * 4096; i++)
    g_string_append_printf(text, "%u,%u\n", i % 4096 / 64, i % 64);
  const RwTableIndex *index = rw_table_get_index(parse(text->str, &(guint){0}, NULL), (guint[]){0, 1}, 2);
  for (guint i = 0; i < 4096; i++) {
    const char *key[] = {rw_test_format("%u", i / 64), rw_test_format("%u", i % 64)};
    g_assert_cmpuint(rw_table_index_find(index, key), ==, i);
    g_assert_cmpuint(rw_table_index_next(index, i), ==, i + 4096);
    g_assert_cmpuint(rw_table_index_next(index, i + 4096), ==, RW_NO_ROW);
  }
}

static const char *look_up_from(const RwProject *project, const char *from) {
  g_autoptr(RwLookup) lookup = rw_lookup_new(project, from, (RwLookupOptions){.table = "t"}, NULL);
  return rw_test_keep(rw_lookup_run(lookup, (const char *const[]){"a", NULL}, &(RwVisit){0}, NULL));
}

static void test_a_locker_comes_first(void) {
  rw_test_write("project/tables/t.csv", "k,v\na,top\na,top\n");
  rw_test_write("project/lab/tables/t.csv", "k,v\na,lab\n");
  g_autoptr(RwProject) project = rw_test_load(rw_test_write_project("", ""));
  g_assert_cmpstr(look_up_from(project, "lab/deep/x.js"), ==, "lab");
  g_assert_cmpstr(look_up_from(project, "other/x.js"), ==, "top");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/lookup/table/files-as-people-save-them", test_files_as_people_save_them);
  g_test_add_func("/lookup/table/quotes-and-short-rows", test_quotes_and_short_rows);
  g_test_add_func("/lookup/table/mistakes-have-a-line", test_mistakes_have_a_line);
  g_test_add_func("/lookup/table/each-key-finds-its-rows-in-order", test_each_key_finds_its_rows_in_order);
  g_test_add_func("/lookup/table/a-locker-comes-first", test_a_locker_comes_first);
  return g_test_run();
}
