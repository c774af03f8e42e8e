#pragma once

/* What the tests of EDI, CSV and flat files share. All that these return lasts until the test ends. */

#include "engine/core/structure.h"
#include "engine/formats/formats.h"
#include "engine/formats/reader.h"
#include "tests/support/support.h"

#define assert_get(message, path, value) g_assert_cmpstr(rw_test_get(message, path), ==, value)
#define assert_edit(message, kind, path, value, text) \
  g_assert_cmpstr(rw_test_text(rw_test_edit(message, kind, path, value, NULL)), ==, text)
#define assert_edit_fails(message, kind, path, value, part)            \
  G_STMT_START {                                                       \
    GError *failure = NULL;                                            \
    g_assert_null(rw_test_edit(message, kind, path, value, &failure)); \
    rw_assert_invalid(&failure, part);                                 \
  }                                                                    \
  G_STMT_END

static inline RwMessage *keep(RwMessage *message) {
  if (message)
    g_test_queue_destroy((GDestroyNotify)rw_message_unref, message);
  return message;
}

static inline RwMessage *make_in(const RwFormat *format, const char *text, const char *charset) {
  g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
  return keep(rw_message_new(format, bytes, (RwEncoding){charset, FALSE}));
}

static inline RwMessage *make(const RwFormat *format, const char *text) {
  return make_in(format, text, NULL);
}

static inline const RwFormat *define(const char *text) {
  g_autoptr(GError) error = NULL;
  const RwFormat *format = rw_format_define_from_text(text, &error);
  g_assert_no_error(error);
  return format;
}

/* The error's line and text. */
static inline const char *fail_defining(const char *text) {
  guint line = 0;
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
  g_autoptr(xmlDoc) document = rw_xml_parse(bytes, "format", &line, NULL);
  g_assert_null(rw_format_define(document, &line, &error));
  return rw_test_format("%u: %s", line, error->message);
}

static inline const char *fail_getting(const RwMessage *message, const char *text) {
  g_autoptr(GError) error = NULL;
  g_autoptr(RwPath) path = rw_path_parse(rw_message_get_format(message), text, &error);
  g_assert_null(path ? rw_message_get_values(message, path, &error) : NULL);
  return rw_test_format("%s", error->message);
}

static inline guint count_at(const RwMessage *message, const char *text) {
  guint count = 0;
  g_autoptr(RwPath) path = rw_path_parse(rw_message_get_format(message), text, NULL);
  g_assert_true(rw_message_count(message, path, &count, NULL));
  return count;
}

/* The findings, each on a line. */
static inline const char *validate(const RwMessage *message) {
  g_autoptr(GPtrArray) findings = rw_message_validate(message, NULL);
  g_ptr_array_add(findings, NULL);
  return rw_test_keep(g_strjoinv("\n", (char **)findings->pdata));
}

typedef struct {
  RwMessage **messages;
  guint count;
  guint strays;
  const char *warnings; /* each on a line, after its line number */
  gboolean has_envelope;
} Split;

static inline Split split(const RwFormat *format, const char *text) {
  g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
  g_autoptr(RwReader) reader = rw_reader_new(bytes, format, (RwEncoding){0}, NULL);
  GPtrArray *messages = rw_message_array_new();
  GString *warnings = g_string_new(NULL);
  guint strays = 0;
  for (RwRead read = {0}; read.kind != RW_READ_END;) {
    g_assert_true(rw_reader_next(reader, &read, NULL));
    if (read.warning)
      g_string_append_printf(warnings, "%u: %s\n", read.line, read.warning);
    if (read.kind == RW_READ_MESSAGE)
      g_ptr_array_add(messages, rw_message_ref(read.message));
    strays += read.kind == RW_READ_STRAY;
  }
  g_test_queue_destroy((GDestroyNotify)g_ptr_array_unref, messages);
  return (Split){(RwMessage **)messages->pdata, messages->len, strays,
                 rw_test_keep(g_string_free(warnings, FALSE)), rw_reader_has_envelope(reader)};
}

/* A message put together from pairs of a path and a value, as a map does it. */
static inline RwMessage *assemble(const RwFormat *format, const char *const *pairs, GError **error) {
  g_autoptr(RwPart) root = rw_part_new("", format->root_shape);
  for (; *pairs; pairs += 2) {
    g_autoptr(RwPath) path = rw_path_parse(format, pairs[0], NULL);
    g_autoptr(GArray) steps = rw_path_steps_new();
    g_assert_true(format->steps(path, steps, NULL));
    rw_part_set(rw_part_reach(root, steps), pairs[1], RW_SHAPE_TEXT);
  }
  return keep(rw_message_with_part(make(format, ""), format, root, error));
}

/* Binding the wildcards of its pattern to the numbers in its path gives that path. */
static inline void check_pattern(const RwFormat *format, const RwField *field) {
  g_autofree char *bound = g_strdup(field->pattern);
  for (const char *at = rw_span_end(rw_span_of_string(field->path)); at > field->path; at--) {
    if (at[-1] != '[' || !strstr(bound, "[*]"))
      continue;
    g_autofree char *before = bound;
    bound = rw_path_bind(format, before, (guint)g_ascii_strtoull(at, NULL, 10) - 1);
  }
  g_assert_cmpstr(bound, ==, field->path);
}

typedef gboolean (*MayDiffer)(const char *path, const char *before, const char *after);

static inline void check_fields(const RwMessage *message, const RwField *parent, const RwMessage *rebuilt,
                                MayDiffer may_differ) {
  g_autoptr(GArray) fields = rw_message_list_fields(message, parent, RW_FIELDS_PRESENT, NULL);
  for (guint i = 0; i < fields->len; i++) {
    const RwField *field = &g_array_index(fields, RwField, i);
    check_pattern(rw_message_get_format(message), field);
    if (field->shape >= RW_SHAPE_RECORD) {
      check_fields(message, field, rebuilt, may_differ);
      continue;
    }
    g_autofree char *value = rw_message_read_field(message, field, NULL);
    assert_get(message, field->path, value);
    if (!may_differ || !may_differ(field->path, value, rw_test_get(rebuilt, field->path)))
      assert_get(rebuilt, field->path, value);
  }
}

/* The message is written as it came, its fields agree with their paths, and a tree keeps every value. */
static inline void check_round_trip(const RwMessage *message, MayDiffer may_differ) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) written = rw_message_write(message, NULL, &error);
  g_assert_no_error(error);
  g_assert_true(g_bytes_equal(written, rw_message_get_bytes(message)));
  g_autoptr(RwPart) root = rw_message_to_part(message, &error);
  g_assert_no_error(error);
  const RwMessage *rebuilt =
      keep(rw_message_with_part(message, rw_message_get_format(message), root, &error));
  g_assert_no_error(error);
  check_fields(message, NULL, rebuilt, may_differ);
}

static inline void try_everything(const RwMessage *message, const char *const *paths, const char *value) {
  const RwFormat *format = rw_message_get_format(message);
  if (!rw_message_get_index(message, NULL))
    return;
  validate(message);
  g_assert_true(g_utf8_validate(rw_test_keep(rw_message_summarise(message)), -1, NULL));
  g_autoptr(RwPart) root = rw_message_to_part(message, NULL);
  keep(root ? rw_message_with_part(message, format, root, NULL) : NULL);
  for (; *paths; paths++) {
    g_autoptr(RwPath) path = rw_path_parse(format, *paths, NULL);
    g_autoptr(GPtrArray) values = rw_message_get_values(message, path, NULL);
    count_at(message, *paths);
    for (RwEditKind kind = RW_EDIT_SET; kind <= RW_EDIT_REMOVE; kind++)
      keep(rw_message_with_edit(message, &(RwEdit){kind, path, value}, NULL));
  }
}

/* Nothing crashes or hangs on @start followed by any mix of @pieces. */
static inline void check_random_text(const RwFormat *format, const char *start, const char *const *pieces,
                                     const char *const *paths) {
  GRand *random = rw_test_random();
  for (int round = 0; round < 1500; round++) {
    const char *text =
        rw_test_format("%s%s", round % 3 ? start : "", rw_test_keep(rw_test_random_text(random, pieces, 30)));
    const char *value =
        rw_test_keep(g_utf8_make_valid(rw_test_keep(rw_test_random_text(random, pieces, 3)), -1));
    const Split parts = split(format, text);
    try_everything(make(format, text), paths, value);
    for (guint i = 0; i < parts.count; i++)
      try_everything(parts.messages[i], paths, value);
  }
}

/* Any value that is set at @path reads back, and the bytes @before and @after it stay. */
static inline void check_set_then_get(const RwFormat *format, const char *before, const char *old,
                                      const char *after, const char *path, const char *const *pieces) {
  GRand *random = rw_test_random();
  const RwMessage *message = make(format, rw_test_format("%s%s%s", before, old, after));
  for (int round = 0; round < 300; round++) {
    const char *value = rw_test_keep(rw_test_random_text(random, pieces, 5));
    const RwMessage *edited = rw_test_edit(message, RW_EDIT_SET, path, value, NULL);
    assert_get(edited, path, value);
    g_assert_true(g_str_has_prefix(rw_test_text(edited), before));
    g_assert_true(g_str_has_suffix(rw_test_text(edited), after));
  }
}

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
