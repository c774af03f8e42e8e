#include "config.h"
#include "ui/window/private.h"

#include <glib/gi18n.h>

static void new_project(GtkWidget *owner, int unused) {
  rw_window_new_project(RW_WINDOW(owner), NULL);
}

static void open_project(GtkWidget *owner, int unused) {
  rw_window_choose_project(RW_WINDOW(owner));
}

static void new_window(GtkWidget *owner, int unused) {
  gtk_window_present(GTK_WINDOW(rw_window_new(gtk_window_get_application(GTK_WINDOW(owner)))));
}

static void save(GtkWidget *owner, int unused) {
  rw_storage_save(RW_WINDOW(owner)->storage);
}

static void step(GtkWidget *owner, int direction) {
  rw_document_step(RW_WINDOW(owner)->document, (RwDirection)direction);
}

static gboolean can_undo(GtkWidget *owner) {
  return rw_window_has_project(owner) && rw_document_get_step_title(RW_WINDOW(owner)->document, RW_BACKWARDS);
}

static gboolean can_redo(GtkWidget *owner) {
  return rw_window_has_project(owner) && rw_document_get_step_title(RW_WINDOW(owner)->document, RW_FORWARDS);
}

static void resolve(GtkWidget *owner, int resolution) {
  rw_storage_resolve(RW_WINDOW(owner)->storage, (RwResolution)resolution);
}

static gboolean has_clashes(GtkWidget *owner) {
  return rw_window_has_project(owner) && rw_storage_get_clashes(RW_WINDOW(owner)->storage)->len > 0;
}

static void search(GtkWidget *owner, int unused) {
  rw_window_show_panel(RW_WINDOW(owner), "search");
  rw_pane_reveal(RW_WINDOW(owner)->search, &(RwPlace){0});
}

static void about(GtkWidget *owner, int unused) {
  adw_show_about_window(GTK_WINDOW(owner), "application-name", "Routewright", "application-icon", RW_APP_ID,
                        "version", RW_VERSION, "developer-name", _("The Routewright authors"), "license-type",
                        GTK_LICENSE_MIT_X11, "comments",
                        _("Draw message routes, run them, and watch them work"), NULL);
}

static void quit(GtkWidget *owner, int unused) {
  g_autoptr(GList) windows =
      g_list_copy(gtk_application_get_windows(gtk_window_get_application(GTK_WINDOW(owner))));
  for (const GList *link = windows; link; link = link->next)
    gtk_window_close(link->data);
}

static const RwCommand commands[] = {
    {"new-project", N_("New Project…"), NULL, new_project, 0, NULL},
    {"open", N_("Open Project…"), "<Control>o", open_project, 0, NULL},
    {"new-window", N_("New Window"), "<Control><Shift>n", new_window, 0, NULL},
    {"save", N_("Save"), "<Control>s", save, 0, rw_window_has_project},
    {"undo", N_("Undo"), "<Control>z", step, RW_BACKWARDS, can_undo},
    {"redo", N_("Redo"), "<Control><Shift>z|<Control>y", step, RW_FORWARDS, can_redo},
    {"keep-mine", N_("Keep My Edits over Those on Disk"), NULL, resolve, RW_KEEP_MINE, has_clashes},
    {"take-theirs", N_("Load the Files on Disk over My Edits"), NULL, resolve, RW_TAKE_THEIRS, has_clashes},
    {"go-to", N_("Go to Anything…"), "<Control>p", rw_window_go_to_anything, 0, rw_window_has_project},
    {"search", N_("Search the Project"), "<Control>f|<Control><Shift>f", search, 0, rw_window_has_project},
    {"commands", N_("Commands…"), "<Control><Shift>p", rw_window_show_commands, 0, rw_window_has_project},
    {"shortcuts", N_("Keyboard Shortcuts"), "<Control>question", rw_window_show_shortcuts, 0, NULL},
    {"about", N_("About Routewright"), NULL, about, 0, NULL},
    {"quit", N_("Quit"), "<Control>q", quit, 0, NULL},
    {0},
};

const RwCommandGroup rw_window_general_commands = {"win", N_("General"), commands};
