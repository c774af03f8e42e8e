#include "ui/document/storage.h"

#include "engine/model/edit.h"
#include "tests/model/harness.h"

#include <signal.h>
#include <sys/resource.h>

typedef struct {
  RwDocument *document;
  RwStorage *storage;
} Open;

static void settle(Open open) {
  rw_wait_until(!rw_storage_is_busy(open.storage) && rw_document_is_checked(open.document));
}

static Open start(RwProject *project) {
  RwDocument *document = rw_document_new(project);
  const Open open = {document, rw_storage_new(document)};
  settle(open);
  return open;
}

/* As a crash would, it gives the storage no chance to tidy up. */
static void abandon(Open open) {
  settle(open);
  g_object_unref(open.storage);
  g_object_unref(open.document);
}

static void type(Open open, const char *path, const char *text) {
  g_autoptr(RwTransaction) transaction = rw_document_begin(open.document);
  rw_edit_set_text(transaction, path, text);
  g_assert_true(rw_document_commit(open.document, transaction, "Typing", NULL));
}

static const char *shown(Open open, const char *path) {
  return text_of(rw_document_get_project(open.document), path);
}

static const char *save_and_read(Open open, const char *path) {
  rw_storage_save(open.storage);
  settle(open);
  return rw_test_read(on_disk(path));
}

static void test_edits_survive_a_crash(void) {
  Open open = start(OPEN("a.js", "old", "b.js", "old"));
  type(open, "a.js", "mine");
  type(open, "new.js", "new");
  abandon(open);
  g_assert_cmpstr(rw_test_read(on_disk("a.js")), ==, "old");

  write_file("b.js", "theirs");
  open = start(reopen());
  g_assert_cmpstr(shown(open, "a.js"), ==, "mine");
  g_assert_cmpstr(shown(open, "new.js"), ==, "new");
  g_assert_cmpstr(shown(open, "b.js"), ==, "theirs");
  g_assert_cmpstr(save_and_read(open, "a.js"), ==, "mine");
  abandon(open);

  write_file("a.js", "later");
  open = start(reopen());
  g_assert_false(rw_storage_is_modified(open.storage));
  abandon(open);
}

static void test_recovered_edits_clash(void) {
  Open open = start(OPEN("a.js", "old"));
  type(open, "a.js", "mine");
  abandon(open);

  write_file("a.js", "theirs");
  open = start(reopen());
  g_assert_cmpuint(rw_storage_get_clashes(open.storage)->len, ==, 1);
  g_assert_cmpstr(save_and_read(open, "a.js"), ==, "theirs");
  abandon(open);
}

static void test_discarded_edits_stay_gone(void) {
  Open open = start(OPEN("a.js", "old"));
  type(open, "a.js", "mine");
  settle(open);
  rw_storage_close(open.storage);
  abandon(open);

  open = start(reopen());
  g_assert_cmpstr(shown(open, "a.js"), ==, "old");
  abandon(open);
}

static void test_checkout(void) {
  const Open open = start(OPEN("a.js", "old", "ward/b.js", "old", "ward/gone.js", "old"));
  type(open, "a.js", "mine");
  write_file("ward/b.js", "theirs");
  write_file("new/c.js", "theirs");
  g_unlink(on_disk("ward/gone.js"));
  rw_wait_until(g_str_equal(list_paths(rw_document_get_project(open.document)), "a.js new/c.js ward/b.js"));
  g_assert_cmpstr(shown(open, "ward/b.js"), ==, "theirs");
  g_assert_cmpstr(shown(open, "a.js"), ==, "mine");
  g_assert_cmpuint(rw_storage_get_clashes(open.storage)->len, ==, 0);
  abandon(open);
}

static void test_clash(void) {
  const Open open = start(OPEN("a.js", "old"));
  type(open, "a.js", "mine");
  write_file("a.js", "theirs");
  g_assert_cmpstr(save_and_read(open, "a.js"), ==, "theirs");
  g_assert_cmpstr(rw_storage_get_clashes(open.storage)->pdata[0], ==, "a.js");

  rw_storage_resolve(open.storage, RW_TAKE_THEIRS);
  g_assert_false(rw_storage_is_modified(open.storage));
  rw_document_step(open.document, RW_BACKWARDS);
  write_file("a.js", "theirs again");
  rw_wait_until(rw_storage_get_clashes(open.storage)->len == 1);
  rw_storage_resolve(open.storage, RW_KEEP_MINE);
  g_assert_cmpstr(save_and_read(open, "a.js"), ==, "mine");
  abandon(open);
}

static void test_failed_save(void) {
  const Open open = start(OPEN("a.js", "old"));
  const char *large = rw_test_keep(g_strnfill(4 << 20, 'x'));
  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, limit.rlim_max});
  type(open, "a.js", large);
  g_assert_cmpstr(save_and_read(open, "a.js"), ==, "old");
  setrlimit(RLIMIT_FSIZE, &limit);
  rw_assert_contains(rw_storage_get_failure(open.storage), "File too large");
  g_assert_true(rw_storage_is_modified(open.storage));

  g_assert_true(g_str_equal(save_and_read(open, "a.js"), large));
  g_assert_null(rw_storage_get_failure(open.storage));
  abandon(open);
}

static void test_folder_is_moved_away(void) {
  const Open open = start(OPEN("a.js", "old", "ward/b.js", "old"));
  const char *folder = rw_project_get_folder(rw_document_get_project(open.document));
  g_assert_cmpint(g_rename(folder, rw_test_path("elsewhere")), ==, 0);
  type(open, "a.js", "mine");
  rw_storage_reload(open.storage);
  settle(open);
  g_assert_nonnull(rw_storage_get_loss(open.storage));

  g_assert_cmpstr(save_and_read(open, "a.js"), ==, "mine");
  g_assert_cmpstr(list_paths(reopen()), ==, "a.js ward/b.js");
  g_assert_null(rw_storage_get_loss(open.storage));
  g_assert_false(rw_storage_is_modified(open.storage));
  abandon(open);
}

static void test_project_becomes_unreadable(void) {
  const Open open = start(OPEN("a.js", "old"));
  const char *manifest = rw_test_read(on_disk("project.xml"));
  type(open, "a.js", "mine");
  write_file("project.xml", "<project version='999'/>");
  rw_wait_until(rw_storage_get_loss(open.storage));
  g_assert_cmpstr(save_and_read(open, "a.js"), ==, "old");
  rw_assert_contains(rw_storage_get_failure(open.storage), "needs a newer Routewright");

  write_file("project.xml", manifest);
  g_assert_cmpstr(save_and_read(open, "a.js"), ==, "mine");
  abandon(open);
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/storage/edits-survive-a-crash", test_edits_survive_a_crash);
  g_test_add_func("/storage/recovered-edits-clash", test_recovered_edits_clash);
  g_test_add_func("/storage/discarded-edits-stay-gone", test_discarded_edits_stay_gone);
  g_test_add_func("/storage/checkout", test_checkout);
  g_test_add_func("/storage/clash", test_clash);
  g_test_add_func("/storage/failed-save", test_failed_save);
  g_test_add_func("/storage/folder-is-moved-away", test_folder_is_moved_away);
  g_test_add_func("/storage/project-becomes-unreadable", test_project_becomes_unreadable);
  return g_test_run();
}
