/* The clipboard holds a fragment as plain text, so it also goes between windows, and into a mail. */

#include "engine/model/fragment.h"
#include "ui/canvas/private.h"

#include <glib/gi18n.h>

static void paste(RwCanvas *self, const char *fragment, RwPosition corner, const char *title) {
  g_autoptr(RwTransaction) transaction = rw_canvas_begin(self);
  g_autoptr(GPtrArray) ids = rw_edit_paste(transaction, self->parent.path, fragment, corner);
  if (!rw_document_commit(rw_canvas_get_document(self), transaction, title, NULL))
    return;
  rw_selection_set_many(self->selection, self->parent.path, ids);
  rw_canvas_scroll_to(self, rw_selection_get_lead(self->selection));
}

static void on_clipboard_read(GObject *clipboard, GAsyncResult *result, gpointer data) {
  g_autoptr(RwCanvas) self = data;
  g_autofree char *text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
  if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  const RwPosition at = rw_canvas_find_position(self, RW_KIND_FILTER, rw_canvas_guess_point(self));
  paste(self, text ? text : "",
        rw_find_room(self->scene, (RwRect){at.x, at.y, RW_CARD_WIDTH, RW_CARD_HEIGHT}, RW_ROW_PITCH),
        _("Paste"));
}

void rw_canvas_paste(GtkWidget *owner, int unused) {
  gdk_clipboard_read_text_async(gtk_widget_get_clipboard(owner), NULL, on_clipboard_read,
                                g_object_ref(owner));
}

static char *write_selection(const RwCanvas *self) {
  return rw_fragment_copy(self->scene->project, self->scene->route,
                          rw_selection_get_subjects(self->selection));
}

void rw_canvas_copy(GtkWidget *owner, int cuts) {
  g_autofree char *fragment = write_selection(RW_CANVAS(owner));
  gdk_clipboard_set_text(gtk_widget_get_clipboard(owner), fragment);
  if (cuts)
    gtk_widget_activate_action(owner, "canvas.delete", NULL);
}

void rw_canvas_duplicate(GtkWidget *owner, int unused) {
  RwCanvas *self = RW_CANVAS(owner);
  g_autofree char *fragment = write_selection(self);
  paste(self, fragment, rw_find_room(self->scene, rw_canvas_get_selection_bounds(self), RW_ROW_PITCH),
        _("Duplicate"));
}
