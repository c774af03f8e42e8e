/* Bars across the top, for what must be seen until it is dealt with. */

#include "ui/window/private.h"

#include <glib/gi18n.h>

typedef struct {
  const char *style;
  char *(*explain)(RwWindow *self); /* NULL while all is well */
  struct {
    const char *title;
    const char *action;
  } buttons[2];
} Banner;

static char *explain_failed_save(RwWindow *self) {
  const char *failure = rw_storage_get_failure(self->storage);
  return failure ? g_strdup_printf(_("%s. Your edits are still here"), failure) : NULL;
}

static char *explain_loss(RwWindow *self) {
  const char *loss = rw_storage_get_loss(self->storage);
  return loss && !rw_storage_get_failure(self->storage)
             ? g_strdup_printf(_("The project is no longer on disk as it was opened. %s"), loss)
             : NULL;
}

static char *explain_clash(RwWindow *self) {
  const GPtrArray *clashes = rw_storage_get_clashes(self->storage);
  if (clashes->len == 0)
    return NULL;
  const char *first = clashes->pdata[0];
  if (clashes->len == 1)
    return g_strdup_printf(_("%s was changed outside Routewright, and has unsaved edits here"), first);
  return g_strdup_printf(
      ngettext("%s and %u other file were changed outside Routewright, and have unsaved edits here",
               "%s and %u other files were changed outside Routewright, and have unsaved edits here",
               clashes->len - 1),
      first, clashes->len - 1);
}

static char *explain_failed_start(RwWindow *self) {
  const char *failure = rw_session_get_failure(self->session);
  return failure ? g_strdup_printf(_("The engine did not start. %s"), failure) : NULL;
}

/* With stand-ins, sending samples restarts the engine by itself. */
static char *explain_stale_run(RwWindow *self) {
  return rw_session_is_live(self->session) && rw_session_is_stale(self->session)
             ? g_strdup(_("The live engine is running the project as it was before your latest edits"))
             : NULL;
}

static const Banner banners[] = {
    {"error", explain_failed_save, {{N_("Try Again"), "win.save"}}},
    {"warning", explain_loss, {{N_("Save It Again"), "win.save"}}},
    {"warning", explain_clash, {{N_("Keep Mine"), "win.keep-mine"}, {N_("Load Theirs"), "win.take-theirs"}}},
    {"error", explain_failed_start, {{N_("Show Problems"), "win.problems"}}},
    {"warning", explain_stale_run, {{N_("Restart"), "win.run-live"}}},
};

static void update(RwWindow *self) {
  GtkWidget *bar = gtk_widget_get_first_child(GTK_WIDGET(self->banners));
  for (gsize i = 0; i < G_N_ELEMENTS(banners); i++, bar = gtk_widget_get_next_sibling(bar)) {
    g_autofree char *text = banners[i].explain(self);
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    gtk_widget_set_visible(bar, text != NULL);
    gtk_label_set_text(GTK_LABEL(gtk_widget_get_first_child(bar)), valid);
  }
}

void rw_window_follow_banners(RwWindow *self) {
  for (const Banner *banner = banners; banner < banners + G_N_ELEMENTS(banners); banner++) {
    GtkBox *bar = g_object_new(GTK_TYPE_BOX, "spacing", 8, "visible", FALSE, "accessible-role",
                               GTK_ACCESSIBLE_ROLE_ALERT, "css-classes",
                               (const char *[]){"banner", banner->style, NULL}, NULL);
    gtk_box_append(bar,
                   g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "wrap", TRUE, "wrap-mode",
                                PANGO_WRAP_WORD_CHAR, "lines", 3, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
    for (gsize i = 0; i < G_N_ELEMENTS(banner->buttons) && banner->buttons[i].title; i++)
      gtk_box_append(bar, g_object_new(GTK_TYPE_BUTTON, "label", _(banner->buttons[i].title), "action-name",
                                       banner->buttons[i].action, "valign", GTK_ALIGN_CENTER, NULL));
    gtk_box_append(self->banners, GTK_WIDGET(bar));
  }
  rw_connect(self->storage, "changed", update, self);
  rw_connect(self->session, "changed", update, self);
}
