#pragma once

/* Runs a script on one message, with a virtual clock. */

#include "engine/script/script.h"
#include "tests/support/support.h"

#define SAMPLE H("M1") "\rPID|1||A1~B2||Doe^Jo\r"

/* 2024-01-01 12:00 UTC */
#define SCRIPT_EPOCH ((gint64)1704110400 * G_USEC_PER_SEC)

typedef struct {
  GArray *emitted; /* RwEmitted */
  char *log;
  GError *error;
} Outcome;

static inline void outcome_clear(Outcome *outcome) {
  g_array_unref(outcome->emitted);
  g_free(outcome->log);
  g_clear_error(&outcome->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

static inline RwScript *compile(const char *source, GError **error) {
  g_autoptr(GBytes) bytes = g_bytes_new(source, strlen(source));
  return rw_script_new("routes/test.js", bytes, rw_test_scope(), error);
}

static inline Outcome run_script(const RwScript *script, const char *text, guint32 seed) {
  g_autoptr(RwClock) clock = rw_clock_new_virtual(SCRIPT_EPOCH, seed);
  g_autoptr(RwMessage) plain = rw_test_message(text);
  g_autoptr(RwMessage) message = rw_message_with_property(plain, "ward", "A");
  Outcome outcome = {rw_emitted_array_new(), NULL, NULL};
  RwVisit visit = {.message = message, .clock = clock, .emitted = outcome.emitted};
  const gboolean ok = rw_script_run(script, &visit, &outcome.error);
  g_assert_cmpint(ok, ==, outcome.error == NULL);
  outcome.log = visit.log ? g_string_free(visit.log, FALSE) : NULL;
  return outcome;
}

static inline Outcome run(const char *source) {
  g_autoptr(GError) error = NULL;
  g_autoptr(RwScript) script = compile(source, &error);
  g_assert_no_error(error);
  return run_script(script, SAMPLE, 1);
}

/* What log() shows for @expression, in which `m` is the input and `out` a copy of it. */
static inline const char *evaluate(const char *expression) {
  g_auto(Outcome) outcome =
      run(rw_test_format("const m = input[0], out = output.append(m); log(%s);", expression));
  g_assert_no_error(outcome.error);
  return rw_test_keep(g_strdup(outcome.log));
}

#define assert_gives(expression, expected) g_assert_cmpstr(evaluate(expression), ==, expected)
