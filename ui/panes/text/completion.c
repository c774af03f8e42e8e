#include "ui/panes/text/completion.h"

#include "engine/analysis/vocabulary.h"
#include "ui/document/worker.h"

struct _RwCompletion {
  GObject parent;
  RwDocument *document;
  char *path;
  GArray *fields; /* RwWord; NULL until the samples have been read */
};

G_DECLARE_FINAL_TYPE(RwProposal, rw_proposal, RW, PROPOSAL, GObject)

struct _RwProposal {
  GObject parent;
  char *text;
  char *help;
};

G_DEFINE_FINAL_TYPE_WITH_CODE(RwProposal, rw_proposal, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_SOURCE_TYPE_COMPLETION_PROPOSAL, NULL))

static void finalize_proposal(GObject *object) {
  g_free(RW_PROPOSAL(object)->text);
  g_free(RW_PROPOSAL(object)->help);
  G_OBJECT_CLASS(rw_proposal_parent_class)->finalize(object);
}

static void rw_proposal_class_init(RwProposalClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize_proposal;
}

static void rw_proposal_init(RwProposal *self) {
}

static void provider_init(GtkSourceCompletionProviderInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE(RwCompletion, rw_completion, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_SOURCE_TYPE_COMPLETION_PROVIDER, provider_init))

/* The line up to the cursor. Newly allocated. */
static char *get_line(GtkSourceCompletionContext *context, GtkTextIter *cursor) {
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER(gtk_source_completion_context_get_buffer(context));
  gtk_text_buffer_get_iter_at_mark(buffer, cursor, gtk_text_buffer_get_insert(buffer));
  GtkTextIter start = *cursor;
  gtk_text_iter_set_line_offset(&start, 0);
  return gtk_text_iter_get_text(&start, cursor);
}

static void refilter(GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
                     GListModel *model) {
  const RwCompletion *self = RW_COMPLETION(provider);
  GtkTextIter cursor;
  g_autofree char *line = get_line(context, &cursor);
  g_autoptr(GArray) words =
      rw_complete_script(rw_document_get_project(self->document), self->path, self->fields, line);
  g_autoptr(GPtrArray) proposals = g_ptr_array_new_with_free_func(g_object_unref);
  for (guint i = 0; i < words->len; i++) {
    RwProposal *proposal = g_object_new(rw_proposal_get_type(), NULL);
    proposal->text = g_steal_pointer(&g_array_index(words, RwWord, i).text);
    proposal->help = g_steal_pointer(&g_array_index(words, RwWord, i).help);
    g_ptr_array_add(proposals, proposal);
  }
  g_list_store_splice(G_LIST_STORE(model), 0, g_list_model_get_n_items(model), proposals->pdata,
                      proposals->len);
}

static GListModel *populate(GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
                            GError **error) {
  GListModel *model = G_LIST_MODEL(g_list_store_new(rw_proposal_get_type()));
  refilter(provider, context, model);
  return model;
}

static gboolean is_trigger(GtkSourceCompletionProvider *provider, const GtkTextIter *iter,
                           gunichar character) {
  return character == '.' || character == '\'' || character == '"' || character == '-';
}

static void display(GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
                    GtkSourceCompletionProposal *proposal, GtkSourceCompletionCell *cell) {
  const GtkSourceCompletionColumn column = gtk_source_completion_cell_get_column(cell);
  gtk_source_completion_cell_set_text(
      cell, column == GTK_SOURCE_COMPLETION_COLUMN_TYPED_TEXT ? RW_PROPOSAL(proposal)->text
            : column == GTK_SOURCE_COMPLETION_COLUMN_AFTER    ? RW_PROPOSAL(proposal)->help
                                                              : NULL);
}

static void activate(GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
                     GtkSourceCompletionProposal *proposal) {
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER(gtk_source_completion_context_get_buffer(context));
  GtkTextIter cursor;
  g_autofree char *line = get_line(context, &cursor);
  GtkTextIter start = cursor;
  gtk_text_iter_backward_chars(&start, (int)g_utf8_strlen(rw_find_unfinished_word(line), -1));
  gtk_text_buffer_begin_user_action(buffer);
  gtk_text_buffer_delete(buffer, &start, &cursor);
  gtk_text_buffer_insert(buffer, &start, RW_PROPOSAL(proposal)->text, -1);
  gtk_text_buffer_end_user_action(buffer);
}

static void provider_init(GtkSourceCompletionProviderInterface *interface) {
  interface->populate = populate;
  interface->refilter = refilter;
  interface->is_trigger = is_trigger;
  interface->display = display;
  interface->activate = activate;
}

static void finalize(GObject *object) {
  RwCompletion *self = RW_COMPLETION(object);
  g_object_unref(self->document);
  g_free(self->path);
  g_clear_pointer(&self->fields, g_array_unref);
  G_OBJECT_CLASS(rw_completion_parent_class)->finalize(object);
}

static void rw_completion_class_init(RwCompletionClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
}

static void rw_completion_init(RwCompletion *self) {
}

typedef struct {
  RwJob job;
  RwProject *project;
  GArray *fields;
} Reading;

static void read_samples(RwJob *job) {
  ((Reading *)job)->fields =
      rw_list_sample_fields(((Reading *)job)->project, RW_COMPLETION(job->owner)->path);
}

static void keep_fields(RwJob *job) {
  RW_COMPLETION(job->owner)->fields = ((Reading *)job)->fields;
  rw_project_unref(((Reading *)job)->project);
}

GtkSourceCompletionProvider *rw_completion_new(RwDocument *document, const char *path) {
  RwCompletion *self = g_object_new(rw_completion_get_type(), NULL);
  self->document = g_object_ref(document);
  self->path = g_strdup(path);
  rw_job_start(G_OBJECT(self), RW_JOB((Reading){{.run = read_samples, .finish = keep_fields},
                                                rw_project_ref(rw_document_get_project(document)),
                                                NULL}));
  return GTK_SOURCE_COMPLETION_PROVIDER(self);
}
