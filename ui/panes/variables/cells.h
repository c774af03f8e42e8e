#pragma once

#include "ui/widgets/pane.h"

/* The cells of the table of variables. Each keeps itself up to date. @environment is NULL for the variable's
 * own value. */

GtkWidget *rw_variable_source_cell_new(RwDocument *document, const RwVariable *variable);
GtkWidget *rw_variable_value_cell_new(RwDocument *document, const RwVariable *variable,
                                      const char *environment);

GtkWidget *rw_variable_remove_button_new(RwDocument *document, const char *name);
GtkWidget *rw_environment_remove_button_new(RwDocument *document, const char *name);
