/* A window closes only once nothing would be lost by it. */

#include "ui/window/private.h"

#include <glib/gi18n.h>

static gboolean destroy(gpointer window) {
  gtk_window_destroy(window);
  return G_SOURCE_REMOVE;
}

static void try_to_finish(RwWindow *self) {
  if (self->closing != RW_CLOSING_WAITS || rw_storage_is_busy(self->storage) ||
      rw_session_get_state(self->session) != RW_SESSION_STOPPED)
    return;
  self->closing = RW_CLOSING_DONE;
  g_idle_add_full(G_PRIORITY_DEFAULT, destroy, g_object_ref(self), g_object_unref);
}

static void wind_down(RwWindow *self) {
  gtk_widget_set_sensitive(GTK_WIDGET(self), FALSE);
  rw_session_stop(self->session);
  rw_storage_close(self->storage);
  self->closing = RW_CLOSING_WAITS;
  rw_connect(self->storage, "changed", try_to_finish, self);
  rw_connect(self->session, "changed", try_to_finish, self);
}

/* If the save failed or met a clash, the window stays, and its banner says why. */
static void on_saved(RwWindow *self) {
  if (rw_storage_is_busy(self->storage))
    return;
  g_signal_handlers_disconnect_by_func(self->storage, on_saved, self);
  self->closing = RW_CLOSING_NOT;
  if (!rw_storage_is_modified(self->storage))
    wind_down(self);
}

static void on_response(RwWindow *self, const char *response) {
  if (g_str_equal(response, "save")) {
    rw_storage_save(self->storage);
    rw_connect(self->storage, "changed", on_saved, self);
  } else if (g_str_equal(response, "close")) {
    wind_down(self);
  } else {
    self->closing = RW_CLOSING_NOT;
  }
}

static void ask(RwWindow *self, gboolean modified, gboolean live) {
  g_autofree char *body = g_strconcat(
      modified ? _("Edits that are not saved will be lost.") : "", modified && live ? " " : "",
      live ? _("The live engine will stop. Messages that wait are kept for its next run.") : "", NULL);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
      adw_message_dialog_new(GTK_WINDOW(self), modified ? _("Save Changes?") : _("Stop the Engine?"), body));
  adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "close",
                                   modified ? _("_Discard") : _("_Stop"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "close", ADW_RESPONSE_DESTRUCTIVE);
  if (modified) {
    adw_message_dialog_add_response(dialog, "save", _("_Save"));
    adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
  }
  adw_message_dialog_set_default_response(dialog, modified ? "save" : "cancel");
  adw_message_dialog_set_close_response(dialog, "cancel");
  rw_connect(dialog, "response", on_response, self);
  self->closing = RW_CLOSING_ASKS;
  gtk_window_present(GTK_WINDOW(dialog));
}

gboolean rw_window_close_request(GtkWindow *window) {
  RwWindow *self = RW_WINDOW(window);
  if (!self->document)
    return GDK_EVENT_PROPAGATE;
  if (self->closing != RW_CLOSING_NOT)
    return GDK_EVENT_STOP;
  const gboolean modified = rw_storage_is_modified(self->storage);
  const gboolean live = rw_session_is_live(self->session) && rw_session_is_on(self->session);
  if (modified || live)
    ask(self, modified, live);
  else
    wind_down(self);
  return GDK_EVENT_STOP;
}
