/* What holds after any sequence of edits. */

#include "engine/analysis/behaviour.h"
#include "tests/model/harness.h"
#include "tests/model/random-edits.h"

#define SEQUENCES 6
#define STEPS 200
#define STEPS_PER_SAVE 50

static void assert_same_bytes(const RwProject *a, const RwProject *b) {
  g_autoptr(GPtrArray) changes = rw_project_list_changes(a, b);
  g_assert_cmpstr(changes->len > 0 ? changes->pdata[0] : NULL, ==, NULL);
}

static void assert_same_route(const RwRoute *a, const RwRoute *b) {
  g_assert_cmpstr(a->name, ==, b->name);
  g_assert_cmpstr(a->note, ==, b->note);
  g_assert_cmpuint(a->notes->len, ==, b->notes->len);
  g_assert_cmpstr(list_connectors(a), ==, list_connectors(b));
  g_assert_cmpuint(a->components->len, ==, b->components->len);
  for (guint i = 0; i < a->components->len; i++) {
    const RwComponent *first = a->components->pdata[i];
    const RwComponent *second = b->components->pdata[i];
    g_assert_cmpstr(first->name, ==, second->name);
    g_assert_cmpstr(first->note, ==, second->note);
    g_assert_cmpint(first->position.x, ==, second->position.x);
    g_assert_cmpint(first->position.y, ==, second->position.y);
  }
}

/* Writing a file that was written canonically gives the same bytes again. */
static void assert_stable(RwProject *project, const RwRoute *route) {
  RwTransaction *transaction = begin(project);
  rw_edit_set(transaction, route->path, NULL, "silence", "for-now");
  transaction = begin(commit(transaction));
  rw_edit_set(transaction, route->path, NULL, "silence", route->silenced);
  assert_same_bytes(commit(transaction), project);
}

static RwProject *save_and_load(RwProject *project, const RwProject *saved) {
  save(project, saved);
  RwProject *loaded = keep_project(rw_test_load(rw_project_get_folder(project)));
  assert_same_bytes(project, loaded);
  const GPtrArray *routes = rw_project_get_routes(project);
  for (guint i = 0; i < routes->len; i++) {
    assert_same_route(routes->pdata[i], rw_project_get_routes(loaded)->pdata[i]);
    assert_stable(loaded, routes->pdata[i]);
  }
  return loaded;
}

static RwProject *edit(GRand *random, RwProject *project, int most_edits, guint *refusals) {
  g_autoptr(RwTransaction) transaction = rw_transaction_new(project);
  g_autoptr(GError) error = NULL;
  for (int count = g_rand_int_range(random, 1, most_edits + 1); count > 0; count--)
    rw_test_random_edit(random, transaction);
  RwProject *edited = rw_transaction_commit(transaction, &error);
  if (edited)
    return keep_project(edited);
  g_assert_error(error, RW_ERROR, RW_ERROR_INVALID);
  ++*refusals;
  return project;
}

static void run_sequences(int most_edits) {
  GRand *random = rw_test_random();
  guint refusals = 0;
  for (int i = 0; i < SEQUENCES; i++) {
    RwProject *saved = keep_project(rw_project_create(rw_test_path(rw_test_format("%d", i)), NULL, NULL));
    RwProject *project = saved;
    for (int step = 1; step <= STEPS; step++) {
      project = edit(random, project, most_edits, &refusals);
      const char *problems = list_problems(project);
      /* Several edits that each suit the base may not suit one another, but they break no file. */
      if (most_edits == 1)
        g_assert_cmpstr(problems, ==, "");
      g_assert_null(strstr(problems, "broken-file"));
      if (step % STEPS_PER_SAVE == 0)
        saved = save_and_load(project, saved);
    }
  }
  g_assert_cmpuint(refusals, <, SEQUENCES * STEPS / 3);
}

static void test_single_edits(void) {
  run_sequences(1);
}

static void test_several_edits_in_a_transaction(void) {
  run_sequences(4);
}

static void test_same_seed_gives_the_same_project(void) {
  RwProject *empty = OPEN(MAIN, ROUTE(CHAIN));
  RwProject *projects[] = {empty, empty};
  guint refusals = 0;
  for (gsize i = 0; i < G_N_ELEMENTS(projects); i++) {
    GRand *random = rw_test_random();
    for (int step = 0; step < STEPS; step++)
      projects[i] = edit(random, projects[i], 1, &refusals);
  }
  assert_same_bytes(projects[0], projects[1]);
  g_assert_false(rw_projects_behave_alike(projects[0], empty));
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/random/single-edits", test_single_edits);
  g_test_add_func("/random/several-edits-in-a-transaction", test_several_edits_in_a_transaction);
  g_test_add_func("/random/same-seed-gives-the-same-project", test_same_seed_gives_the_same_project);
  return g_test_run();
}
