#pragma once

#include <glib-object.h>

/* Adds a signal with no arguments to the type of @class. */
static inline void rw_add_signal(gpointer class, const char *name) {
  g_signal_new(name, G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

/* Calls @function with @object first, for as long as that lives. */
#define rw_connect(emitter, signal, function, object) \
  g_signal_connect_object(emitter, signal, G_CALLBACK(function), object, G_CONNECT_SWAPPED)

/* Replaces *@slot with a copy of @text. Returns whether that changed it. */
static inline gboolean rw_set_text(char **slot, const char *text) {
  if (g_strcmp0(*slot, text) == 0)
    return FALSE;
  char *copy = g_strdup(text);
  g_free(*slot);
  *slot = copy;
  return TRUE;
}
