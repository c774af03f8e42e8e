#include "app/cli/command.h"
#include "engine/store/history.h"

#include <glib/gi18n.h>

#define PAGE_SIZE 1000

static char *format_time(gint64 at) {
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(at / G_USEC_PER_SEC);
  return g_date_time_format(time, "%FT%T%:z");
}

static void print_json(const RwErrorRow *row, const char *time) {
  json_object *object = json_object_new_object();
  json_object_object_add(object, "id", json_object_new_int64(row->id));
  json_object_object_add(object, "message", json_object_new_int64(row->message_id));
  json_object_object_add(object, "time", rw_json_string(time));
  json_object_object_add(object, "route", rw_json_string(row->route));
  json_object_object_add(object, "component", rw_json_string(row->component));
  json_object_object_add(object, "category", rw_json_string(row->is_fault ? "fault" : "business"));
  json_object_object_add(object, "summary", rw_json_string(row->summary));
  json_object_object_add(object, "cause", rw_json_string(row->cause));
  rw_command_print_json(object);
}

static void print_line(const RwErrorRow *row, const char *time) {
  g_autofree char *line =
      g_strdup_printf("%" G_GINT64_FORMAT "  %s  %s/%s  %s%s%s", row->id, time, row->route, row->component,
                      row->summary, *row->summary ? "  " : "", row->cause);
  rw_command_print_plain(g_strdelimit(line, "\n", ' '));
  putchar('\n');
}

static RwExit list(RwStore *store, gboolean json) {
  for (gint64 last = 0;;) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) rows = rw_history_list_errors(store, RW_OLDEST_FIRST, last, PAGE_SIZE, &error);
    if (!rows)
      return rw_command_fail("%s", error->message);
    if (rows->len == 0 && last == 0 && !json)
      g_printerr("%s\n", _("The Error Queue is empty."));
    if (rows->len == 0)
      return RW_EXIT_OK;
    for (guint i = 0; i < rows->len; i++) {
      const RwErrorRow *row = rows->pdata[i];
      g_autofree char *time = format_time(row->at);
      (json ? print_json : print_line)(row, time);
      last = row->id;
    }
  }
}

static RwExit run(const RwCommand *command, GStrv *arguments) {
  g_autofree char *folder = NULL;
  gboolean json = FALSE;
  const GOptionEntry options[] = {
      {"store", 0, 0, G_OPTION_ARG_FILENAME, &folder, N_("The folder of the store"), N_("DIR")},
      {"json", 0, 0, G_OPTION_ARG_NONE, &json, N_("Print one JSON object a line"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!rw_command_parse(command, arguments, options, 1, 1))
    return RW_EXIT_TROUBLE;
  if (!g_str_equal((*arguments)[1], "list"))
    return rw_command_fail(_("There is no action “%s”. The valid one is: list"), (*arguments)[1]);
  if (!folder)
    return rw_command_fail(_("Name the store with --store DIR. “run” prints its folder when it starts"));
  g_autoptr(GError) error = NULL;
  g_autoptr(RwStore) store = rw_store_open_for_reading(folder, &error);
  return store ? list(store, json) : rw_command_fail("%s", error->message);
}

const RwCommand rw_queue_command = {"queue", N_("list --store DIR"),
                                    N_("List the Error Queue, also while an engine runs"), run};
