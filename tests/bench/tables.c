/* How long a lookup table takes to load, and a lookup in it. docs/tables.md has the figures. */

#include "engine/lookup/table.h"

#include <stdio.h>
#include <time.h>

#define LOOKUPS 1000000U
#define KEY_SIZE 16

/* Of the processor, so that other programs count for less. */
static double seconds(void) {
  return (double)clock() / CLOCKS_PER_SEC;
}

static GBytes *make_table(guint rows) {
  GString *text = g_string_new("code,loinc,name,unit\n");
  for (guint i = 0; i < rows; i++)
    g_string_append_printf(text, "C%07u,%u-%u,\"Observation %u, in serum\",mmol/L\n", i, i * 7, i % 10, i);
  return g_string_free_to_bytes(text);
}

static void measure(guint rows) {
  g_autoptr(GBytes) bytes = make_table(rows);
  g_autofree char *keys = g_malloc_n(LOOKUPS, KEY_SIZE);
  for (gsize i = 0; i < LOOKUPS; i++)
    g_snprintf(keys + i * KEY_SIZE, KEY_SIZE, "C%07d", g_random_int_range(0, (gint32)rows));

  const double start = seconds();
  RwTable *table = rw_table_new(bytes, &(guint){0}, NULL);
  const RwTableIndex *index = rw_table_get_index(table, &(guint){0}, 1);
  const double loaded = seconds();
  for (gsize i = 0; i < LOOKUPS; i++) {
    const char *key = keys + i * KEY_SIZE;
    g_free(rw_table_get_cell(table, rw_table_index_find(index, &key), 1));
  }
  printf("%u rows, %.1f MB: loaded and indexed in %.1f ms, %.0f ns a lookup\n", rows,
         (double)g_bytes_get_size(bytes) / 1e6, (loaded - start) * 1e3, (seconds() - loaded) * 1e9 / LOOKUPS);
  rw_table_free(table);
}

int main(void) {
  measure(1000);
  measure(600000);
  return 0;
}
