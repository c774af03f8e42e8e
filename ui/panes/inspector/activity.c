/* What the subject has done in the last run. */

#include "ui/panes/inspector/form.h"

#include <glib/gi18n.h>

typedef enum {
  COUNT,
  ERRORS,
  DELIVERED,
  WAITING,
  RETRIES,
  MEAN,
  SLOW,
  N_FIGURES,
} Figure;

static const char *const titles[N_FIGURES] = {N_("Messages"),      N_("Failed"),  N_("Delivered"),
                                              N_("Waiting"),       N_("Retries"), N_("Mean time"),
                                              N_("99% take under")};

static const RwFigures *find_figures(const RwForm *form) {
  const RwStatistics *statistics = rw_session_get_statistics(form->session);
  const RwRoute *route = rw_form_get_route(form);
  return statistics && route ? rw_statistics_find(statistics, route->id, form->subject) : NULL;
}

static char *write_figure(const RwFigures *figures, Figure figure) {
  const guint64 counts[] = {figures->count, figures->errors, figures->delivered, figures->waiting,
                            figures->retries};
  if (figure < MEAN)
    return counts[figure] > 0 || figure == COUNT ? g_strdup_printf("%" G_GUINT64_FORMAT, counts[figure])
                                                 : NULL;
  if (figures->time.count == 0)
    return NULL;
  return rw_format_duration(figure == MEAN ? rw_histogram_mean(&figures->time)
                                           : rw_histogram_percentile(&figures->time, 0.99));
}

static void update_figures(GtkWidget *widget) {
  const RwFigures *figures = find_figures(rw_form_of(widget));
  gtk_widget_set_visible(gtk_widget_get_ancestor(widget, GTK_TYPE_LIST_BOX), figures != NULL);
  for (Figure figure = 0; figures && figure < N_FIGURES; figure++) {
    g_autofree char *text = write_figure(figures, figure);
    GtkWidget *value = gtk_grid_get_child_at(GTK_GRID(widget), 1, (int)figure);
    gtk_label_set_text(GTK_LABEL(value), text);
    gtk_widget_set_visible(value, text != NULL);
    gtk_widget_set_visible(gtk_grid_get_child_at(GTK_GRID(widget), 0, (int)figure), text != NULL);
  }
}

static void update_blockage(GtkWidget *box) {
  const RwForm *form = rw_form_of(box);
  const RwFigures *figures = find_figures(form);
  const gboolean blocked = figures && figures->blocked;
  gtk_widget_set_visible(gtk_widget_get_parent(box), blocked);
  gtk_label_set_text(GTK_LABEL(gtk_widget_get_first_child(box)), blocked ? figures->blocked : NULL);
  gtk_widget_set_visible(gtk_widget_get_last_child(box),
                         blocked && figures->waiting > 0 &&
                             rw_session_get_state(form->session) == RW_SESSION_RUNNING);
}

static void on_skip(GtkWidget *button) {
  const RwForm *form = rw_form_of(button);
  rw_session_skip(form->session, (RwAddress){rw_form_get_route(form)->id, form->subject});
}

void rw_form_add_activity(const RwForm *form) {
  GtkListBox *list = rw_form_add_list(form, _("Activity"));
  GtkWidget *blockage = gtk_box_new(GTK_ORIENTATION_VERTICAL, 8);
  GtkWidget *skip = g_object_new(GTK_TYPE_BUTTON, "label", _("Skip the Message"), "tooltip-text",
                                 _("Moves it to the Error Queue, so that those behind it can go"), NULL);
  g_signal_connect(skip, "clicked", G_CALLBACK(on_skip), NULL);
  gtk_box_append(GTK_BOX(blockage), rw_paragraph_new("", "error"));
  gtk_box_append(GTK_BOX(blockage), skip);
  rw_form_add_row(list, blockage);
  rw_form_follow(blockage, form->session, "changed", update_blockage);

  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 8, NULL);
  for (Figure figure = 0; figure < N_FIGURES; figure++) {
    GtkWidget *value =
        g_object_new(GTK_TYPE_LABEL, "xalign", 1.0, "css-classes", (const char *[]){"numeric", NULL}, NULL);
    gtk_grid_attach(grid, rw_paragraph_new(_(titles[figure]), "dim-label"), 0, (int)figure, 1, 1);
    gtk_grid_attach(grid, value, 1, (int)figure, 1, 1);
  }
  rw_form_add_row(list, GTK_WIDGET(grid));
  rw_form_follow(GTK_WIDGET(grid), form->session, "changed", update_figures);
}
