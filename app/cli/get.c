#include "app/cli/command.h"
#include "app/cli/reading.h"
#include "engine/formats/reader.h"

#include <glib/gi18n.h>

typedef struct {
  const char *path;
  gboolean json;
  const RwFormat *format; /* NULL to tell it from each file */
  RwEncoding encoding;
} Query;

static void print_values(const Query *query, const RwPath *path, const GPtrArray *values) {
  if (query->json) {
    json_object *result = path->many ? json_object_new_array() : rw_json_string(values->pdata[0]);
    for (guint i = 0; path->many && i < values->len; i++)
      json_object_array_add(result, rw_json_string(values->pdata[i]));
    rw_command_print_json(result);
    return;
  }
  for (guint i = 0; i < values->len; i++) {
    if (i > 0)
      putchar('\t');
    rw_command_print_plain(values->pdata[i] ? values->pdata[i] : "");
  }
  putchar('\n');
}

static void report(const char *name, guint line, const char *severity, const char *text) {
  g_printerr("%s:%u: %s: %s\n", name, line, severity, text);
}

static RwExit print_messages(const Query *query, RwReader *reader, const RwPath *path, const char *name) {
  RwExit status = RW_EXIT_OK;
  g_autoptr(GError) error = NULL;
  gboolean has_messages = FALSE;
  RwRead read = {.line = 1};
  while (rw_reader_next(reader, &read, &error) && read.kind != RW_READ_END) {
    if (read.warning)
      report(name, read.line, "warning", read.warning);
    if (read.kind == RW_READ_STRAY)
      report(name, read.line, "warning", _("This text belongs to no message, and was passed over"));
    if (read.kind != RW_READ_MESSAGE)
      continue;
    has_messages = TRUE;
    g_autoptr(GError) flaw = NULL;
    g_autoptr(GPtrArray) values = rw_message_get_values(read.message, path, &flaw);
    if (values)
      print_values(query, path, values);
    else
      report(name, read.line, "error", flaw->message);
    status = values ? status : RW_EXIT_FINDINGS;
  }
  /* A batch may be empty: that is how a sender says that there is nothing today. */
  if (!error && (has_messages || rw_reader_has_envelope(reader)))
    return status;
  report(name, error ? read.line : 1, "error", error ? error->message : _("The file holds no message"));
  return RW_EXIT_FINDINGS;
}

static RwExit print_file(const Query *query, const char *argument) {
  g_autofree char *name = g_filename_display_name(argument);
  g_autoptr(GFile) file = g_file_new_for_path(g_str_equal(argument, "-") ? "/dev/stdin" : argument);
  g_autoptr(GError) error = NULL;
  g_autoptr(RwReader) reader = rw_reader_open(file, query->format, query->encoding, &error);
  if (!reader && error->domain != G_IO_ERROR) {
    report(name, 1, "error", error->message);
    return RW_EXIT_FINDINGS;
  }
  g_autoptr(RwPath) path = reader ? rw_path_parse(rw_reader_get_format(reader), query->path, &error) : NULL;
  return path ? print_messages(query, reader, path, name) : rw_command_fail("%s", error->message);
}

static RwExit run(const RwCommand *command, GStrv *arguments) {
  Query query = {0};
  g_auto(RwReadingOptions) reading = {0};
  const GOptionEntry options[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &query.json,
       N_("Print a JSON string, null where absent, or an array for [*]"), NULL},
      RW_READING_OPTION_ENTRIES(reading),
      G_OPTION_ENTRY_NULL,
  };
  if (!rw_command_parse(command, arguments, options, 2, G_MAXUINT))
    return RW_EXIT_TROUBLE;
  g_autoptr(GError) error = NULL;
  if (!rw_reading_options_resolve(&reading, &query.format, &query.encoding, &error))
    return rw_command_fail("%s", error->message);
  query.path = (*arguments)[1];
  RwExit worst = RW_EXIT_OK;
  for (char **file = *arguments + 2; *file; file++) {
    const RwExit status = print_file(&query, *file);
    worst = MAX(worst, status);
  }
  return worst;
}

const RwCommand rw_get_command = {"get", N_("PATH FILE…"), N_("Print a field of every message in some files"),
                                  run};
