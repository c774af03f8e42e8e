#include "engine/formats/json/private.h"
#include "engine/formats/raw.h"

#include <glib/gi18n.h>

#define SUMMARY_LENGTH 60

/* A CSV or log file may start with a bracket too, so the first value must be one as far as it is there. */
static gboolean recognise(RwSpan head) {
  const RwSpan text = rw_skip_preamble(head);
  if (!rw_span_has_prefix(text, "["))
    return rw_span_has_prefix(text, "{");
  const RwJsonScan scan = rw_json_scan(text, NULL);
  return !scan.flaw || scan.at > rw_skip_blanks(text.data + 1, rw_span_end(text));
}

static void free_index(RwIndex *index) {
  RwJsonIndex *json = (RwJsonIndex *)index;
  rw_decoded_clear(&json->decoded);
  g_array_unref(json->nodes);
  g_free(json);
}

static RwIndex *make_index(const RwFormat *format, GBytes *bytes, RwEncoding encoding, GError **error) {
  RwJsonIndex *json = g_new(RwJsonIndex, 1);
  json->nodes = g_array_new(FALSE, FALSE, sizeof(RwJsonNode));
  if (rw_decoded_init(&json->decoded, bytes, encoding, error) &&
      rw_json_check(json->decoded.text, json->nodes, error))
    return (RwIndex *)json;
  free_index((RwIndex *)json);
  return NULL;
}

static RwSource get_source(const RwIndex *index) {
  return (RwSource){((const RwJsonIndex *)index)->decoded.text, "UTF-8"};
}

static char *to_text(const RwIndex *index, GError **error) {
  return rw_source_to_text(get_source(index), error);
}

static GBytes *write_bytes(const RwIndex *index, const char *charset, GError **error) {
  return rw_source_write(((const RwJsonIndex *)index)->decoded.bytes, get_source(index), charset, error);
}

/* The start of the text, on one line. */
static char *summarise(const RwIndex *index) {
  const RwJsonIndex *json = (const RwJsonIndex *)index;
  const RwSpan text = rw_json_span(json, rw_json_root(json));
  GString *summary = g_string_new(NULL);
  const char *at = text.data;
  for (guint length = 0; at < rw_span_end(text) && length < SUMMARY_LENGTH; length++) {
    g_string_append_unichar(summary, rw_is_blank(*at) ? ' ' : g_utf8_get_char(at));
    at = rw_is_blank(*at) ? rw_skip_blanks(at, rw_span_end(text)) : g_utf8_next_char(at);
  }
  return g_string_free(g_string_append(summary, at < rw_span_end(text) ? "…" : ""), FALSE);
}

/* The template has the quotes. */
static gboolean escape(const RwFormat *format, const char *text, GString *out, GError **error) {
  rw_json_escape(text, out);
  return TRUE;
}

const RwFormat rw_json_format = {
    .name = "json",
    .title = N_("JSON"),
    .extensions = (const char *const[]){".json", ".jsonl", ".ndjson", NULL},
    .root_shape = RW_SHAPE_TEXT,
    .counts_from_zero = TRUE,
    .recognise = recognise,
    .split = rw_json_split,
    .parse_path = rw_json_parse_path,
    .clear_path = rw_json_clear_path,
    .index = make_index,
    .free_index = free_index,
    .get = rw_json_get,
    .shape_at = rw_json_shape_at,
    .find_nulls = rw_json_find_nulls,
    .count = rw_json_count,
    .edit = rw_json_edit,
    .to_text = to_text,
    .from_text = rw_plain_from_text,
    .write = write_bytes,
    .summarise = summarise,
    .source = get_source,
    .list = rw_json_list,
    .read = rw_json_read,
    .steps = rw_json_steps,
    .assemble = rw_json_assemble,
    .escape = escape,
};
