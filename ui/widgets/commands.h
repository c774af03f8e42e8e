#pragma once

#include <gtk/gtk.h>

/* A command is described once. The table gives its GAction, its keys, its line in the command palette and its
 * line in the shortcuts window. */
typedef struct {
  const char *name;
  const char *title; /* marked with N_() */
  const char *keys;  /* as for GtkShortcutTrigger, with “|” between alternatives; NULL for none */
  void (*run)(GtkWidget *owner, int argument);
  int argument;
  gboolean (*is_enabled)(GtkWidget *owner); /* NULL for always */
} RwCommand;

typedef struct {
  const char *prefix;
  const char *title;         /* marked with N_() */
  const RwCommand *commands; /* ended by an empty row */
} RwCommandGroup;

/* Adds the actions to @actions, which must be @owner's group with that prefix, and their keys to @owner. */
void rw_commands_install(const RwCommandGroup *group, GtkWidget *owner, GActionMap *actions,
                         GtkPropagationPhase phase);
/* Enables and disables them to suit the moment. */
void rw_commands_update(const RwCommandGroup *group, GtkWidget *owner, GActionMap *actions);

/* The first of its keys, in GTK's notation. Newly allocated; NULL if it has none. */
char *rw_command_get_accelerator(const RwCommand *command);
