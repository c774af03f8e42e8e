#pragma once

#include "ui/document/document.h"

#include <gtksourceview/gtksource.h>

/* Completes the script API, and within quotes field paths, properties, variables and libraries. */
G_DECLARE_FINAL_TYPE(RwCompletion, rw_completion, RW, COMPLETION, GObject)

/* For the script at @path. It starts to read the project's samples, for their field paths. */
GtkSourceCompletionProvider *rw_completion_new(RwDocument *document, const char *path);
