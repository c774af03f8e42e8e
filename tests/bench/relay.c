/* The relay example's throughput, beside two limits of the machine that are measured in the same run.
 * docs/performance.md has the method. */

#include "tests/support/process.h"
#include "tests/support/wire.h"

#include <glib/gstdio.h>
#include <poll.h>
#include <sqlite3.h>
#include <sys/socket.h>

#define ROUNDS 5
#define MANY_SENDERS 32
#define MESSAGE_SIZE 1024
#define WARM_UP_SECONDS 0.5

static double seconds = 2;

typedef struct {
  int listener;
  gboolean relayed; /* so each message must show the script's two changes */
  guint expected[MANY_SENDERS];
  GMutex lock;
  GCond grew;
  guint received;
  guint awaited;
} Receiver;

static char *make_message(guint sender, guint number) {
  static char *rest;
  if (!rest) {
    GString *text = g_string_new(
        "|P|2.5.1\rEVN|A01|20240101120000\r"
        "PID|1||100001^^^GENERAL^MR||Sample^Patient^^^^^L||19800101|F|||1 Sample Street^^Sampletown^^00000\r"
        "PV1|1|I|WARD1^01^A^GENERAL||||||||||||||||V100001\r");
    for (guint i = 1; text->len < MESSAGE_SIZE - 100; i++)
      g_string_append_printf(text, "OBX|%u|NM|CODE%u^Observation %u^L||%u.5|mmol/L|1-100|N|||F\r", i, i, i,
                             i);
    rest = g_string_free(text, FALSE);
  }
  return g_strdup_printf("MSH|^~\\&|PAS|GENERAL|HUB|GENERAL|20240101120000||ADT^A01^ADT_A01|%u-%u%s", sender,
                         number, rest);
}

static void check_message(Receiver *receiver, const char *message) {
  g_autofree char *id = rw_wire_field(message, "MSH", 10);
  char *rest = NULL;
  const guint64 sender = g_ascii_strtoull(id, &rest, 10);
  if (sender >= MANY_SENDERS || g_ascii_strtoull(rest + 1, NULL, 10) != receiver->expected[sender]++)
    g_error("Message %s is out of order", id);
  if (receiver->relayed && !(strstr(message, "|GENERAL|LAB|") && strstr(message, "||SAMPLE^Patient")))
    g_error("Message %s lacks the script's changes", id);
}

static gpointer receive_all(gpointer data) {
  Receiver *receiver = data;
  g_autoptr(RwWire) wire = rw_wire_accept(receiver->listener);
  for (char *message; wire && (message = rw_wire_receive(wire)); g_free(message)) {
    check_message(receiver, message);
    rw_wire_acknowledge(wire, message, "AA", "");
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&receiver->lock);
    if (++receiver->received == receiver->awaited)
      g_cond_signal(&receiver->grew);
  }
  return NULL;
}

typedef struct {
  guint count;
  RwWire *wires[MANY_SENDERS];
  guint sent[MANY_SENDERS];
  guint total;
} Senders;

static void send_next(Senders *senders, guint sender) {
  g_autofree char *message = make_message(sender, senders->sent[sender]++);
  senders->total++;
  if (!rw_wire_send(senders->wires[sender], message))
    g_error("The engine hung up");
}

/* Each sender waits for one acknowledgement before it sends the next message. */
static void send_for(Senders *senders, double duration) {
  const gint64 end = g_get_monotonic_time() + (gint64)(duration * G_USEC_PER_SEC);
  struct pollfd waits[MANY_SENDERS];
  for (guint i = 0; i < senders->count; i++) {
    waits[i] = (struct pollfd){senders->wires[i]->fd, POLLIN, POLLIN};
    send_next(senders, i);
  }
  for (guint active = senders->count; active > 0;) {
    if (senders->count > 1)
      poll(waits, senders->count, -1);
    for (guint i = 0; i < senders->count; i++) {
      if (!waits[i].revents)
        continue;
      g_autofree char *ack = rw_wire_receive(senders->wires[i]);
      if (!ack || !strstr(ack, "\rMSA|AA|"))
        g_error("A message was not accepted");
      if (g_get_monotonic_time() < end) {
        send_next(senders, i);
      } else {
        waits[i] = (struct pollfd){.fd = -1};
        active--;
      }
    }
  }
}

/* The clock stops when the receiver has the last message. */
static double measure(Senders *senders, Receiver *receiver, double duration) {
  const guint before = senders->total;
  const gint64 start = g_get_monotonic_time();
  send_for(senders, duration);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&receiver->lock);
  receiver->awaited = senders->total;
  while (receiver->received < senders->total)
    if (!g_cond_wait_until(&receiver->grew, &receiver->lock, start + G_TIME_SPAN_MINUTE))
      g_error("Only %u of %u messages arrived", receiver->received, senders->total);
  return (senders->total - before) / ((double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC);
}

static void remove_folder(const char *folder) {
  g_auto(RwResult) result = rw_process_run((const char *const[]){"rm", "-r", "--", folder, NULL});
  g_assert_cmpint(result.status, ==, 0);
}

static GSubprocess *start_relay(const char *folder, guint16 port, guint16 lab_port) {
  g_autofree char *log = g_build_filename(folder, "log", NULL);
  g_autofree char *listen = g_strdup_printf("ListenPort=%u", port);
  g_autofree char *lab = g_strdup_printf("LabPort=%u", lab_port);
  g_autofree char *project = g_build_filename(RW_SOURCE_DIR, "data", "examples", "relay", NULL);
  return rw_process_start_engine(
      log, 0, (const char *const[]){project, "--store", folder, "--set", listen, "--set", lab, NULL});
}

/* With no @folder for a store, the senders talk straight to the receiver. */
static double run_messages(const char *folder, guint count) {
  guint16 lab_port = 0;
  Receiver receiver = {.listener = rw_wire_listen(&lab_port), .relayed = folder != NULL};
  GThread *thread = g_thread_new("receiver", receive_all, &receiver);
  const guint16 port = folder ? rw_wire_free_port() : lab_port;
  GSubprocess *engine = folder ? start_relay(folder, port, lab_port) : NULL;

  Senders senders = {.count = count};
  for (guint i = 0; i < count; i++)
    senders.wires[i] = rw_wire_connect(port);
  measure(&senders, &receiver, WARM_UP_SECONDS);
  const double rate = measure(&senders, &receiver, seconds);

  for (guint i = 0; i < count; i++)
    rw_wire_close(senders.wires[i]);
  g_clear_pointer(&engine, rw_process_stop);
  g_thread_join(thread);
  close(receiver.listener);
  return rate;
}

static double commit_for(sqlite3_stmt *insert, double duration) {
  const gint64 start = g_get_monotonic_time();
  for (guint count = 1;; count++) {
    if (sqlite3_step(insert) != SQLITE_DONE || sqlite3_reset(insert) != SQLITE_OK)
      g_error("SQLite failed");
    const double elapsed = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    if (elapsed >= duration)
      return count / elapsed;
  }
}

static double run_bare_commits(const char *folder) {
  g_autofree char *path = g_build_filename(folder, "bare.sqlite", NULL);
  g_autofree char *message = make_message(0, 0);
  sqlite3 *database = NULL;
  sqlite3_stmt *insert = NULL;
  sqlite3_open(path, &database);
  sqlite3_exec(database, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (body BLOB)",
               NULL, NULL, NULL);
  sqlite3_prepare_v2(database, "INSERT INTO t VALUES (?)", -1, &insert, NULL);
  sqlite3_bind_blob(insert, 1, message, (int)strlen(message), SQLITE_STATIC);
  commit_for(insert, WARM_UP_SECONDS);
  const double rate = commit_for(insert, seconds);
  sqlite3_finalize(insert);
  sqlite3_close(database);
  return rate;
}

typedef enum {
  BARE_COMMITS,
  ONE_SENDER,
  DIRECT,
  MANY,
  N_CASES,
} Case;

/* The store goes beside the build, since the temporary folder may be in memory, where a sync costs nothing.
 */
static double run_case(Case which) {
  g_autofree char *folder = g_mkdtemp(g_build_filename(RW_BUILD_DIR, "bench-XXXXXX", NULL));
  const double rate = which == BARE_COMMITS
                          ? run_bare_commits(folder)
                          : run_messages(which == DIRECT ? NULL : folder, which == MANY ? MANY_SENDERS : 1);
  remove_folder(folder);
  return rate;
}

static int compare_rates(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
  if (argc > 1)
    seconds = g_ascii_strtod(argv[1], NULL);
  double rates[N_CASES][ROUNDS];
  for (int round = 0; round < ROUNDS; round++)
    for (Case which = 0; which < N_CASES; which++)
      rates[which][round] = run_case(which);

  static const char *const names[N_CASES] = {"Limit: bare synced one-row SQLite commits", "Relay, 1 sender",
                                             "Limit: one sender straight to the receiver",
                                             "Relay, 32 senders"};
  static const int targets[N_CASES] = {[ONE_SENDER] = 40, [MANY] = 25};
  g_print("%-44s %9s  %-15s  %s\n", "Messages a second", "median", "range", "share of the limit above");
  for (Case which = 0; which < N_CASES; which++) {
    qsort(rates[which], ROUNDS, sizeof(double), compare_rates);
    g_print("%-44s %9.0f  %6.0f - %6.0f", names[which], rates[which][ROUNDS / 2], rates[which][0],
            rates[which][ROUNDS - 1]);
    if (targets[which]) {
      const double share = 100 * rates[which][ROUNDS / 2] / rates[which - 1][ROUNDS / 2];
      g_print("  %.0f%% (target %d%%%s)", share, targets[which], share >= targets[which] ? "" : ", MISSED");
    }
    g_print("\n");
  }
  return 0;
}
