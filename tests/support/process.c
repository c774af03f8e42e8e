#include "tests/support/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>

static GSubprocessLauncher *launcher_new(GSubprocessFlags flags) {
  GSubprocessLauncher *launcher = g_subprocess_launcher_new(flags);
  g_subprocess_launcher_setenv(launcher, "XDG_STATE_HOME", g_get_user_state_dir(), TRUE);
  g_subprocess_launcher_setenv(launcher, "LC_ALL", "C", TRUE);
  g_subprocess_launcher_setenv(
      launcher, "LSAN_OPTIONS",
      "suppressions='" RW_SOURCE_DIR "/tests/support/leaks.supp':print_suppressions=0", FALSE);
  return launcher;
}

RwResult rw_process_run(const char *const *argv) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GSubprocessLauncher) launcher =
      launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autoptr(GSubprocess) process = g_subprocess_launcher_spawnv(launcher, argv, &error);
  g_assert_no_error(error);
  RwResult result = {0};
  g_subprocess_communicate_utf8(process, NULL, NULL, &result.out, &result.err, &error);
  g_assert_no_error(error);
  if (!g_subprocess_get_if_exited(process))
    g_error("%s crashed: %s", argv[0], result.err);
  result.status = g_subprocess_get_exit_status(process);
  return result;
}

void rw_result_clear(RwResult *result) {
  g_clear_pointer(&result->out, g_free);
  g_clear_pointer(&result->err, g_free);
}

/* A test that fails leaves no engine behind. */
static void prepare_child(gpointer file_size_limit) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (file_size_limit)
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){GPOINTER_TO_SIZE(file_size_limit), RLIM_INFINITY});
}

GSubprocess *rw_process_start_engine(const char *log, gsize file_size_limit, const char *const *arguments) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, RW_CLI_PATH, "run", NULL);
  g_strv_builder_addv(builder, (const char **)arguments);
  g_auto(GStrv) argv = g_strv_builder_end(builder);

  g_autoptr(GError) error = NULL;
  g_autoptr(GSubprocessLauncher) launcher = launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_subprocess_launcher_take_stderr_fd(launcher, open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  g_subprocess_launcher_set_child_setup(launcher, prepare_child, GSIZE_TO_POINTER(file_size_limit), NULL);
  GSubprocess *engine = g_subprocess_launcher_spawnv(launcher, (const char *const *)argv, &error);
  g_assert_no_error(error);

  char line[sizeof "ready\n"] = "";
  g_input_stream_read_all(g_subprocess_get_stdout_pipe(engine), line, sizeof line - 1, NULL, NULL, NULL);
  g_autofree char *said = NULL;
  if (!g_str_equal(line, "ready\n") && g_file_get_contents(log, &said, NULL, NULL))
    g_error("The engine did not start: %s", said);
  return engine;
}

void rw_process_stop(GSubprocess *engine) {
  g_autoptr(GError) error = NULL;
  g_subprocess_send_signal(engine, SIGTERM);
  g_subprocess_wait_check(engine, NULL, &error);
  g_assert_no_error(error);
  g_object_unref(engine);
}

void rw_process_kill(GSubprocess *engine) {
  g_subprocess_force_exit(engine);
  g_assert_true(g_subprocess_wait(engine, NULL, NULL));
  g_assert_cmpint(g_subprocess_get_term_sig(engine), ==, SIGKILL);
  g_object_unref(engine);
}
