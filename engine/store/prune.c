/* Keeps the store under its cap by dropping the oldest finished history. */

#include "engine/core/limits.h"
#include "engine/store/private.h"

/* One commit looks at no more messages than this, so that a long backlog cannot make commits slow. */
#define MOST_PER_COMMIT 8192

static gint64 count_pages(RwDatabase *database) {
  return rw_database_number(database, "PRAGMA page_count", NULL);
}

static gint64 count_free_pages(RwDatabase *database) {
  return rw_database_number(database, "PRAGMA freelist_count", NULL);
}

static gint64 count_used_pages(RwDatabase *database) {
  return count_pages(database) - count_free_pages(database);
}

static gboolean drop_if_finished(RwDatabase *database, gint64 message) {
  const RwValue *id = RW_VALUES(RW_NUMBER(message));
  if (rw_database_number(database,
                         "SELECT 1 FROM step s WHERE message = ? AND (" RW_SQL_STILL_WAITING
                         " OR " RW_SQL_STILL_PARKED ") LIMIT 1",
                         id))
    return FALSE;
  rw_database_run(database, "DELETE FROM snapshot WHERE id IN (SELECT id FROM step WHERE message = ?)", id);
  rw_database_run(database, "DELETE FROM step WHERE message = ?", id);
  rw_database_run(database, "DELETE FROM message WHERE id = ?", id);
  return TRUE;
}

/* The newest message always stays, since the next one's number follows from it. */
static gboolean find_next(RwStore *store) {
  store->pruned_to =
      rw_database_number(store->writer.database, "SELECT min(id) FROM message WHERE id > ? AND id < ?",
                         RW_VALUES(RW_NUMBER(store->pruned_to), RW_NUMBER(store->last_message)));
  return store->pruned_to != 0;
}

/* Returns how many messages it dropped. */
static int drop_oldest(RwStore *store, gint64 cap_pages) {
  RwDatabase *database = store->writer.database;
  gboolean is_over = count_used_pages(database) > cap_pages;
  int dropped = 0;
  for (int seen = 0; is_over && seen < MOST_PER_COMMIT && find_next(store); seen++) {
    if (drop_if_finished(database, store->pruned_to)) {
      dropped++;
      is_over = count_used_pages(database) > cap_pages;
    }
  }
  /* Messages that were passed over may have finished since, so the next search starts from the oldest. */
  if (!is_over)
    store->pruned_to = 0;
  return dropped;
}

/* Gives some free pages back to the file system, and returns whether it did. A few stay, to be used again. */
static gboolean shrink(RwDatabase *database, gint64 cap_pages) {
  if (count_pages(database) <= cap_pages + cap_pages / 8 || count_free_pages(database) == 0)
    return FALSE;
  rw_database_run(database, "PRAGMA incremental_vacuum(1024)", NULL);
  return TRUE;
}

void rw_store_prune(RwStore *store) {
  store->must_prune |= store->written_since_pruning >= MIN(RW_MEBIBYTE / 2, store->options.cap / 16);
  if (!store->must_prune && !store->must_shrink)
    return;
  RwDatabase *database = store->writer.database;
  const gint64 page_size = rw_database_number(database, "PRAGMA page_size", NULL);
  if (page_size == 0) /* the transaction has failed */
    return;
  const gint64 cap_pages = (gint64)(store->options.cap / (guint64)page_size);

  if (store->must_prune) {
    store->written_since_pruning = 0;
    store->must_prune = drop_oldest(store, cap_pages) == MOST_PER_COMMIT;
  }
  store->must_shrink = shrink(database, cap_pages);
}
