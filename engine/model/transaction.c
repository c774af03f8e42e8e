#include "engine/model/transaction.h"

#include "engine/core/error.h"
#include "engine/core/limits.h"
#include "engine/model/draft.h"

#include <glib/gi18n.h>

struct RwTransaction {
  RwProject *base;
  GHashTable *files;
  GHashTable *drafts; /* path → RwDraft, which is newer than that path in `files` */
  GError *error;
};

RwTransaction *rw_transaction_new(RwProject *base) {
  RwTransaction *transaction = g_new(RwTransaction, 1);
  *transaction = (RwTransaction){
      rw_project_ref(base), rw_project_copy_files(base),
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)rw_draft_free), NULL};
  return transaction;
}

void rw_transaction_free(RwTransaction *transaction) {
  g_clear_pointer(&transaction->files, g_hash_table_unref);
  g_hash_table_unref(transaction->drafts);
  g_clear_error(&transaction->error);
  rw_project_unref(transaction->base);
  g_free(transaction);
}

const RwProject *rw_transaction_get_base(const RwTransaction *transaction) {
  return transaction->base;
}

gboolean rw_transaction_has_file(const RwTransaction *transaction, const char *path) {
  return g_hash_table_contains(transaction->files, path) || g_hash_table_contains(transaction->drafts, path);
}

static gboolean lies_within(gpointer path, gpointer value, gpointer folder) {
  return rw_path_is_within(path, folder);
}

gboolean rw_transaction_has_folder(const RwTransaction *transaction, const char *folder) {
  return g_hash_table_find(transaction->files, lies_within, (char *)folder) ||
         g_hash_table_find(transaction->drafts, lies_within, (char *)folder);
}

void rw_transaction_refuse(RwTransaction *transaction, const char *format, ...) {
  if (transaction->error)
    return;
  va_list arguments;
  va_start(arguments, format);
  transaction->error = g_error_new_valist(RW_ERROR, RW_ERROR_INVALID, format, arguments);
  va_end(arguments);
}

static gboolean lies_within_a_file(const RwTransaction *transaction, const char *path) {
  g_autofree char *folder = rw_path_get_folder(path);
  return *folder && (rw_transaction_has_file(transaction, folder) || lies_within_a_file(transaction, folder));
}

static void put(RwTransaction *transaction, const char *path, GBytes *bytes) {
  const gsize limit = rw_file_kind_get_size_limit(rw_file_kind_of(path));
  if (!rw_path_is_loadable(path) || lies_within_a_file(transaction, path))
    rw_transaction_refuse(transaction, _("A project cannot hold a file at %s"), path);
  else if (g_bytes_get_size(bytes) > limit)
    rw_transaction_refuse(transaction, _("%s would be larger than the limit of %zu MB"), path,
                          limit / RW_MEBIBYTE);
  else
    rw_file_table_put(transaction->files, rw_file_new(path, bytes));
}

void rw_transaction_put_file(RwTransaction *transaction, const char *path, GBytes *bytes) {
  g_return_if_fail(bytes || !g_str_equal(path, RW_MANIFEST_PATH));
  g_hash_table_remove(transaction->drafts, path);
  if (bytes)
    put(transaction, path, bytes);
  else
    g_hash_table_remove(transaction->files, path);
}

static RwDraft *add_draft(RwTransaction *transaction, const char *path, xmlDoc *document) {
  RwDraft *draft = rw_draft_new(document);
  g_hash_table_insert(transaction->drafts, g_strdup(path), draft);
  return draft;
}

RwDraft *rw_transaction_create(RwTransaction *transaction, const char *path) {
  return add_draft(transaction, path, rw_xml_new(rw_file_kind_get_root(rw_file_kind_of(path))));
}

static xmlDoc *parse(const RwFile *file) {
  guint line = 0;
  const char *root = file && file->bytes ? rw_file_kind_get_root(file->kind) : NULL;
  return root ? rw_xml_parse(file->bytes, root, &line, NULL) : NULL;
}

static gboolean is_canonical_form_of(GBytes *bytes, const RwFile *file) {
  xmlDoc *document = parse(file);
  if (!document)
    return FALSE;
  RwDraft *draft = rw_draft_new(document);
  g_autoptr(GBytes) canonical = rw_draft_write(draft);
  rw_draft_free(draft);
  return g_bytes_equal(bytes, canonical);
}

/* If the edits come to nothing the file keeps its bytes, however it was written. */
static GBytes *write_draft(RwTransaction *transaction, const char *path, RwDraft *draft) {
  if (!transaction->error)
    rw_xml_check_complete(draft->document, &transaction->error);
  const RwFile *file = g_hash_table_lookup(transaction->files, path);
  g_autoptr(GBytes) bytes = rw_draft_write(draft);
  return g_bytes_ref(file && is_canonical_form_of(bytes, file) ? file->bytes : bytes);
}

void rw_transaction_move_file(RwTransaction *transaction, const char *from, const char *to) {
  RwDraft *draft = g_hash_table_lookup(transaction->drafts, from);
  const RwFile *file = g_hash_table_lookup(transaction->files, from);
  g_autoptr(GBytes) bytes = draft                 ? write_draft(transaction, from, draft)
                            : file && file->bytes ? g_bytes_ref(file->bytes)
                                                  : NULL;
  if (!bytes) {
    rw_transaction_refuse(transaction, _("%s cannot be read, so it cannot be moved"), from);
  } else if (rw_transaction_has_file(transaction, to)) {
    rw_transaction_refuse(transaction, _("There is already a file %s"), to);
  } else {
    put(transaction, to, bytes);
    rw_transaction_put_file(transaction, from, NULL);
  }
}

RwDraft *rw_transaction_open(RwTransaction *transaction, const char *path) {
  RwDraft *draft = g_hash_table_lookup(transaction->drafts, path);
  if (draft || transaction->error)
    return transaction->error ? NULL : draft;
  xmlDoc *document = parse(g_hash_table_lookup(transaction->files, path));
  if (document)
    return add_draft(transaction, path, document);
  rw_fail(&transaction->error, RW_ERROR_INVALID, _("%s is missing or broken, so it cannot be edited"), path);
  return NULL;
}

RwProject *rw_transaction_commit(RwTransaction *transaction, GError **error) {
  GHashTableIter iter;
  gpointer path = NULL;
  gpointer draft = NULL;
  g_hash_table_iter_init(&iter, transaction->drafts);
  while (!transaction->error && g_hash_table_iter_next(&iter, &path, &draft)) {
    g_autoptr(GBytes) bytes = write_draft(transaction, path, draft);
    put(transaction, path, bytes);
    if (!transaction->error && rw_file_is_broken(g_hash_table_lookup(transaction->files, path)))
      rw_transaction_refuse(transaction, _("The edit would break %s"), (const char *)path);
  }
  if (transaction->error) {
    g_propagate_error(error, g_steal_pointer(&transaction->error));
    return NULL;
  }
  return rw_project_new(rw_project_get_folder(transaction->base), g_steal_pointer(&transaction->files));
}
