#pragma once

#include "ui/document/storage.h"
#include "ui/widgets/pane.h"

/* Shows the welcome page, and then one project. */
#define RW_TYPE_WINDOW (rw_window_get_type())
G_DECLARE_FINAL_TYPE(RwWindow, rw_window, RW, WINDOW, AdwApplicationWindow)

RwWindow *rw_window_new(GtkApplication *application);

/* Loads a project in the background. It goes to the window that has it already, else to this one if that is
 * free, else to a new one. @path may also be a file of the project, which is then shown. */
void rw_window_open(RwWindow *self, const char *path);

/* Borrowed. NULL while there is no project. */
RwSession *rw_window_get_session(RwWindow *self);
RwStorage *rw_window_get_storage(RwWindow *self);
/* That of the current tab. Borrowed; NULL if there is none. */
RwPane *rw_window_get_editor(RwWindow *self);
