#pragma once

#include "ui/widgets/lists.h"
#include "ui/widgets/pane.h"

/* A column view of messages, or a hint while there are none. Each row's number is a message's id, and
 * choosing it makes the session follow that message. */
typedef struct {
  RwPane *pane;
  GtkStack *stack;
  GtkColumnView *view;
  RwList list;
  gboolean busy;
} RwMessageTable;

/* Becomes the child of @pane, which holds @table. */
void rw_message_table_init(RwMessageTable *table, RwPane *pane, const char *name, GtkWidget *hint);

RwRowWriter rw_message_table_begin(RwMessageTable *table);
void rw_message_table_finish(RwMessageTable *table, RwRowWriter *rows);
/* Selects the row of the message that is followed. */
void rw_message_table_follow(RwMessageTable *table);

/* What an empty pane says, small enough for the bottom of the window. */
GtkWidget *rw_hint_new(const char *icon, const char *title, const char *text);
