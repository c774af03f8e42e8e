/* The latest entries of the Error Queue. */

#include "ui/panes/panes.h"
#include "ui/widgets/rows.h"
#include "ui/widgets/table.h"

#include <glib/gi18n.h>

struct _RwErrorQueue {
  RwPane parent;
  RwMessageTable table;
};

G_DEFINE_FINAL_TYPE(RwErrorQueue, rw_error_queue, RW_TYPE_PANE)

static void on_listed(RwPane *pane) {
  RwMessageTable *table = &RW_ERROR_QUEUE(pane)->table;
  const GPtrArray *errors = rw_session_get_errors(pane->session);
  RwRowWriter rows = rw_message_table_begin(table);
  for (guint i = 0; errors && i < errors->len; i++) {
    const RwErrorRow *error = errors->pdata[i];
    const RwRow place = rw_row_for_address(rw_pane_get_project(pane), error->route, error->component);
    g_autofree char *time = rw_format_moment(error->at);
    g_autofree char *line = g_strndup(error->cause, strcspn(error->cause, "\n"));
    rw_rows_write(&rows, (RwRow){.icon = "dialog-error-symbolic",
                                 .tone = "error",
                                 .title = line,
                                 .detail = error->summary,
                                 .where = place.title,
                                 .aside = time,
                                 .tooltip = error->cause,
                                 .place = place.place,
                                 .number = error->message_id});
  }
  rw_message_table_finish(table, &rows);
}

static void on_traced(RwPane *pane) {
  rw_message_table_follow(&RW_ERROR_QUEUE(pane)->table);
}

static void rw_error_queue_class_init(RwErrorQueueClass *class) {
  RW_PANE_CLASS(class)->on[RW_ON_LISTED] = on_listed;
  RW_PANE_CLASS(class)->on[RW_ON_TRACED] = on_traced;
}

static void rw_error_queue_init(RwErrorQueue *self) {
  rw_message_table_init(
      &self->table, &self->parent, _("Error Queue"),
      rw_hint_new("emblem-ok-symbolic", _("The Error Queue Is Empty"),
                  _("A failed message that no Error connector or handler takes is kept here")));
  rw_list_add_column(self->table.view, _("Cause"), "title", 0);
  rw_list_add_column(self->table.view, _("Component"), "where", 120);
  rw_list_add_column(self->table.view, _("Message"), "detail", 150);
  rw_list_add_column(self->table.view, _("Failed"), "aside", 84);
}
