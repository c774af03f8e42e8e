/* Keeps the store under its cap by dropping the oldest finished history. */

#include "engine/core/limits.h"
#include "engine/store/private.h"

#define MESSAGES_PER_ROUND 32

/* One commit looks at no more than this, so that a long backlog cannot make commits slow. */
#define MOST_ROUNDS 256

static guint64 pages_to_bytes(RwDatabase *database, gint64 pages) {
  return (guint64)pages * (guint64)rw_database_number(database, "PRAGMA page_size", NULL);
}

static gboolean is_over_cap(const RwStore *store) {
  RwDatabase *database = store->writer.database;
  const gint64 used = rw_database_number(database, "PRAGMA page_count", NULL) -
                      rw_database_number(database, "PRAGMA freelist_count", NULL);
  return pages_to_bytes(database, used) > store->options.cap;
}

static void drop_if_finished(RwDatabase *database, gint64 message) {
  const RwValue *id = RW_VALUES(RW_NUMBER(message));
  if (rw_database_number(database,
                         "SELECT 1 FROM step s WHERE message = ? AND (" RW_SQL_STILL_WAITING
                         " OR " RW_SQL_STILL_PARKED ") LIMIT 1",
                         id))
    return;
  rw_database_run(database, "DELETE FROM snapshot WHERE id IN (SELECT id FROM step WHERE message = ?)", id);
  rw_database_run(database, "DELETE FROM step WHERE message = ?", id);
  rw_database_run(database, "DELETE FROM message WHERE id = ?", id);
}

/* The newest message always stays, since the next one's number follows from it. */
static gboolean prune_round(RwStore *store) {
  RwDatabase *database = store->writer.database;
  for (int i = 0; i < MESSAGES_PER_ROUND; i++) {
    store->pruned_to =
        rw_database_number(database, "SELECT min(id) FROM message WHERE id > ? AND id < ?",
                           RW_VALUES(RW_NUMBER(store->pruned_to), RW_NUMBER(store->last_message)));
    if (store->pruned_to == 0)
      return FALSE;
    drop_if_finished(database, store->pruned_to);
  }
  return TRUE;
}

void rw_store_prune(RwStore *store) {
  if (store->written_since_pruning < MIN(RW_MEBIBYTE / 2, store->options.cap / 16))
    return;
  store->written_since_pruning = 0;

  int rounds = 0;
  while (rounds < MOST_ROUNDS && is_over_cap(store) && prune_round(store))
    rounds++;
  /* Messages that were passed over may have finished since, so the next search starts from the oldest. */
  if (rounds < MOST_ROUNDS)
    store->pruned_to = 0;

  RwDatabase *database = store->writer.database;
  if (pages_to_bytes(database, rw_database_number(database, "PRAGMA page_count", NULL)) >
      store->options.cap / 8 * 9)
    rw_database_run(database, "PRAGMA incremental_vacuum(1024)", NULL);
}
