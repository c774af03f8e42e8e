/* Variables and secrets, and finding what refers to them. */

#include "engine/model/references.h"
#include "engine/model/edit-variables.h"
#include "engine/model/secrets.h"
#include "tests/model/harness.h"

#define MANIFEST(body) "project.xml", "<project version='1'>" body "</project>"

static GHashTable *resolve(const RwProject *project, const char *environment) {
  GHashTable *variables = rw_manifest_resolve_variables(rw_project_get_manifest(project), environment, NULL);
  g_assert_nonnull(variables);
  g_test_queue_destroy((GDestroyNotify)g_hash_table_unref, variables);
  return variables;
}

static const char *value_of(const RwProject *project, const char *environment, const char *name) {
  return g_hash_table_lookup(resolve(project, environment), name);
}

static void test_environments(void) {
  RwTransaction *transaction = begin(OPEN(MANIFEST("")));
  rw_edit_add_environment(transaction, "live");
  rw_edit_add_environment(transaction, "test");
  rw_edit_add_variable(transaction, "Host", "own");
  rw_edit_add_variable(transaction, "Port", NULL);
  rw_edit_set_variable(transaction, "Host", "live", "");
  rw_edit_set_variable(transaction, "Port", "live", "1");
  RwProject *project = commit(transaction);
  g_assert_cmpstr(value_of(project, NULL, "Host"), ==, "own");
  g_assert_cmpstr(value_of(project, "test", "Host"), ==, "own");
  g_assert_cmpstr(value_of(project, "live", "Host"), ==, "");
  g_assert_null(value_of(project, "test", "Port"));

  transaction = begin(project);
  rw_edit_set_variable(transaction, "Host", "live", NULL);
  rw_edit_set_secret(transaction, "Host", RW_SECRET_NONE);
  rw_edit_silence_variable(transaction, "Host", "rule");
  rw_edit_remove_variable(transaction, "Port");
  rw_edit_remove_environment(transaction, "test");
  project = commit(transaction);
  g_assert_cmpstr(list_problems(project), ==, "");
  g_assert_cmpstr(value_of(project, "live", "Host"), ==, "own");
  g_assert_cmpstr(rw_manifest_find_variable(rw_project_get_manifest(project), "Host")->silenced, ==, "rule");
  GError *error = NULL;
  g_assert_null(rw_manifest_resolve_variables(rw_project_get_manifest(project), "test", &error));
  rw_assert_invalid(&error, "no environment “test”");
}

static void test_refuses_bad_edits(void) {
  RwProject *project = OPEN(MANIFEST("<variable name='A'/><environment name='live'/>"));
  RwTransaction *transaction = begin(project);
  rw_edit_add_variable(transaction, "A", "");
  assert_refused(transaction, "is taken");
  transaction = begin(project);
  rw_edit_add_environment(transaction, "a b");
  assert_refused(transaction, "letters, digits");
  transaction = begin(project);
  rw_edit_set_variable(transaction, "A", "missing", "");
  assert_refused(transaction, "has no “missing”");
  transaction = begin(project);
  rw_edit_remove_variable(transaction, "live");
  assert_refused(transaction, "has no “live”");
}

static void test_reports_mistakes(void) {
  static const char *const cases[][2] = {
      {"<variable name='A'/>", "used twice"},
      {"<variable name='B' secret='vault'/>", "keyring, process or file"},
      {"<variable name='B' secret='file' value='x'/>", "exposed-secret"},
      {"<environment name='e'><variable name='a' value=''/></environment>", "no variable “a”"},
      {"<environment name='e'><variable name='A'/></environment>", "needs a value"},
      {"<environment name='e'><varaible name='A' value=''/></environment>", "<varaible> means nothing"},
      {"<enviroment name='e'/>", "<enviroment> means nothing"}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    const char *text = rw_test_format("<project version='1'><variable name='A'/>\n%s</project>", cases[i][0]);
    const char *problems = list_problems(OPEN("project.xml", text));
    rw_assert_contains(problems, "project.xml:2: ");
    rw_assert_contains(problems, cases[i][1]);
  }
}

static void test_secret_leaves_no_value_behind(void) {
  RwTransaction *transaction =
      begin(OPEN(MANIFEST("<variable name='A' value='hunter1'/><environment name='e'>"
                          "<variable name='A' value='hunter2'/><variable name='A' value='hunter3'/>"
                          "</environment>")));
  rw_edit_set_secret(transaction, "A", RW_SECRET_PROCESS);
  rw_edit_set_variable(transaction, "A", "e", "LIVE_A");
  RwProject *project = commit(transaction);
  g_assert_null(strstr(text_of(project, "project.xml"), "hunter"));
  rw_assert_contains(text_of(project, "project.xml"), "from=\"LIVE_A\"");
  g_assert_cmpstr(value_of(project, "e", "A"), ==, RW_SECRET_MASK);
}

/* The value of the variable RW_KEY, or why it has none. */
static const char *reveal(const RwProject *project, const char *environment) {
  g_autoptr(GError) error = NULL;
  GHashTable *variables = resolve(project, environment);
  return rw_secrets_reveal(project, environment, variables, &error) ? g_hash_table_lookup(variables, "RW_KEY")
                                                                    : rw_test_keep(g_strdup(error->message));
}

static void test_secret_from_the_process(void) {
  RwProject *project = OPEN(MANIFEST("<variable name='RW_KEY' secret='process'/><environment name='live'>"
                                     "<variable name='RW_KEY' from='RW_LIVE_KEY'/></environment>"));
  g_setenv("RW_KEY", "own", TRUE);
  g_assert_cmpstr(reveal(project, NULL), ==, "own");
  rw_assert_contains(reveal(project, "live"), "“RW_KEY” cannot be read: RW_LIVE_KEY is not set");

  GHashTable *variables = resolve(project, "live");
  g_hash_table_insert(variables, g_strdup("RW_KEY"), g_strdup("given"));
  g_assert_true(rw_secrets_reveal(project, "live", variables, NULL));
  g_assert_cmpstr(g_hash_table_lookup(variables, "RW_KEY"), ==, "given");
  g_setenv("RW_LIVE_KEY", "live", TRUE);
  g_assert_cmpstr(reveal(project, "live"), ==, "live");
}

static void test_secret_from_a_file(void) {
  RwProject *project = OPEN(MANIFEST("<variable name='RW_KEY' secret='file' from='../key'/>"));
  rw_assert_contains(reveal(project, NULL), "No such file");
  const char *path = rw_test_write("key", RW_UTF8_BOM " pass word \r\n");
  g_assert_cmpstr(reveal(project, NULL), ==, " pass word ");
  g_assert_true(g_file_set_contents(path, "p\0w\0", 4, NULL));
  rw_assert_contains(reveal(project, NULL), "not UTF-8");
  rw_assert_contains(reveal(OPEN(MANIFEST("<variable name='RW_KEY' secret='file' from='.'/>")), NULL),
                     "not a plain file");
  rw_assert_contains(reveal(OPEN(MANIFEST("<variable name='RW_KEY' secret='file' from=''/>")), NULL),
                     "names no file");
}

static void test_hides_secrets_that_overlap(void) {
  RwProject *project = OPEN(MANIFEST("<variable name='A' secret='process'/><variable name='Open' value='x'/>"
                                     "<variable name='B' secret='process'/>"));
  GHashTable *variables = resolve(project, NULL);
  g_hash_table_insert(variables, g_strdup("A"), g_strdup("admin"));
  g_hash_table_insert(variables, g_strdup("B"), g_strdup("admin-9f3"));
  g_autoptr(GString) text = g_string_new("x admin-9f3 admin");
  rw_secrets_hide(project, variables, text);
  g_assert_cmpstr(text->str, ==, "x " RW_SECRET_MASK " " RW_SECRET_MASK);
}

/* Each as kind:name:line. */
static const char *describe(const GArray *uses) {
  static const char *const kinds[] = {"var", "get", "set", "lib", "field", "body", "credential"};
  const char *words = "";
  for (guint i = 0; i < uses->len; i++) {
    const RwUse *use = &g_array_index(uses, RwUse, i);
    words = append_word(words,
                        rw_test_format("%s:%s:%u", kinds[use->kind], use->name ? use->name : "?", use->line));
  }
  return words;
}

static const char *scan_script(const char *source, gsize size) {
  g_autoptr(GBytes) bytes = g_bytes_new(source, size);
  g_autoptr(RwFile) file = rw_file_new("a.js", bytes);
  g_autoptr(GArray) uses = rw_uses_new();
  rw_script_list_uses(file, uses);
  return describe(uses);
}

static const char *const scripts[][2] = {
    {"getVariable('A'); m.getProperty ( \"b\" );\nrequire(`c`)", "var:A:1 get:b:1 lib:c:2"},
    {"getVariable('A' + b); getVariable(`A${b}`); m.getPropertyNames()", "var:?:1 var:?:1 get:?:1"},
    {"// getVariable('A')\n/* getVariable('B')\n*/ getVariable(/* ' */ 'C')", "var:C:3"},
    {"log(\"getVariable('A')\", 'it\\'s //', '\\\\'); getVariable('B')", "var:B:1"},
    {"`getVariable('A') ${ {a: `${getVariable('B')}`}.a } \\${getVariable('C')}\n`; require('d')",
     "var:B:1 lib:d:2"},
    {"x = /['/]\\/getVariable('A')/g; getVariable('B')", "var:B:1"},
    {"a / getVariable('A') / (b) / getVariable('B')", "var:A:1 var:B:1"},
    {"i++ / getVariable('A')", "var:A:1"},
    {"if (a) b; else /'/.test(c); getVariable('A')", "var:A:1"},
    {"if (f(a)) /`/.test(c); getVariable('A')", "var:A:1"},
    {"log('unfinished\ngetVariable('A')", "var:A:2"},
    {RW_UTF8_BOM "require('a')", "lib:a:1"},
    {"// one\rrequire('a')\r\nrequire('b')", "lib:a:2 lib:b:3"},
    {"m.setProperty('a', m.text); m.setField('PID-5', f(m.text))", "set:a:1 body:a:1 field:PID-5:1"},
    {"m.setProperty('a', `${b})` + m.text)", "set:a:1 body:a:1"},
    {"const password = 'x', o = {'apiKey': 'y', token: ''}", "credential:password:1 credential:apiKey:1"},
    {"password === 'x'; a ? token : 'none'; myGetVariable('A')", ""},
};

static void test_scripts(void) {
  for (gsize i = 0; i < G_N_ELEMENTS(scripts); i++)
    g_assert_cmpstr(scan_script(scripts[i][0], strlen(scripts[i][0])), ==, scripts[i][1]);
}

static void test_unfinished_scripts(void) {
  for (gsize i = 0; i < G_N_ELEMENTS(scripts); i++) {
    const char *source = rw_test_format("require('first');%s", scripts[i][0]);
    for (gsize size = strlen("require('first');"); size < strlen(source); size++)
      g_assert_true(g_str_has_prefix(scan_script(source, size), "lib:first:1") ||
                    !g_utf8_validate_len(source, size, NULL));
  }
}

static void test_components_and_connectors(void) {
  RwProject *project = OPEN(
      "w/main.route.xml",
      ROUTE("<output id='o' type='directory' folder='$( A )$$(No)' file-name='${@b}-${MSH-10}'/>\n"
            "<filter id='p' type='set-properties'><property name='c' value='${@c}'/></filter>\n" SCRIPTED(
                "s", "$(s).js") JOIN_IF("p", "o", "@größe = \"$(No) @no\" or PID-3 = $(D)")),
      "w/$(s).js", "require('l')", "w/lib/l.js", "require('l'); require('top')", "lib/l.js",
      "getVariable('Hidden')", "lib/top.js", "getVariable('E')");
  const RwRoute *route = rw_project_find_route(project, "w/main.route.xml");
  g_autoptr(GArray) uses = rw_uses_new();
  for (guint i = 0; i < route->components->len; i++)
    rw_component_list_uses(project, route, route->components->pdata[i], uses);
  rw_connector_list_uses(route, route->connectors->pdata[0], uses);
  g_assert_cmpstr(describe(uses), ==,
                  "var:A:1 get:b:1 field:MSH-10:1 get:c:2 set:c:2 lib:l:1 lib:l:1 lib:top:1 var:E:1 "
                  "get:größe:3 var:D:3");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/references/environments", test_environments);
  g_test_add_func("/references/refuses-bad-edits", test_refuses_bad_edits);
  g_test_add_func("/references/reports-mistakes", test_reports_mistakes);
  g_test_add_func("/references/secret-leaves-no-value-behind", test_secret_leaves_no_value_behind);
  g_test_add_func("/references/secret-from-the-process", test_secret_from_the_process);
  g_test_add_func("/references/secret-from-a-file", test_secret_from_a_file);
  g_test_add_func("/references/hides-secrets-that-overlap", test_hides_secrets_that_overlap);
  g_test_add_func("/references/scripts", test_scripts);
  g_test_add_func("/references/unfinished-scripts", test_unfinished_scripts);
  g_test_add_func("/references/components-and-connectors", test_components_and_connectors);
  return g_test_run();
}
