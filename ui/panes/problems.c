/* Every problem of the project, errors first. */

#include "ui/document/remedies.h"
#include "ui/panes/panes.h"
#include "ui/widgets/lists.h"
#include "ui/widgets/rows.h"

#include <glib/gi18n.h>

#define MOST_ROWS 1000U

struct _RwProblems {
  RwPane parent;
  GtkStack *stack;
  GtkListView *view;
  RwList list;
};

G_DEFINE_FINAL_TYPE(RwProblems, rw_problems, RW_TYPE_PANE)

static void write_problem(RwPane *pane, RwRowWriter *rows, guint number) {
  const RwProblem *problem = rw_document_get_problems(pane->document)->pdata[number];
  const RwFile *file = rw_project_find_file(rw_pane_get_project(pane), problem->place.file);
  g_autofree char *reason = rw_problem_explain(problem);
  g_autofree char *name = g_filename_display_name(problem->place.file);
  g_autofree char *place = g_strdup_printf("%s:%u", name, problem->place.line);
  g_autofree char *tooltip = g_strdup_printf("%s\n\n%s\n%s", problem->text, reason, place);
  rw_rows_write(rows, (RwRow){.icon = rw_severity_get_icon(problem->severity),
                              .tone = rw_severity_get_tone(problem->severity),
                              .title = problem->text,
                              .detail = file && file->route ? file->route->name : place,
                              .where = rw_document_get_fix_title(pane->document, problem),
                              .option = rw_document_get_silence_title(pane->document, problem),
                              .tooltip = tooltip,
                              .place = problem->place,
                              .number = number});
}

static void on_checked(RwPane *pane) {
  RwProblems *self = RW_PROBLEMS(pane);
  const GPtrArray *problems = rw_document_get_problems(pane->document);
  RwRowWriter rows = {.store = self->list.store};
  for (RwSeverity severity = RW_SEVERITY_ERROR; severity <= RW_SEVERITY_ADVICE; severity++)
    for (guint i = 0; i < problems->len && rows.count < MOST_ROWS; i++)
      if (((const RwProblem *)problems->pdata[i])->severity == severity)
        write_problem(pane, &rows, i);
  rw_rows_finish(&rows);
  gtk_stack_set_visible_child_name(self->stack, rows.count > 0 ? "rows" : "hint");
}

static void on_activate(RwProblems *self, guint position) {
  rw_document_reveal(self->parent.document, rw_rows_get(G_LIST_MODEL(self->list.store), position)->place);
}

static void remedy(GtkListItem *item, void (*apply)(RwDocument *, const RwProblem *)) {
  RwDocument *document =
      RW_PANE(gtk_widget_get_ancestor(gtk_list_item_get_child(item), RW_TYPE_PANE))->document;
  apply(document,
        rw_document_get_problems(document)->pdata[rw_item_get_row(gtk_list_item_get_item(item))->number]);
}

static void on_fix(GtkListItem *item) {
  remedy(item, rw_document_fix);
}

static void on_silence(GtkListItem *item) {
  remedy(item, rw_document_silence);
}

static void show_if_labelled(GtkButton *button) {
  const char *label = gtk_button_get_label(button);
  gtk_widget_set_visible(GTK_WIDGET(button), label && *label);
}

static void add_button(GtkWidget *box, GtkListItem *item, const char *property, void (*act)(GtkListItem *)) {
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "visible", FALSE, "valign", GTK_ALIGN_CENTER,
                                   "css-classes", (const char *[]){"small", NULL}, NULL);
  g_signal_connect(button, "notify::label", G_CALLBACK(show_if_labelled), NULL);
  rw_connect(button, "clicked", act, item);
  rw_row_follow(item, property, button, "label");
  gtk_box_append(GTK_BOX(box), button);
}

static void set_up_row(GtkWidget *owner, GtkWidget *box, GtkListItem *item) {
  add_button(box, item, "where", on_fix);
  add_button(box, item, "option", on_silence);
}

static void rw_problems_class_init(RwProblemsClass *class) {
  RW_PANE_CLASS(class)->on[RW_ON_CHECKED] = on_checked;
  rw_pane_class_set_template(class, "problems");
  rw_bind_child(class, RwProblems, stack);
  rw_bind_child(class, RwProblems, view);
}

static void rw_problems_init(RwProblems *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->list = rw_list_attach(GTK_WIDGET(self->view));
  rw_list_show_rows(self->view, set_up_row, GTK_WIDGET(self));
  rw_connect(self->view, "activate", on_activate, self);
}
