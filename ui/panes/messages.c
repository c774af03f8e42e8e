/* The latest messages. */

#include "ui/panes/panes.h"
#include "ui/widgets/rows.h"
#include "ui/widgets/table.h"

#include <glib/gi18n.h>

struct _RwMessages {
  RwPane parent;
  RwMessageTable table;
};

G_DEFINE_FINAL_TYPE(RwMessages, rw_messages, RW_TYPE_PANE)

static const RwRow states[] = {
    [RW_STATE_DISCARDED] = {.icon = "rw-sink-symbolic", .tone = "dim-label", .detail = N_("Discarded")},
    [RW_STATE_DELIVERED] = {.icon = "emblem-ok-symbolic", .tone = "success", .detail = N_("Delivered")},
    [RW_STATE_HANDLED] = {.icon = "dialog-warning-symbolic", .tone = "warning", .detail = N_("Error path")},
    [RW_STATE_WAITING] = {.icon = "document-open-recent-symbolic",
                          .tone = "warning",
                          .detail = N_("Waiting")},
    [RW_STATE_IN_ERROR_QUEUE] = {.icon = "dialog-error-symbolic",
                                 .tone = "error",
                                 .detail = N_("Error Queue")},
};

static void on_listed(RwPane *pane) {
  RwMessageTable *table = &RW_MESSAGES(pane)->table;
  const GPtrArray *messages = rw_session_get_messages(pane->session);
  RwRowWriter rows = rw_message_table_begin(table);
  for (guint i = 0; messages && i < messages->len; i++) {
    const RwMessageRow *message = messages->pdata[i];
    const RwRow input = rw_row_for_address(rw_pane_get_project(pane), message->route, message->input);
    g_autofree char *time = rw_format_moment(message->received_at);
    rw_rows_write(&rows, (RwRow){.icon = states[message->state].icon,
                                 .tone = states[message->state].tone,
                                 .title = *message->summary ? message->summary : _("Unreadable"),
                                 .detail = _(states[message->state].detail),
                                 .where = input.title,
                                 .aside = time,
                                 .place = input.place,
                                 .number = message->id});
  }
  rw_message_table_finish(table, &rows);
}

static void on_traced(RwPane *pane) {
  rw_message_table_follow(&RW_MESSAGES(pane)->table);
}

static void rw_messages_class_init(RwMessagesClass *class) {
  RW_PANE_CLASS(class)->on[RW_ON_LISTED] = on_listed;
  RW_PANE_CLASS(class)->on[RW_ON_TRACED] = on_traced;
}

static void rw_messages_init(RwMessages *self) {
  rw_message_table_init(&self->table, &self->parent, _("Messages"),
                        rw_hint_new("mail-send-symbolic", _("No Messages Yet"),
                                    _("Press Send Samples, or drop a file of messages on an input")));
  rw_list_add_column(self->table.view, _("Message"), "title", 0);
  rw_list_add_column(self->table.view, _("State"), "detail", 96);
  rw_list_add_column(self->table.view, _("Received"), "aside", 84);
  rw_list_add_column(self->table.view, _("Input"), "where", 110);
}
