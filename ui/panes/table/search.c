/* Narrows the grid to the rows that hold each word of the query. */

#include "ui/panes/table/private.h"

typedef struct {
  RwJob job;
  RwFile *file;
  char *query;
  GCancellable *cancellable;
  GArray *matches;
} Search;

static void run(RwJob *job) {
  const Search *search = (const Search *)job;
  const RwTable *table = search->file->table;
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint row = 0; row < rw_table_count_rows(table) && !g_cancellable_is_cancelled(search->cancellable);
       row++) {
    rw_string_append_span(g_string_truncate(text, 0), rw_table_get_row_span(table, row));
    g_string_replace(text, "\"\"", "\"", 0);
    if (rw_query_matches(search->query, text->str, NULL))
      g_array_append_val(search->matches, row);
  }
}

/* Takes @matches. */
static void show_matches(RwTableEditor *self, GArray *matches) {
  g_clear_pointer(&self->matches, g_array_unref);
  self->matches = matches;
  self->searching = FALSE;
  rw_table_editor_update(self);
}

static void finish(RwJob *job) {
  const Search *search = (const Search *)job;
  if (!g_cancellable_is_cancelled(search->cancellable) && gtk_widget_get_root(GTK_WIDGET(job->owner)))
    show_matches(RW_TABLE_EDITOR(job->owner), g_array_ref(search->matches));
  g_array_unref(search->matches);
  g_object_unref(search->cancellable);
  g_free(search->query);
  rw_file_unref(search->file);
}

void rw_table_editor_search(RwTableEditor *self) {
  const char *query = gtk_editable_get_text(self->search);
  g_cancellable_cancel(self->seeking);
  g_clear_object(&self->seeking);
  if (!*query) {
    show_matches(self, NULL);
    return;
  }
  self->searching = TRUE;
  self->seeking = g_cancellable_new();
  rw_job_start(G_OBJECT(self), RW_JOB((Search){{.run = run, .finish = finish},
                                               rw_file_ref(self->file),
                                               g_strdup(query),
                                               g_object_ref(self->seeking),
                                               g_array_new(FALSE, FALSE, sizeof(guint))}));
}
