#include "app/cli/command.h"
#include "app/cli/reading.h"
#include "engine/core/error.h"
#include "engine/formats/convert-batch.h"
#include "engine/formats/reader.h"

#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define BUFFER_SIZE ((gsize)64 * 1024)

typedef struct {
  const RwFormat *from; /* NULL to tell it from each file */
  RwEncoding encoding;
  const RwFormat *to;
  char **files;
} Job;

static RwExit report(const char *name, guint line, const GError *error) {
  if (error->domain == G_IO_ERROR)
    return rw_command_fail("%s", error->message);
  g_printerr("%s:%u: error: %s\n", name, line, error->message);
  return RW_EXIT_FINDINGS;
}

/* Text outside any message would be lost, so it is an error here. */
static RwExit convert_file(const Job *job, const char *argument, RwConverter *converter) {
  g_autofree char *name = g_filename_display_name(argument);
  g_autoptr(GFile) file = g_file_new_for_path(g_str_equal(argument, "-") ? "/dev/stdin" : argument);
  g_autoptr(GError) error = NULL;
  g_autoptr(RwReader) reader = rw_reader_open(file, job->from, job->encoding, &error);
  RwRead read = {.line = 1};
  gboolean has_messages = FALSE;
  while (!error && rw_reader_next(reader, &read, &error) && read.kind != RW_READ_END) {
    if (read.warning)
      g_printerr("%s:%u: warning: %s\n", name, read.line, read.warning);
    if (read.kind == RW_READ_STRAY)
      rw_fail(&error, RW_ERROR_INVALID, _("This text belongs to no message"));
    if (read.kind == RW_READ_MESSAGE)
      has_messages = rw_converter_add(converter, read.message, &error);
  }
  if (!error && !has_messages && !rw_reader_has_envelope(reader) && !rw_reader_get_format(reader)->is_tabular)
    rw_fail(&error, RW_ERROR_INVALID, _("The file holds no message"));
  return error ? report(name, read.line, error) : RW_EXIT_OK;
}

static RwExit convert_files(const Job *job, int fd) {
  g_autoptr(GOutputStream) raw = g_unix_output_stream_new(fd, FALSE);
  g_autoptr(GOutputStream) out = g_buffered_output_stream_new_sized(raw, BUFFER_SIZE);
  g_autoptr(RwConverter) converter = rw_converter_new(job->to, out);
  for (char **file = job->files; *file; file++) {
    const RwExit status = convert_file(job, *file, converter);
    if (status != RW_EXIT_OK)
      return status;
  }
  g_autoptr(GError) error = NULL;
  if (rw_converter_finish(converter, &error) && g_output_stream_close(out, NULL, &error))
    return RW_EXIT_OK;
  return rw_command_fail("%s", error->message);
}

static RwExit fail_writing(const char *path) {
  const char *reason = g_strerror(errno);
  g_autofree char *name = g_filename_display_name(path);
  return rw_command_fail(_("Cannot write %s: %s"), name, reason);
}

/* A device or a pipe is written to, and not replaced. */
static RwExit convert_into_device(const Job *job, const char *path) {
  const int fd = g_open(path, O_WRONLY | O_CLOEXEC, 0);
  if (fd < 0)
    return fail_writing(path);
  const RwExit status = convert_files(job, fd);
  close(fd);
  return status;
}

/* The new file takes the place and the mode of the old one, also behind a link. */
static RwExit convert_into(const Job *job, const char *path) {
  GStatBuf old;
  const gboolean exists = g_stat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    return convert_into_device(job, path);
  g_autofree char *target = exists ? realpath(path, NULL) : g_strdup(path);
  g_autofree char *draft = target ? g_strconcat(target, ".XXXXXX", NULL) : NULL;
  const int fd = draft ? g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, exists ? 0600 : 0666) : -1;
  if (fd < 0)
    return fail_writing(path);
  RwExit status = convert_files(job, fd);
  if (status == RW_EXIT_OK &&
      ((exists && fchmod(fd, old.st_mode & 0777) != 0) || fsync(fd) != 0 || g_rename(draft, target) != 0))
    status = fail_writing(path);
  close(fd);
  if (status != RW_EXIT_OK)
    g_unlink(draft);
  return status;
}

static RwExit run(const RwCommand *command, GStrv *arguments) {
  g_auto(RwReadingOptions) reading = {0};
  g_autofree char *to = NULL;
  g_autofree char *output = NULL;
  const GOptionEntry options[] = {
      {"to", 't', 0, G_OPTION_ARG_FILENAME, &to, N_("The name of the format to write, or a .format.xml file"),
       N_("FORMAT")},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("Write this file, and not standard output"),
       N_("FILE")},
      RW_READING_OPTION_ENTRIES(reading),
      G_OPTION_ENTRY_NULL,
  };
  if (!rw_command_parse(command, arguments, options, 1, G_MAXUINT))
    return RW_EXIT_TROUBLE;
  if (!to)
    return rw_command_fail(_("Name the format to write, as in --to json"));
  g_autoptr(GError) error = NULL;
  Job job = {.to = rw_command_find_format(to, &error), .files = *arguments + 1};
  if (!job.to || !rw_reading_options_resolve(&reading, &job.from, &job.encoding, &error))
    return rw_command_fail("%s", error->message);
  return output && !g_str_equal(output, "-") ? convert_into(&job, output)
                                             : convert_files(&job, STDOUT_FILENO);
}

const RwCommand rw_convert_command = {"convert", N_("--to FORMAT FILE…"),
                                      N_("Write messages in another format"), run};
