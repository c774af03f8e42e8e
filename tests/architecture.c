/* Keeps the layers apart, by reading the #include lines of the source tree. */

#include "tests/support/support.h"

#define WIDGETS "gtk|gdk|gsk|adwaita|libadwaita"
#define PANES "ui/panes/"

static const struct {
  const char *folder;
  const char *forbidden; /* a pattern for the start of what is included */
} rules[] = {
    {"engine/", "ui/|app/|cairo|pango|" WIDGETS},
    {"ui/", "app/"},
    {"ui/diagram/", WIDGETS},
    {"ui/document/", WIDGETS},
    {"ui/manual/", WIDGETS},
    {"app/cli/", WIDGETS},
};

/* A pane is a subfolder, or a .c file with its header. NULL for what is in no pane. */
static const char *pane_of(const char *path) {
  if (!g_str_has_prefix(path, PANES) || g_str_equal(path, PANES "panes.h"))
    return NULL;
  const char *name = path + strlen(PANES);
  return rw_test_keep(g_strndup(name, strcspn(name, "/.")));
}

static gboolean may_include(const char *path, const char *header) {
  for (gsize i = 0; i < G_N_ELEMENTS(rules); i++)
    if (g_str_has_prefix(path, rules[i].folder) &&
        g_regex_match_simple(rules[i].forbidden, header, G_REGEX_ANCHORED, 0))
      return FALSE;
  return !g_str_has_prefix(path, PANES) || !pane_of(header) || g_strcmp0(pane_of(path), pane_of(header)) == 0;
}

/* The compiler looks beside the file first, so such a header goes by its path from the root. */
static const char *locate(const char *root, const char *path, const char *header) {
  g_autofree char *file = g_build_filename(root, path, NULL);
  g_autofree char *folder = g_path_get_dirname(file);
  const char *beside = rw_test_keep(g_canonicalize_filename(header, folder));
  return g_file_test(beside, G_FILE_TEST_EXISTS) && g_str_has_prefix(beside, root) ? beside + strlen(root) + 1
                                                                                   : header;
}

typedef struct {
  const char *root;
  GRegex *include;
  GString *violations;
  guint n_includes;
} Survey;

static void check_file(Survey *survey, const char *path) {
  const char *text = rw_test_read(rw_test_format("%s/%s", survey->root, path));
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(survey->include, text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    const char *header = locate(survey->root, path, rw_test_keep(g_match_info_fetch(match, 1)));
    survey->n_includes++;
    if (!may_include(path, header))
      g_string_append_printf(survey->violations, "%s includes %s\n", path, header);
  }
}

static void check_path(Survey *survey, const char *path) {
  g_autoptr(GDir) dir = g_dir_open(rw_test_format("%s/%s", survey->root, path), 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name(dir));)
    check_path(survey, rw_test_format("%s/%s", path, name));
  if (!dir && (g_str_has_suffix(path, ".c") || g_str_has_suffix(path, ".h")))
    check_file(survey, path);
}

static const char *list_violations(const char *root) {
  g_autoptr(GRegex) include = g_regex_new("^\\s*#\\s*include\\s*[<\"]([^>\"]+)", G_REGEX_MULTILINE, 0, NULL);
  Survey survey = {rw_test_keep(g_canonicalize_filename(root, NULL)), include, g_string_new(NULL), 0};
  check_path(&survey, "engine");
  check_path(&survey, "ui");
  check_path(&survey, "app");
  g_assert_cmpuint(survey.n_includes, >, 0);
  return rw_test_keep(g_string_free(survey.violations, FALSE));
}

static void test_source_tree(void) {
  g_assert_cmpstr(list_violations(RW_SOURCE_DIR), ==, "");
}

static const char *check_made_up(const char *path, const char *header) {
  static guint number;
  const char *root = rw_test_format("tree-%u", number++);
  rw_test_write(rw_test_format("%s/ui/panes/tree/private.h", root), "");
  rw_test_write(rw_test_format("%s/%s", root, path), rw_test_format("/* */\n# include %s\n", header));
  return list_violations(rw_test_path(root));
}

static void test_finds_violations(void) {
  static const char *const cases[][2] = {
      {"engine/core/a.c", "\"ui/diagram/scene.h\""},
      {"engine/core/a.h", "\"app/cli/command.h\""},
      {"engine/a.c", "<gtk/gtk.h>"},
      {"engine/a.c", "<cairo-pdf.h>"},
      {"engine/a.c", "<pango/pangocairo.h>"},
      {"engine/a.c", "\"../ui/panes/tree/private.h\""},
      {"ui/window/a.c", "\"app/desktop/headless.h\""},
      {"ui/diagram/a.c", "<gtk/gtk.h>"},
      {"ui/document/a.h", "<adwaita.h>"},
      {"ui/manual/a.c", "<gtksourceview/gtksource.h>"},
      {"app/cli/a.c", "<adwaita.h>"},
      {"ui/panes/a.c", "\"ui/panes/b.h\""},
      {"ui/panes/a.c", "\"tree/private.h\""},
      {"ui/panes/text/a.c", "\"ui/panes/tree/private.h\""},
      {"ui/panes/panes.h", "\"ui/panes/tree/private.h\""},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    rw_assert_contains(check_made_up(cases[i][0], cases[i][1]), rw_test_format("%s includes", cases[i][0]));
}

static void test_allows_the_rest(void) {
  static const char *const cases[][2] = {
      {"engine/a.c", "<gio/gio.h>"},
      {"ui/diagram/a.c", "<cairo.h>"},
      {"app/cli/a.c", "\"ui/diagram/picture.h\""},
      {"app/desktop/a.c", "<adwaita.h>"},
      {"ui/panes/a.c", "\"ui/panes/a.h\""},
      {"ui/panes/tree/a.c", "\"ui/panes/panes.h\""},
      {"ui/panes/tree/a.c", "\"ui/panes/tree/private.h\""},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpstr(check_made_up(cases[i][0], cases[i][1]), ==, "");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/architecture/source-tree", test_source_tree);
  g_test_add_func("/architecture/finds-violations", test_finds_violations);
  g_test_add_func("/architecture/allows-the-rest", test_allows_the_rest);
  return g_test_run();
}
