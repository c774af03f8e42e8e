/* The path of the message that is followed, and its content at each step. */

#include "ui/panes/panes.h"
#include "ui/widgets/lists.h"
#include "ui/widgets/rows.h"
#include "ui/widgets/source.h"

#include <glib/gi18n.h>

#define MOST_BYTES ((gsize)64 * 1024)
#define MOST_STEPS 500U

struct _RwTrace {
  RwPane parent;
  GtkListView *steps;
  GtkSourceView *view;
  RwList list;
  GtkTextBuffer *buffer;
  gint64 message;
};

G_DEFINE_FINAL_TYPE(RwTrace, rw_trace, RW_TYPE_PANE)

static char *display(const RwMessage *message) {
  GBytes *all = rw_message_get_bytes(message);
  g_autoptr(GBytes) head = g_bytes_new_from_bytes(all, 0, MIN(g_bytes_get_size(all), MOST_BYTES));
  g_autoptr(RwMessage) part =
      rw_message_new(rw_message_get_format(message), head, rw_message_get_encoding(message));
  return rw_message_to_display(part);
}

static void append(const RwTrace *self, const char *text, gssize size, const char *tag) {
  GtkTextIter end;
  gtk_text_buffer_get_end_iter(self->buffer, &end);
  gtk_text_buffer_insert_with_tags_by_name(self->buffer, &end, text, (int)size, "verbatim", tag, NULL);
}

static void append_line(const RwTrace *self, const char *line, const char *tag) {
  append(self, line, -1, tag);
  append(self, "\n", 1, NULL);
}

/* A line that the step before did not have is marked where it differs from the one that stood in its place.
 */
static void append_content(const RwTrace *self, const RwMessage *message, const RwMessage *before) {
  g_autofree char *text = display(message);
  g_autofree char *old_text = before ? display(before) : g_strdup(text);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  g_auto(GStrv) old_lines = g_strsplit(old_text, "\n", -1);
  const guint old_count = g_strv_length(old_lines);
  for (guint i = 0; lines[i]; i++) {
    const char *old_line = i < old_count ? old_lines[i] : "";
    const gboolean is_old =
        g_str_equal(old_line, lines[i]) || g_strv_contains((const char *const *)old_lines, lines[i]);
    const RwDifference part = is_old ? (RwDifference){0} : rw_find_difference(old_line, lines[i]);
    append(self, lines[i], (gssize)part.start, NULL);
    append(self, lines[i] + part.start, (gssize)(part.new_end - part.start), "changed");
    append(self, lines[i] + part.new_end, -1, NULL);
    append(self, "\n", lines[i + 1] || *lines[i], NULL);
  }
  if (g_bytes_get_size(rw_message_get_bytes(message)) > MOST_BYTES) {
    g_autofree char *size = g_format_size(g_bytes_get_size(rw_message_get_bytes(message)));
    g_autofree char *notice = g_strdup_printf(_("Only the start is shown. The message has %s."), size);
    append_line(self, notice, "aside");
  }
}

static void append_properties(const RwTrace *self, const RwMessage *message, const RwMessage *before) {
  g_autoptr(GList) names = rw_message_list_properties(message);
  for (const GList *name = names; name; name = name->next) {
    const char *value = rw_message_get_property(message, name->data);
    g_autofree char *line = g_strdup_printf("@%s = %.2000s", (const char *)name->data, value);
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    append_line(self, valid,
                before && g_strcmp0(rw_message_get_property(before, name->data), value) ? "changed"
                                                                                        : "aside");
  }
}

static void show_step(RwTrace *self) {
  const GPtrArray *trace = self->parent.session ? rw_session_get_trace(self->parent.session) : NULL;
  const guint place = gtk_single_selection_get_selected(self->list.selection);
  gtk_text_buffer_set_text(self->buffer, "", 0);
  if (!trace || place >= trace->len)
    return;
  const RwTraceStep *step = trace->pdata[place];
  const RwMessage *before =
      step->parent == RW_NO_STEP ? NULL : ((const RwTraceStep *)trace->pdata[step->parent])->message;
  g_autofree char *note =
      step->note ? g_utf8_make_valid(step->note, (gssize)MIN(strlen(step->note), MOST_BYTES)) : NULL;
  if (note)
    append_line(self, g_strchomp(note), step->outcome >= RW_OUTCOME_FAILED ? "failure" : "aside");
  if (!step->message)
    return;
  append_properties(self, step->message, before);
  append_content(self, step->message, before);
}

static const char *describe_outcome(const RwTraceStep *step) {
  static const char *const outcomes[] = {
      [RW_OUTCOME_DISCARDED] = N_("discarded"), [RW_OUTCOME_QUEUED] = N_("queued"),
      [RW_OUTCOME_DELIVERED] = N_("delivered"), [RW_OUTCOME_FAILED] = N_("failed"),
      [RW_OUTCOME_PARKED] = N_("Error Queue"),  [RW_OUTCOME_FAULTED] = N_("Error Queue")};
  return step->still_waiting ? _("waiting") : outcomes[step->outcome] ? _(outcomes[step->outcome]) : NULL;
}

static void on_traced(RwPane *pane) {
  RwTrace *self = RW_TRACE(pane);
  const GPtrArray *trace = rw_session_get_trace(pane->session);
  RwRowWriter rows = {.store = self->list.store};
  guint failure = 0;
  for (guint i = 0; trace && i < MIN(trace->len, MOST_STEPS); i++) {
    const RwTraceStep *step = trace->pdata[i];
    RwRow row = rw_row_for_address(rw_pane_get_project(pane), step->route, step->component);
    g_autofree char *time = rw_format_duration(step->duration);
    row.aside = describe_outcome(step) ? describe_outcome(step) : time;
    row.tooltip = row.where;
    if (step->outcome >= RW_OUTCOME_FAILED) {
      row.icon = "dialog-error-symbolic";
      row.tone = "error";
      failure = failure ? failure : i;
    }
    rw_rows_write(&rows, row);
  }
  rw_rows_finish(&rows);
  if (trace && self->message == rw_session_get_followed(pane->session))
    return;
  self->message = trace ? rw_session_get_followed(pane->session) : 0;
  gtk_single_selection_set_selected(self->list.selection, failure);
  show_step(self);
}

static void on_activate(RwTrace *self, guint position) {
  const RwRow *row = rw_rows_get(G_LIST_MODEL(self->list.store), position);
  if (row->place.file)
    rw_document_reveal(self->parent.document, row->place);
}

static void on_close(RwTrace *self) {
  rw_session_follow(self->parent.session, 0);
}

static void rw_trace_class_init(RwTraceClass *class) {
  RW_PANE_CLASS(class)->on[RW_ON_TRACED] = on_traced;
  rw_pane_class_set_template(class, "trace");
  rw_bind_child(class, RwTrace, steps);
  rw_bind_child(class, RwTrace, view);
  rw_bind_callback(class, on_close);
}

static void rw_trace_init(RwTrace *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->buffer = GTK_TEXT_BUFFER(rw_source_prepare(self->view, "routewright-hl7"));
  gtk_source_buffer_set_highlight_matching_brackets(GTK_SOURCE_BUFFER(self->buffer), FALSE);
  gtk_text_buffer_create_tag(self->buffer, "verbatim", "insert-hyphens", FALSE, NULL);
  gtk_text_buffer_create_tag(self->buffer, "changed", "background", "rgba(246,211,45,0.4)", "weight",
                             PANGO_WEIGHT_BOLD, NULL);
  gtk_text_buffer_create_tag(self->buffer, "failure", "paragraph-background", "rgba(224,27,36,0.16)", NULL);
  gtk_text_buffer_create_tag(self->buffer, "aside", "paragraph-background", "rgba(128,128,140,0.12)", NULL);
  self->list = rw_list_attach(GTK_WIDGET(self->steps));
  rw_list_show_rows(self->steps, NULL, NULL);
  rw_connect(self->list.selection, "selection-changed", show_step, self);
  rw_connect(self->steps, "activate", on_activate, self);
}
