#include "app/cli/command.h"

#include "config.h"
#include "engine/core/error.h"

#include <glib/gi18n.h>

#define PROGRAM "routewright-cli"

RwExit rw_command_fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_printerr("%s: %s\n", PROGRAM, valid);
  return RW_EXIT_TROUBLE;
}

/* GLib leaves “--” in place when an operand after it starts with a dash. */
static void drop_separator(GStrv arguments) {
  for (char **at = arguments; *at; at++) {
    if (g_str_equal(*at, "--")) {
      g_free(*at);
      memmove(at, at + 1, (g_strv_length(at + 1) + 1) * sizeof *at);
      return;
    }
  }
}

gboolean rw_command_parse(const RwCommand *command, GStrv *arguments, const GOptionEntry *options,
                          guint fewest, guint most) {
  g_autofree char *name = g_strconcat(PROGRAM " ", command->name, NULL);
  g_set_prgname(name);
  g_autoptr(GOptionContext) context = g_option_context_new(_(command->arguments));
  g_option_context_set_summary(context, _(command->summary));
  g_option_context_add_main_entries(context, options, GETTEXT_PACKAGE);
  g_autoptr(GError) error = NULL;
  if (!g_option_context_parse_strv(context, arguments, &error)) {
    rw_command_fail(_("%s. Try “%s --help”"), error->message, name);
    return FALSE;
  }
  drop_separator(*arguments);
  const guint count = g_strv_length(*arguments) - 1;
  if (count < fewest || count > most)
    rw_command_fail(_("Usage: %s [OPTION…] %s"), name, _(command->arguments));
  return count >= fewest && count <= most;
}

void rw_command_print_json(json_object *object) {
  puts(rw_json_write(object));
  json_object_put(object);
}

void rw_command_print_plain(const char *text) {
  for (; *text; text++) {
    if (*text == '\r' || *text == '\n' || *text == '\t')
      fputs(*text == '\r' ? "\\r" : *text == '\n' ? "\\n" : "\\t", stdout);
    else if (g_ascii_iscntrl(*text))
      printf("\\x%02X", (guint)*text);
    else
      putchar_unlocked(*text);
  }
}

void rw_variable_options_clear(RwVariableOptions *options) {
  g_free(options->environment);
  g_strfreev(options->assignments);
}

GHashTable *rw_variable_options_resolve(const RwVariableOptions *options, const RwProject *project,
                                        GError **error) {
  const RwManifest *manifest = rw_project_get_manifest(project);
  g_autoptr(GHashTable) variables = rw_manifest_resolve_variables(manifest, options->environment, error);
  for (char **assignment = options->assignments; variables && assignment && *assignment; assignment++) {
    g_auto(GStrv) parts = g_strsplit(*assignment, "=", 2);
    if (g_strv_length(parts) != 2) {
      rw_fail(error, RW_ERROR_INVALID, _("--set needs VAR=VALUE"));
      return NULL;
    }
    /* A broken project.xml is reported for what it is, and not as a missing variable. */
    if (!rw_manifest_find_variable(manifest, parts[0]) &&
        rw_project_find_file(project, RW_MANIFEST_PATH)->problems->len == 0) {
      rw_fail(error, RW_ERROR_INVALID, _("The project has no variable “%s”"), parts[0]);
      return NULL;
    }
    g_hash_table_insert(variables, g_strdup(parts[0]), g_strdup(parts[1]));
  }
  return g_steal_pointer(&variables);
}

char *rw_command_name_folder(const char *project_argument) {
  g_autofree char *folder = g_file_test(project_argument, G_FILE_TEST_IS_DIR)
                                ? g_strdup(project_argument)
                                : g_path_get_dirname(project_argument);
  return g_filename_display_name(g_str_equal(folder, ".") ? "" : folder);
}
