#pragma once

/* What the tests of XML and JSON share. Each message lasts until the test ends. */

#include "engine/core/structure.h"
#include "engine/formats/json/json.h"
#include "engine/formats/xml/xml.h"
#include "tests/support/support.h"

#define assert_get(message, path, value) g_assert_cmpstr(rw_test_get(message, path), ==, value)

static inline RwMessage *kept(RwMessage *message) {
  if (message)
    g_test_queue_destroy((GDestroyNotify)rw_message_unref, message);
  return message;
}

static inline RwMessage *message_in(const RwFormat *format, const char *text) {
  g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
  return kept(rw_message_new(format, bytes, (RwEncoding){0}));
}

static inline RwMessage *json(const char *text) {
  return message_in(&rw_json_format, text);
}

static inline RwMessage *xml(const char *text) {
  return message_in(&rw_xml_format, text);
}

/* With each “'” as a double quote, to keep the JSON in tests readable. */
static inline const char *quoted(const char *text) {
  return rw_test_keep(g_strdelimit(g_strdup(text), "'", '"'));
}

/* The one that is refused: it is in a Windows character set, which JSON cannot declare. */
#define REFUSED_FILE "fhir/fhir-converter/bundle.json"
#define REFUSED_REASON "Line 125, column 34: This is not UTF-8 text"

/* The paths of the other public C-CDA and FHIR files; NULL, with the test skipped, where they are not at
 * hand. */
static inline const char *const *list_corpus(void) {
  const char *manifest = rw_test_corpus_path("MANIFEST.tsv");
  if (!manifest)
    return NULL;
  g_auto(GStrv) rows = g_strsplit(rw_test_read(manifest), "\n", -1);
  GPtrArray *paths = g_ptr_array_new_null_terminated(0, NULL, TRUE);
  g_test_queue_destroy((GDestroyNotify)g_ptr_array_unref, paths);
  for (char **row = rows; *row; row++)
    if ((g_str_has_prefix(*row, "ccda/") || g_str_has_prefix(*row, "fhir/")) &&
        !g_str_has_prefix(*row, REFUSED_FILE))
      g_ptr_array_add(paths, (char *)rw_test_corpus_path(g_strdelimit(*row, "\t", '\0')));
  g_assert_cmpuint(paths->len, >, 0);
  return (const char *const *)paths->pdata;
}
