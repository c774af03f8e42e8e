#pragma once

/* The command-line program, run as users run it. */

#include <gio/gio.h>

typedef struct {
  int status;
  char *out;
  char *err;
} RwResult;

/* The first argument is the program. */
RwResult rw_process_run(const char *const *argv);
void rw_result_clear(RwResult *result);

#define RW_CLI(...) rw_process_run((const char *const[]){RW_CLI_PATH, __VA_ARGS__, NULL})

/* Starts `run` with these arguments, and returns once it has printed “ready”. Its log is added to the file
 * @log, and with a @file_size_limit other than 0 it cannot write past that many bytes of any file. */
GSubprocess *rw_process_start_engine(const char *log, gsize file_size_limit, const char *const *arguments);
/* Ends it with SIGTERM, checks that it exits with 0, and drops the reference. */
void rw_process_stop(GSubprocess *engine);
/* The same with SIGKILL. */
void rw_process_kill(GSubprocess *engine);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RwResult, rw_result_clear)
