#include "engine/model/edit-outline.h"
#include "ui/panes/mapper/private.h"
#include "ui/widgets/lists.h"
#include "ui/widgets/popups.h"
#include "ui/widgets/rows.h"

#include <glib/gi18n.h>

/* The map as it is now, with the fields that are shown. */
static RwMapView get_view(RwMapper *self) {
  return (RwMapView){rw_project_find_file(rw_pane_get_project(&self->parent), self->parent.path),
                     self->preview->view.source, self->preview->view.target};
}

typedef struct {
  const char *element;
  const char *from;
  const char *to;
  const char *submap;
  const char *setting; /* where the keyboard goes in the inspector; NULL to leave it */
} NewRule;

static void add_rule(RwMapper *self, NewRule rule) {
  g_autoptr(RwTransaction) transaction = rw_document_begin(self->parent.document);
  g_autofree char *address = rw_edit_map_add(transaction, get_view(self), rule.element, rule.from, rule.to);
  if (rule.submap)
    rw_edit_outline_set(transaction, self->parent.path, address, "map", rule.submap);
  self->source_is_chosen = FALSE;
  if (!rw_document_commit(self->parent.document, transaction, _("Add Rule"), NULL))
    return;
  rw_mapper_select(self, address);
  if (rule.setting)
    rw_document_reveal(self->parent.document,
                       (RwPlace){.file = self->parent.path, .subject = address, .setting = rule.setting});
}

static gboolean is_list(const char *pattern) {
  return pattern && (g_str_has_suffix(pattern, "[*]") || g_str_has_suffix(pattern, "/*"));
}

/* Two lists make a for-each, which for lists of plain values has its one link at once. */
static void link_fields(RwMapper *self, const RwMapField *source, const char *to) {
  const RwMapField *target = rw_map_side_find(self->preview->view.target, to);
  const char *from = source ? source->pattern : NULL;
  const gboolean is_loop = is_list(from) && is_list(to);
  if (!is_loop && target && target->children->len > 0 &&
      rw_format_get_base(rw_map_side_get_format(self->preview->view.source)) !=
          rw_format_get_base(rw_map_side_get_format(self->preview->view.target))) {
    rw_document_tell(self->parent.document, _("“%s” holds other fields. Link to one of those"), to);
    return;
  }
  add_rule(self, (NewRule){is_loop ? "each" : "link", from, to, .setting = from ? NULL : "value"});
  if (is_loop && !source->has_parts && (!target || !target->has_parts))
    add_rule(self, (NewRule){"link", from, to, NULL, NULL});
}

static void accept_path(GtkWidget *owner, const char *path, const char *from) {
  RwMapper *self = RW_MAPPER(owner);
  g_autoptr(GError) error = NULL;
  g_autoptr(RwPath) parsed = rw_path_parse(rw_map_side_get_format(self->preview->view.target), path, &error);
  if (parsed)
    link_fields(self, rw_map_side_find(self->preview->view.source, from), path);
  else
    rw_document_tell(self->parent.document, "%s", error->message);
}

static void ask_path(RwMapper *self, const RwMapField *source) {
  const RwMapField *near = rw_field_tree_get_selected(self->target);
  rw_popup_prompt(&(RwPrompt){_("Path of the new field"), near ? near->pattern : "", _("Add"), accept_path,
                              source ? source->pattern : NULL},
                  GTK_WIDGET(self), (RwAnchor){GTK_WIDGET(self->target), NULL});
}

void rw_mapper_drop(RwMapper *self, const char *from, const char *to) {
  const RwMapField *source = self->preview ? rw_map_side_find(self->preview->view.source, from) : NULL;
  if (source && to)
    link_fields(self, source, to);
  else if (source)
    ask_path(self, source);
}

static const char *get_pattern(RwFieldTree *tree) {
  const RwMapField *field = rw_field_tree_get_selected(tree);
  return field ? field->pattern : NULL;
}

static void add_link(GtkWidget *owner, int has_source) {
  RwMapper *self = RW_MAPPER(owner);
  link_fields(self, has_source ? rw_field_tree_get_selected(self->source) : NULL, get_pattern(self->target));
}

static void add_field(GtkWidget *owner, int has_source) {
  ask_path(RW_MAPPER(owner), has_source ? rw_field_tree_get_selected(RW_MAPPER(owner)->source) : NULL);
}

static void add_loop(GtkWidget *owner, int unused) {
  RwMapper *self = RW_MAPPER(owner);
  add_rule(self,
           (NewRule){"each", get_pattern(self->source),
                     is_list(get_pattern(self->target)) ? get_pattern(self->target) : NULL, NULL, NULL});
}

static void add_drop(GtkWidget *owner, int unused) {
  add_rule(RW_MAPPER(owner), (NewRule){"drop", .to = get_pattern(RW_MAPPER(owner)->target)});
}

static void fill_submaps(GtkWidget *owner, const char *query, RwRowWriter *rows) {
  const RwProject *project = rw_pane_get_project(RW_PANE(owner));
  g_autofree char *folder = g_path_get_dirname(RW_PANE(owner)->path);
  const GPtrArray *files = rw_project_get_files(project);
  for (guint i = 0; i < files->len; i++) {
    const RwFile *file = files->pdata[i];
    g_autofree char *its_folder = g_path_get_dirname(file->path);
    if (file->kind == RW_FILE_MAP && file->outline && g_str_equal(folder, its_folder) &&
        !g_str_equal(file->path, RW_PANE(owner)->path) && rw_query_matches(query, file->path, NULL))
      rw_rows_write(rows, rw_row_for_file(file));
  }
}

/* The selected fields stand in for those roots that the submap has. */
static void choose_submap(GtkWidget *owner, const RwRow *row) {
  RwMapper *self = RW_MAPPER(owner);
  const RwFile *file = rw_project_find_file(rw_pane_get_project(&self->parent), row->place.file);
  g_autofree char *name = g_path_get_basename(row->place.file);
  if (file && file->outline)
    add_rule(self,
             (NewRule){"call", rw_outline_get(file->outline, "from-root") ? get_pattern(self->source) : NULL,
                       rw_outline_get(file->outline, "to-root") ? get_pattern(self->target) : NULL, name,
                       NULL});
}

static void add_call(GtkWidget *owner, int unused) {
  rw_popup_picker(&(RwPicker){_("A map in this folder"), 320, fill_submaps, choose_submap}, owner,
                  (RwAnchor){owner, NULL});
}

static void map_by_name(GtkWidget *owner, int unused) {
  RwDocument *document = RW_PANE(owner)->document;
  g_autoptr(RwTransaction) transaction = rw_document_begin(document);
  const guint count = rw_edit_map_by_name(transaction, get_view(RW_MAPPER(owner)));
  if (count == 0)
    rw_document_tell(document, _("No field that is left has one namesake in the source"));
  else if (rw_document_commit(document, transaction, _("Map by Name"), NULL))
    rw_document_tell_done(document, ngettext("Linked %u field", "Linked %u fields", count), count);
}

static void delete_rule(GtkWidget *owner, int unused) {
  RwMapper *self = RW_MAPPER(owner);
  g_autoptr(RwTransaction) transaction = rw_document_begin(self->parent.document);
  rw_edit_outline_remove(transaction, self->parent.path, rw_mapper_get_rule(self)->address);
  rw_mapper_select(self, NULL);
  if (rw_document_commit(self->parent.document, transaction, _("Delete Rule"), NULL))
    rw_document_tell_done(self->parent.document, _("Deleted the rule"));
}

static void step(GtkWidget *owner, int by) {
  RwMapper *self = RW_MAPPER(owner);
  const guint count = self->rules->len;
  guint place = by > 0 ? count - 1 : 0;
  g_ptr_array_find(self->rules, rw_mapper_get_rule(self), &place);
  rw_mapper_select(
      self,
      by == 0 ? NULL
              : ((const RwOutline *)self->rules->pdata[(place + (by > 0 ? 1 : count - 1)) % count])->address);
}

static gboolean is_ready(GtkWidget *owner) {
  return RW_MAPPER(owner)->preview != NULL;
}

static gboolean has_rules(GtkWidget *owner) {
  return is_ready(owner) && RW_MAPPER(owner)->rules->len > 0;
}

static gboolean has_rule(GtkWidget *owner) {
  return rw_mapper_get_rule(RW_MAPPER(owner)) != NULL;
}

static gboolean has_source(GtkWidget *owner) {
  return get_pattern(RW_MAPPER(owner)->source) != NULL;
}

static gboolean has_list(GtkWidget *owner) {
  return is_list(get_pattern(RW_MAPPER(owner)->source));
}

static gboolean has_target(GtkWidget *owner) {
  return get_pattern(RW_MAPPER(owner)->target) != NULL;
}

static gboolean has_both(GtkWidget *owner) {
  return has_source(owner) && has_target(owner);
}

static const RwCommand commands[] = {
    {"link", N_("Link the Selected Fields"), "<Control>l", add_link, TRUE, has_both},
    {"link-new", N_("Link to a New Field…"), "<Control><Shift>l", add_field, TRUE, has_source},
    {"constant", N_("Set the Field to a Constant"), "<Control>j", add_link, FALSE, has_target},
    {"constant-new", N_("New Field With a Constant…"), "<Control><Shift>j", add_field, FALSE, is_ready},
    {"each", N_("For Each Item of the List"), NULL, add_loop, 0, has_list},
    {"drop", N_("Drop the Field"), NULL, add_drop, 0, has_target},
    {"call", N_("Call a Submap…"), NULL, add_call, 0, is_ready},
    {"by-name", N_("Map by Name"), NULL, map_by_name, 0, is_ready},
    {"delete", N_("Delete the Rule"), "Delete|KP_Delete", delete_rule, 0, has_rule},
    {"next", N_("Next Rule"), "bracketright", step, 1, has_rules},
    {"previous", N_("Previous Rule"), "bracketleft", step, -1, has_rules},
    {"settings", N_("The Map’s Own Settings"), "Escape", step, 0, has_rule},
    {0},
};

const RwCommandGroup rw_mapper_commands = {"map", N_("Mapper"), commands};
