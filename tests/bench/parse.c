/* Parsing an HL7 message and reading five fields. ./dev bench passes HAPI's nanoseconds for the same. */

#include "engine/core/message.h"
#include "engine/formats/hl7/hl7.h"

#include <time.h>

#define SAMPLE RW_SOURCE_DIR "/data/examples/relay/samples/01-admit.hl7"
#define ROUNDS 30
#define MESSAGES 20000
#define TARGET 20

static const char *const paths[] = {"MSH-9.1", "MSH-10", "PID-3.1", "PID-5.1", "PV1-2"};

static double read_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* The paths are parsed each time, as HAPI's Terser does. */
static void read_message(GBytes *bytes) {
  g_autoptr(RwMessage) message = rw_message_new(&rw_hl7_format, bytes, (RwEncoding){0});
  for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
    g_autoptr(RwPath) path = rw_path_parse(&rw_hl7_format, paths[i], NULL);
    g_autoptr(GPtrArray) values = rw_message_get_values(message, path, NULL);
    g_assert(values && values->pdata[0]);
  }
}

int main(int argc, char **argv) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(SAMPLE, FALSE, NULL);
  g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
  double best = G_MAXDOUBLE;
  for (int round = 0; round < ROUNDS; round++) {
    const double start = read_clock();
    for (int i = 0; i < MESSAGES; i++)
      read_message(bytes);
    const double each = (read_clock() - start) / MESSAGES;
    best = MIN(best, each);
  }

  g_print("Parsing %zu bytes and reading five fields, in processor time\n", g_bytes_get_size(bytes));
  g_print("  Routewright %8.2f us\n", best / 1000);
  if (argc < 2)
    return 0;
  const double peer = g_ascii_strtod(argv[1], NULL);
  g_print("  HAPI        %8.2f us\n  Ratio       %8.0f (target %d)\n", peer / 1000, peer / best, TARGET);
  return peer / best < TARGET;
}
