/* The subject's problems, each with what can be done about it. */

#include "engine/analysis/rules.h"
#include "ui/document/remedies.h"
#include "ui/panes/inspector/form.h"
#include "ui/widgets/rows.h"

#include <glib/gi18n.h>

#define MOST_SHOWN 5

static void on_fix(GtkWidget *row) {
  g_autoptr(GtkWidget) alive = g_object_ref(row);
  rw_document_fix(rw_form_of(row)->document, g_object_get_data(G_OBJECT(row), "problem"));
}

static void on_silence(GtkWidget *row) {
  g_autoptr(GtkWidget) alive = g_object_ref(row);
  rw_document_silence(rw_form_of(row)->document, g_object_get_data(G_OBJECT(row), "problem"));
}

static void add_button(GtkWidget *box, const char *title, void (*act)(GtkWidget *), GtkWidget *row) {
  if (!title)
    return;
  GtkWidget *button =
      g_object_new(GTK_TYPE_BUTTON, "label", title, "css-classes", (const char *[]){"small", NULL}, NULL);
  rw_connect(button, "clicked", act, row);
  gtk_box_append(GTK_BOX(box), button);
  gtk_widget_set_visible(box, TRUE);
}

static void add_problem(const RwForm *form, GtkListBox *list, RwProblem *problem) {
  g_autofree char *reason = rw_problem_explain(problem);
  GtkGrid *grid =
      g_object_new(GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 8, "tooltip-text", reason, NULL);
  GtkWidget *row = rw_form_add_row(list, GTK_WIDGET(grid));
  GtkWidget *icon = g_object_new(GTK_TYPE_IMAGE, "icon-name", rw_severity_get_icon(problem->severity),
                                 "valign", GTK_ALIGN_START, "margin-top", 2, NULL);
  GtkWidget *buttons = g_object_new(GTK_TYPE_BOX, "spacing", 6, "visible", FALSE, NULL);
  gtk_widget_add_css_class(icon, rw_severity_get_tone(problem->severity));
  g_object_set_data_full(G_OBJECT(row), "problem", rw_problem_ref(problem), (GDestroyNotify)rw_problem_unref);
  add_button(buttons, rw_document_get_fix_title(form->document, problem), on_fix, row);
  add_button(buttons, rw_document_get_silence_title(form->document, problem), on_silence, row);
  gtk_grid_attach(grid, icon, 0, 0, 1, 1);
  gtk_grid_attach(grid, rw_paragraph_new(problem->text, NULL), 1, 0, 1, 1);
  gtk_grid_attach(grid, buttons, 1, 1, 1, 1);
}

gboolean rw_problem_shows_at_field(const RwProblem *problem) {
  return problem->severity == RW_SEVERITY_ERROR && problem->place.setting &&
         !rw_rule_find(problem->rule)->fix;
}

static void on_restore(GtkWidget *button) {
  rw_form_write(rw_form_of(button), "silence", "");
}

static void add_silenced(GtkListBox *list, const char *rules) {
  g_autofree char *text = g_strdup_printf(_("Silenced: %s"), rules);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *restore = rw_icon_button_new("edit-undo-symbolic", _("Report Again"));
  g_signal_connect(restore, "clicked", G_CALLBACK(on_restore), NULL);
  gtk_box_append(GTK_BOX(box), rw_paragraph_new(text, "dim-label"));
  gtk_box_append(GTK_BOX(box), restore);
  rw_form_add_row(list, box);
}

static void update(GtkWidget *widget) {
  const RwForm *form = rw_form_of(widget);
  const GPtrArray *problems = rw_document_get_problems(form->document);
  GtkListBox *list = GTK_LIST_BOX(widget);
  rw_list_box_truncate(list, 0);
  for (guint i = 0; i < problems->len && !gtk_list_box_get_row_at_index(list, MOST_SHOWN - 1); i++)
    if (!rw_problem_shows_at_field(problems->pdata[i]) && rw_form_concerns(form, problems->pdata[i]))
      add_problem(form, list, problems->pdata[i]);
  if (*rw_form_read(form, "silence"))
    add_silenced(list, rw_form_read(form, "silence"));
  gtk_widget_set_visible(widget, gtk_list_box_get_row_at_index(list, 0) != NULL);
}

void rw_form_add_problems(const RwForm *form) {
  rw_form_follow(GTK_WIDGET(rw_form_add_list(form, _("Problems"))), form->document, "checked", update);
}
