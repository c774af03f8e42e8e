/* Loading, writing and saving. */

#include "engine/analysis/behaviour.h"
#include "engine/core/limits.h"
#include "tests/model/harness.h"

#include <signal.h>
#include <sys/resource.h>

static GStatBuf status_of(const char *path) {
  GStatBuf status;
  g_assert_cmpint(g_lstat(on_disk(path), &status), ==, 0);
  return status;
}

static RwProject *with_text(RwProject *project, const char *path, const char *text) {
  RwTransaction *transaction = begin(project);
  rw_edit_set_text(transaction, path, text);
  return commit(transaction);
}

static RwProject *without(RwProject *project, const char *path) {
  RwTransaction *transaction = begin(project);
  rw_edit_remove_path(transaction, path);
  return commit(transaction);
}

static RwProject *with_name(RwProject *project, const char *name) {
  RwTransaction *transaction = begin(project);
  rw_edit_set(transaction, MAIN, NULL, "name", name);
  return commit(transaction);
}

static void assert_save_fails(const RwProject *project, const RwProject *saved, RwErrorCode code,
                              const char *part) {
  g_autoptr(GError) error = NULL;
  g_assert_false(rw_project_save(project, saved, RW_SAVE_IF_UNCHANGED, &error));
  g_assert_error(error, RW_ERROR, (int)code);
  rw_assert_contains(error->message, part);
}

static void test_finds_its_files(void) {
  RwProject *project =
      OPEN("b/c/d.route.xml", ROUTE(""), "A.ROUTE.XML", ROUTE(""), "lib/x.JS", "", "empty/.folder", "",
           "README.md", "", ".git/a.js", "", "samples/a.js", "", "a.route.xml~", "", "p.point.xml", POINT);
  g_assert_cmpstr(list_paths(project), ==, "A.ROUTE.XML b/c/d.route.xml empty/.folder lib/x.JS p.point.xml");
  g_assert_cmpstr(list_problems(project), ==, "");
  g_assert_nonnull(rw_project_find_route_by_id(project, "A"));
  g_assert_cmpuint(rw_project_get_points(project)->len, ==, 1);

  g_assert_cmpint(symlink("..", on_disk("b/loop")), ==, 0);
  g_assert_cmpstr(list_paths(keep_project(rw_test_load(on_disk("project.xml")))), ==, list_paths(project));
  g_autofree char *inside = NULL;
  g_assert_cmpstr(rw_test_keep(rw_project_find_folder(on_disk("b/c/d.route.xml"), &inside)), ==,
                  rw_project_get_folder(project));
  g_assert_cmpstr(inside, ==, "b/c/d.route.xml");
}

static void test_broken_file_says_where_and_why(void) {
  static const char *const cases[][3] = {
      {"<route>\n\n<filter>\n</route>", "bad.route.xml:4: error", "mismatch"},
      {"<route>\n<<<<<<< HEAD\n=======\n>>>>>>> other\n</route>", "bad.route.xml:2: error", "merge conflict"},
      {"<route>\r\r<filter>\r</route>", "bad.route.xml:4: error", "mismatch"},
      {"", "bad.route.xml:1: error", "empty"},
      {"\n<project/>", "bad.route.xml:2: error", "Expected <route>"},
      {"<route>\n<note>caf\xe9</note></route>", "bad.route.xml:2: error", "Save it as UTF-8"},
      {"<?xml version='1.0' encoding='US-ASCII'?>\n<route name='é'/>", "bad.route.xml:2: error",
       "as it declares"},
      {"<?xml version='1.0' encoding='windows-1252'?>\n<route name='\x81'/>", "bad.route.xml:2: error",
       "as it declares"},
      {"\n\n" DECLARATION "<route/>", "bad.route.xml:3: error", "Remove what stands before it"},
      {"<route>\n<filter id='a' type='nope'/></route>", "bad.route.xml:2: error", "no-op"},
      {"<route>\n" FILTER("a") "\n" FILTER("a") "</route>", "bad.route.xml:3: error", "used twice"},
      {"<route>\n" FILTER("a") JOIN("a", "b") "</route>", "bad.route.xml:2: error", "no component “b”"},
      {"<route>\n<filter id='a' type='no-op' nmae='x'/></route>", "bad.route.xml:2: error", "“nmae”"},
      {"<!DOCTYPE route [<!ENTITY a 'b'>]>\n<route name='&a;'/>", "bad.route.xml:1: error", "DOCTYPE"},
      {"\n<!DOCTYPE route SYSTEM 'a.dtd'><route/>", "bad.route.xml:2: error", "DOCTYPE"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    RwProject *project = OPEN(MAIN, ROUTE(CHAIN), "bad.route.xml", cases[i][0]);
    rw_assert_contains(list_problems(project), cases[i][1]);
    rw_assert_contains(list_problems(project), cases[i][2]);
    save(with_name(project, "Still editable"), project);
    g_assert_cmpstr(main_route(reopen())->name, ==, "Still editable");
    g_assert_cmpstr(rw_test_read(on_disk("bad.route.xml")), ==, cases[i][0]);
  }
}

static void test_broken_manifest_and_script(void) {
  RwProject *project = OPEN("project.xml", "<project>\n<a>", MAIN, ROUTE(CHAIN), "a.js", "1;\n'caf\xe9';");
  rw_assert_contains(list_problems(project), "project.xml:2: error");
  rw_assert_contains(list_problems(project), "a.js:2: error: The file is not UTF-8");
  g_assert_cmpuint(main_route(project)->components->len, ==, 3);
  RwTransaction *transaction = begin(project);
  rw_edit_set(transaction, "project.xml", NULL, "name", "x");
  assert_refused(transaction, "project.xml is missing or broken");
}

static void test_refuses_what_is_no_project(void) {
  GError *error = NULL;
  g_assert_null(rw_project_load(rw_test_path("nothing"), &error));
  rw_assert_invalid(&error, "is not a Routewright project");
  write_file("project.xml", "<project version='2'/>");
  g_assert_null(rw_project_load(rw_test_path("project"), &error));
  rw_assert_invalid(&error, "format version 2, and needs a newer Routewright");
  rw_assert_contains(list_problems(OPEN("project.xml", "<project/>")), "needs version=\"1\"");
}

static void test_reports_what_it_cannot_read(void) {
  g_autoptr(GString) deep = g_string_new(NULL);
  for (int i = 0; i < 33; i++)
    g_string_append(deep, "d/");
  write_file(g_string_append(deep, "a.js")->str, "");
  write_file("big.js", "");
  g_assert_cmpint(truncate(on_disk("big.js"), RW_MAX_PROJECT_FILE_SIZE + 1), ==, 0);
  g_assert_cmpint(mkfifo(on_disk("pipe.js"), 0600), ==, 0);
  RwProject *project = OPEN(MAIN, ROUTE(CHAIN));
  rw_assert_contains(list_problems(project), "big.js:1: error: A project file must be a plain file of at");
  rw_assert_contains(list_problems(project), "pipe.js:1: error");
  rw_assert_contains(list_problems(project), "more than 32 deep");
}

static void test_unreadable_file_goes_only_when_asked(void) {
  write_file("big.js", "");
  g_assert_cmpint(truncate(on_disk("big.js"), RW_MAX_PROJECT_FILE_SIZE + 1), ==, 0);
  RwProject *project = OPEN(MAIN, ROUTE(CHAIN));
  save(without(project, "big.js"), project);
  g_assert_cmpstr(list_paths(reopen()), ==, MAIN);

  /* As when the user undoes the reload that found it readable again. */
  save(project, OPEN("big.js", "small"));
  g_assert_cmpstr(text_of(reopen(), "big.js"), ==, "small");
}

static void test_files_as_people_save_them(void) {
  static const struct {
    const char *start;
    const char *line_end;
    const char *charset;
  } forms[] = {
      {DECLARATION, "\r\n", "UTF-8"},
      {DECLARATION, "\r", "UTF-8"},
      {RW_UTF8_BOM DECLARATION, "\n", "UTF-8"},
      {RW_UTF8_BOM "<?xml version='1.0' encoding='ISO-8859-1'?>\n", "\n", "UTF-8"},
      {RW_UTF8_BOM DECLARATION, "\r\n", "UTF-16LE"},
      {RW_UTF8_BOM "\n", "\r\n", "UTF-16LE"},
      {RW_UTF8_BOM "<?xml version='1.0' encoding='UTF-16'?>\n", "\n", "UTF-16BE"},
      {"<?xml version='1.0' encoding='ISO-8859-1'?>\n", "\n", "ISO-8859-1"},
      {"<?xml version='1.0' encoding='windows-1252'?>\n", "\r\n", "WINDOWS-1252"},
  };
  static const char body[] = "<route name='Zoë'>\n<note>\n\n a\nb</note>\n" CHAIN "\n</route>\n";
  RwProject *plain = OPEN(MAIN, rw_test_format(DECLARATION "%s", body));
  for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
    g_autoptr(GString) text = g_string_append(g_string_new(forms[i].start), body);
    g_string_replace(text, "\n", forms[i].line_end, 0);
    gsize size = 0;
    g_autofree char *bytes = g_convert(text->str, -1, forms[i].charset, "UTF-8", NULL, &size, NULL);
    g_assert_true(g_file_set_contents(on_disk(MAIN), bytes, (gssize)size, NULL));
    RwProject *project = reopen();
    g_assert_cmpstr(list_problems(project), ==, "");
    g_assert_cmpstr(main_route(project)->name, ==, "Zoë");
    g_assert_cmpstr(main_route(project)->note, ==, "\n\n a\nb");
    g_assert_cmpuint(rw_route_find_component(main_route(project), "in")->line, ==, 7);
    g_assert_true(rw_projects_behave_alike(project, plain));
    g_assert_cmpstr(text_of(with_name(project, "Åsa"), MAIN), ==, text_of(with_name(plain, "Åsa"), MAIN));
  }
}

static void test_writes_canonically(void) {
  RwTransaction *transaction = begin(
      OPEN(MAIN, "<route format='hl7' id='r'><layout><at id='out' x='1' y='2'/></layout>"
                 "<connector to='out' from='in'/><output port='2' timeout='1s' type='mllp-client' id='out'/>"
                 "<note>About</note>" INPUT("in") "</route>"));
  rw_edit_move(transaction, MAIN, "in", (RwPosition){-8, 16});
  rw_edit_set(transaction, MAIN, "out", "timeout", "");
  rw_edit_set(transaction, MAIN, "out", "host", "127.0.0.1");
  g_assert_cmpstr(text_of(commit(transaction), MAIN), ==,
                  DECLARATION "<route id=\"r\" format=\"hl7\">\n"
                              "  <note>About</note>\n"
                              "  <input id=\"in\" type=\"mllp-server\" port=\"1\"/>\n"
                              "  <output id=\"out\" type=\"mllp-client\" port=\"2\"/>\n"
                              "  <connector from=\"in\" to=\"out\"/>\n"
                              "  <layout>\n"
                              "    <at id=\"in\" x=\"-8\" y=\"16\"/>\n"
                              "    <at id=\"out\" x=\"1\" y=\"2\"/>\n"
                              "  </layout>\n"
                              "</route>\n");
}

static void test_keeps_comments_and_unknown_elements(void) {
  static const char original[] = DECLARATION "<!-- Licence -->\n"
                                             "<route xmlns:x=\"urn:x\" x:owner=\"Lab\">\n"
                                             "  <!-- About the input -->\n"
                                             "  <input id=\"in\" type=\"route\" x:since=\"2020\">\n"
                                             "    <!-- Within -->\n"
                                             "  </input>\n"
                                             "  <review><b>Seen</b> <i>twice</i></review>\n"
                                             "  <!-- The end -->\n"
                                             "</route>\n";
  RwProject *project = OPEN(MAIN, original);
  rw_assert_contains(list_problems(project), ":8: advice: <review> means nothing here");
  RwTransaction *transaction = begin(project);
  g_autofree char *id =
      rw_edit_add_component(transaction, MAIN, rw_descriptor_find(RW_KIND_FILTER, "no-op"), ORIGIN);
  transaction = begin(commit(transaction));
  rw_edit_remove(transaction, MAIN, id);
  g_assert_cmpstr(text_of(commit(transaction), MAIN), ==, original);
}

static void test_other_namespaces_mean_nothing(void) {
  RwProject *project =
      OPEN(MAIN, "<route xmlns:x='urn:x'><x:input/><x:note>Theirs</x:note>" CHAIN "<x:connector/></route>");
  g_assert_cmpstr(list_problems(project), ==, "");
  g_assert_null(main_route(project)->note);
  RwTransaction *transaction = begin(project);
  rw_edit_set(transaction, MAIN, NULL, "note", "Ours");
  rw_assert_contains(text_of(commit(transaction), MAIN), "<x:note>Theirs</x:note>");
}

static void test_unchanged_file_is_not_rewritten(void) {
  static const char by_hand[] = "<route   name='Same'>\r\n\t" CHAIN "</route>";
  RwProject *project = OPEN(MAIN, by_hand, "a.js", "old");
  const GStatBuf route = status_of(MAIN);
  const GStatBuf script = status_of("a.js");
  save(with_text(with_name(project, "Same"), "a.js", "new"), project);
  g_assert_cmpstr(rw_test_read(on_disk(MAIN)), ==, by_hand);
  g_assert_cmpuint(status_of(MAIN).st_ino, ==, route.st_ino);
  g_assert_cmpstr(rw_test_read(on_disk("a.js")), ==, "new");
  g_assert_cmpuint(status_of("a.js").st_ino, !=, script.st_ino);
}

static void test_full_disk_leaves_all_whole(void) {
  RwProject *project = OPEN("a.js", "old a", "z.js", "old z");
  RwProject *edited = with_text(with_text(project, "a.js", "new a"), "new/deep/b.js", "b");
  edited = with_text(edited, "z.js", rw_test_keep(g_strnfill(5000, 'z')));

  struct rlimit before;
  g_assert_cmpint(getrlimit(RLIMIT_FSIZE, &before), ==, 0);
  signal(SIGXFSZ, SIG_IGN);
  g_assert_cmpint(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, before.rlim_max}), ==, 0);
  GError *error = NULL;
  rw_project_save(edited, project, RW_SAVE_IF_UNCHANGED, &error);
  g_assert_cmpint(setrlimit(RLIMIT_FSIZE, &before), ==, 0);
  g_assert_error(error, RW_ERROR, RW_ERROR_TECHNICAL);
  rw_assert_contains(error->message, "Cannot save z.js: File too large");
  g_error_free(error);

  g_assert_cmpstrv(rw_test_list_files(on_disk("")), ((const char *[]){"a.js", "project.xml", "z.js", NULL}));
  g_assert_cmpstr(text_of(reopen(), "a.js"), ==, "old a");
  g_assert_cmpstr(text_of(reopen(), "z.js"), ==, "old z");
  g_assert_false(g_file_test(on_disk("new"), G_FILE_TEST_EXISTS));
  save(edited, project);
  g_assert_cmpstr(list_paths(reopen()), ==, "a.js new/deep/b.js z.js");
}

static void test_obstacle_leaves_all_whole(void) {
  RwProject *project = OPEN("a.js", "old", "z.js/in the way.txt", "", "plain", "");
  RwProject *edited = with_text(project, "a.js", "new");
  assert_save_fails(with_text(edited, "z.js", ""), project, RW_ERROR_TECHNICAL, "z.js: Is a directory");
  assert_save_fails(with_text(edited, "plain/b.js", ""), project, RW_ERROR_TECHNICAL, "Not a directory");
  g_assert_cmpstr(text_of(reopen(), "a.js"), ==, "old");
}

static void test_conflicts(void) {
  RwProject *project = OPEN("a.js", "a", "b.js", "b", "gone.js", "");
  write_file("b.js", "theirs");
  write_file("c.js", "theirs");
  g_assert_cmpint(g_unlink(on_disk("gone.js")), ==, 0);
  RwProject *edited = with_text(project, "a.js", "ours");
  assert_save_fails(with_text(edited, "b.js", "ours"), project, RW_ERROR_CONFLICT, "b.js was changed");
  assert_save_fails(without(edited, "b.js"), project, RW_ERROR_CONFLICT, "b.js was changed");
  assert_save_fails(with_text(edited, "c.js", "ours"), project, RW_ERROR_CONFLICT, "c.js was changed");
  assert_save_fails(with_text(edited, "gone.js", "ours"), project, RW_ERROR_CONFLICT, "gone.js was changed");
  g_assert_cmpstr(text_of(reopen(), "a.js"), ==, "a");

  save(without(with_text(edited, "c.js", "theirs"), "gone.js"), project);
  g_assert_cmpstr(text_of(reopen(), "a.js"), ==, "ours");
  g_assert_cmpstr(text_of(reopen(), "b.js"), ==, "theirs");
  g_assert_true(rw_project_save(with_text(project, "b.js", "ours"), project, RW_SAVE_OVERWRITE, NULL));
  g_assert_cmpstr(text_of(reopen(), "b.js"), ==, "ours");
}

static void test_keeps_modes_and_links(void) {
  const char *target = rw_test_write("elsewhere/real.js", "old");
  write_file("a.js", "old");
  g_assert_cmpint(g_chmod(on_disk("a.js"), 0640), ==, 0);
  g_assert_cmpint(symlink("../elsewhere/real.js", on_disk("link.js")), ==, 0);
  RwProject *project = OPEN(MAIN, ROUTE(""));
  RwProject *edited = with_text(with_text(project, "a.js", "new"), "link.js", "new");
  save(edited, project);
  g_assert_cmpuint(status_of("a.js").st_mode & 0777, ==, 0640);
  g_assert_true(S_ISLNK(status_of("link.js").st_mode));
  save(without(edited, "link.js"), edited);
  g_assert_cmpstr(list_paths(reopen()), ==, "a.js " MAIN);
  g_assert_cmpstr(rw_test_read(target), ==, "new");
}

static void test_writes_through_no_linked_folder(void) {
  rw_test_write("elsewhere/other.txt", "");
  RwProject *project = OPEN(MAIN, ROUTE(""));
  g_assert_cmpint(symlink("../elsewhere", on_disk("lib")), ==, 0);
  assert_save_fails(with_text(project, "lib/a.js", ""), project, RW_ERROR_TECHNICAL, "lib is a link");
  g_assert_cmpstrv(rw_test_list_files(rw_test_path("elsewhere")), ((const char *[]){"other.txt", NULL}));
}

static void test_removes_only_its_own(void) {
  RwProject *project = OPEN("a/b/c.js", "", "d/e.js", "", "d/README.md", "Mine");
  save(without(without(project, "a"), "d"), project);
  g_assert_false(g_file_test(on_disk("a"), G_FILE_TEST_EXISTS));
  g_assert_cmpstrv(rw_test_list_files(on_disk("d")), ((const char *[]){"README.md", NULL}));
}

static void test_create(void) {
  GError *error = NULL;
  g_assert_null(rw_project_create(rw_test_path("project"), "a\x01", &error));
  rw_assert_invalid(&error, "control character");
  write_file(".git/HEAD", "");
  keep_project(rw_project_create(rw_test_path("project"), "R&D <lab>", NULL));
  g_assert_cmpstr(rw_project_get_name(reopen()), ==, "R&D <lab>");
  g_assert_null(rw_project_create(rw_test_path("project"), NULL, &error));
  g_assert_error(error, RW_ERROR, RW_ERROR_CONFLICT);
  g_error_free(error);
}

static const char *list_samples(const RwProject *project, const char *path) {
  g_autoptr(GPtrArray) files = rw_project_list_samples(project, rw_project_find_route(project, path));
  const char *names = "";
  for (guint i = 0; i < files->len; i++)
    names = append_word(names, rw_test_keep(g_file_get_basename(files->pdata[i])));
  return names;
}

static void test_samples(void) {
  RwProject *project =
      OPEN(MAIN, ROUTE(""), "b.route.xml", ROUTE(""), "c.route.xml", "<route id='..'/>", "samples/10.hl7", "",
           "samples/9.hl7", "", "samples/README.md", "", "samples/main/own.hl7", "");
  g_assert_cmpstr(list_samples(project, MAIN), ==, "own.hl7");
  g_assert_cmpstr(list_samples(project, "b.route.xml"), ==, "9.hl7 10.hl7");
  g_assert_cmpstr(list_samples(project, "c.route.xml"), ==, "9.hl7 10.hl7");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/disk/finds-its-files", test_finds_its_files);
  g_test_add_func("/disk/broken-file-says-where-and-why", test_broken_file_says_where_and_why);
  g_test_add_func("/disk/broken-manifest-and-script", test_broken_manifest_and_script);
  g_test_add_func("/disk/refuses-what-is-no-project", test_refuses_what_is_no_project);
  g_test_add_func("/disk/reports-what-it-cannot-read", test_reports_what_it_cannot_read);
  g_test_add_func("/disk/unreadable-file-goes-only-when-asked", test_unreadable_file_goes_only_when_asked);
  g_test_add_func("/disk/files-as-people-save-them", test_files_as_people_save_them);
  g_test_add_func("/disk/writes-canonically", test_writes_canonically);
  g_test_add_func("/disk/keeps-comments-and-unknown-elements", test_keeps_comments_and_unknown_elements);
  g_test_add_func("/disk/other-namespaces-mean-nothing", test_other_namespaces_mean_nothing);
  g_test_add_func("/disk/unchanged-file-is-not-rewritten", test_unchanged_file_is_not_rewritten);
  g_test_add_func("/disk/full-disk-leaves-all-whole", test_full_disk_leaves_all_whole);
  g_test_add_func("/disk/obstacle-leaves-all-whole", test_obstacle_leaves_all_whole);
  g_test_add_func("/disk/conflicts", test_conflicts);
  g_test_add_func("/disk/keeps-modes-and-links", test_keeps_modes_and_links);
  g_test_add_func("/disk/writes-through-no-linked-folder", test_writes_through_no_linked_folder);
  g_test_add_func("/disk/removes-only-its-own", test_removes_only_its_own);
  g_test_add_func("/disk/create", test_create);
  g_test_add_func("/disk/samples", test_samples);
  return g_test_run();
}
