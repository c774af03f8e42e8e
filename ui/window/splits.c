/* Where the window's dividers start. GtkPaned by itself gives a pane that does not grow its least size. */

#include "ui/window/private.h"

#define PANEL_SHARE 0.3
#define MOST_PALETTE_SHARE 0.62

typedef struct {
  GtkPaned *paned;
  double share;
  gboolean fits_content;
} Split;

static gboolean place_divider(GtkWidget *widget, GdkFrameClock *clock, gpointer data) {
  const Split *split = data;
  const int height = gtk_widget_get_height(widget);
  if (height == 0)
    return G_SOURCE_CONTINUE;

  int wanted = G_MAXINT;
  if (split->fits_content)
    gtk_widget_measure(gtk_paned_get_end_child(split->paned), GTK_ORIENTATION_VERTICAL, -1, NULL, &wanted,
                       NULL, NULL);
  gtk_paned_set_position(split->paned, height - 1 - MIN(wanted, (int)(height * split->share)));
  return G_SOURCE_REMOVE;
}

void rw_window_place_dividers(RwWindow *self) {
  const Split splits[] = {{GTK_PANED(self->sidebar), MOST_PALETTE_SHARE, TRUE},
                          {GTK_PANED(gtk_widget_get_parent(self->panel)), PANEL_SHARE, FALSE}};
  for (gsize i = 0; i < G_N_ELEMENTS(splits); i++)
    gtk_widget_add_tick_callback(GTK_WIDGET(splits[i].paned), place_divider,
                                 g_memdup2(&splits[i], sizeof(Split)), g_free);
}
