/* The commands that change a route. */

#include "engine/analysis/overview.h"
#include "engine/model/edit-graph.h"
#include "ui/canvas/private.h"

#include <glib/gi18n.h>

gboolean rw_canvas_is_editable(GtkWidget *owner) {
  return !RW_CANVAS(owner)->overview;
}

static gboolean has_selection(GtkWidget *owner) {
  return rw_canvas_is_editable(owner) && rw_selection_count(RW_CANVAS(owner)->selection) > 0;
}

static gboolean has_lead(GtkWidget *owner) {
  return rw_selection_count(RW_CANVAS(owner)->selection) > 0;
}

gboolean rw_canvas_has_cards(GtkWidget *owner) {
  g_autoptr(GPtrArray) cards = rw_canvas_list_selected_cards(RW_CANVAS(owner));
  return rw_canvas_is_editable(owner) && cards->len > 0;
}

static gboolean has_one(GtkWidget *owner, RwKind kind) {
  const RwCard *card = rw_canvas_get_lead_card(RW_CANVAS(owner));
  return has_selection(owner) && rw_selection_count(RW_CANVAS(owner)->selection) == 1 && card &&
         card->component && card->component->kind == kind;
}

static gboolean has_filter(GtkWidget *owner) {
  return has_one(owner, RW_KIND_FILTER);
}

static gboolean has_cable(GtkWidget *owner) {
  return has_selection(owner) && rw_canvas_get_lead_cable(RW_CANVAS(owner));
}

static void add(GtkWidget *owner, int unused) {
  rw_canvas_quick_add(RW_CANVAS(owner), rw_canvas_choose_spot(RW_CANVAS(owner), RW_PORT_OUT));
}

static void connect_port(GtkWidget *owner, int port) {
  RwCanvas *self = RW_CANVAS(owner);
  const RwCard *card = rw_canvas_get_lead_card(self);
  if (card && card->component && !rw_card_has_port(card, (RwPort)port))
    rw_document_tell(rw_canvas_get_document(self), _("“%s” has no %s port"), card->component->name,
                     rw_port_get_title((RwPort)port));
  else if (!card || card->component)
    rw_canvas_pick_target(self, rw_canvas_choose_spot(self, (RwPort)port));
}

static gboolean has_component(GtkWidget *owner) {
  const RwCard *card = rw_canvas_get_lead_card(RW_CANVAS(owner));
  return has_selection(owner) && card && card->component;
}

static void edit_setting(RwCanvas *self, const char *subject, const char *key) {
  rw_document_reveal(rw_canvas_get_document(self), (RwPlace){self->parent.path, 0, subject, key});
}

static void add_note(GtkWidget *owner, int unused) {
  RwCanvas *self = RW_CANVAS(owner);
  const RwPosition near = rw_canvas_find_position(self, RW_KIND_FILTER, rw_canvas_guess_point(self));
  g_autoptr(RwTransaction) transaction = rw_canvas_begin(self);
  g_autofree char *id = rw_edit_add_note(
      transaction, self->parent.path, "",
      rw_find_room(self->scene, (RwRect){near.x, near.y, RW_NOTE_WIDTH, RW_CARD_HEIGHT}, -RW_ROW_PITCH));
  if (rw_document_commit(rw_canvas_get_document(self), transaction, _("Add Note"), NULL))
    edit_setting(self, id, "note");
}

void rw_canvas_open(RwCanvas *self, const char *subject) {
  const RwRoute *route = self->scene->route;
  const RwComponent *component = rw_route_find_component(route, subject);
  const RwConnector *connector = rw_route_find_connector(route, subject);
  const RwRoute *target = component ? rw_project_find_target(self->scene->project, component) : NULL;
  g_autofree char *script = component ? rw_component_find_script(component, route) : NULL;
  const RwPlace place = self->overview ? rw_overview_find_place(self->scene->project, subject)
                                       : (RwPlace){.file = target ? target->path : script};
  if (rw_project_find_file(self->scene->project, place.file))
    rw_document_reveal(rw_canvas_get_document(self), place);
  else if (!self->overview)
    edit_setting(self, subject,
                 component                        ? "name"
                 : !connector                     ? "note"
                 : connector->port == RW_PORT_OUT ? "when"
                                                  : "label");
}

static void open_lead(GtkWidget *owner, int unused) {
  rw_canvas_open(RW_CANVAS(owner), rw_selection_get_lead(RW_CANVAS(owner)->selection));
}

static void rename_lead(GtkWidget *owner, int unused) {
  RwCanvas *self = RW_CANVAS(owner);
  const RwCard *card = rw_canvas_get_lead_card(self);
  edit_setting(self, rw_selection_get_lead(self->selection),
               rw_canvas_get_lead_cable(self) ? "label"
               : card && card->note           ? "note"
                                              : "name");
}

static void delete_selection(GtkWidget *owner, int unused) {
  RwCanvas *self = RW_CANVAS(owner);
  const guint count = rw_selection_count(self->selection);
  g_autoptr(RwTransaction) transaction = rw_canvas_begin(self);
  g_autoptr(GList) subjects = g_hash_table_get_keys(rw_selection_get_subjects(self->selection));
  for (const GList *link = subjects; link; link = link->next)
    rw_edit_remove(transaction, self->parent.path, link->data);
  if (rw_document_commit(rw_canvas_get_document(self), transaction, _("Delete"), NULL))
    rw_document_tell_done(rw_canvas_get_document(self),
                          ngettext("Removed %u item", "Removed %u items", count), count);
}

static void bypass(GtkWidget *owner, int unused) {
  RwCanvas *self = RW_CANVAS(owner);
  const RwComponent *filter = rw_canvas_get_lead_card(self)->component;
  g_autoptr(GError) error = NULL;
  if (!rw_route_can_bypass(self->scene->route, filter, &error)) {
    rw_document_tell(rw_canvas_get_document(self), "%s", error->message);
    return;
  }
  g_autoptr(RwTransaction) transaction = rw_canvas_begin(self);
  rw_edit_bypass(transaction, self->scene->route, filter);
  if (rw_document_commit(rw_canvas_get_document(self), transaction, _("Delete and Rejoin"), NULL))
    rw_document_tell_done(rw_canvas_get_document(self), _("Removed the filter and joined its neighbours"));
}

/* The lead decides which way, so that a mixed selection ends up alike. */
static void toggle_disabled(GtkWidget *owner, int unused) {
  RwCanvas *self = RW_CANVAS(owner);
  const RwRoute *route = self->scene->route;
  const gboolean disables = !rw_route_read(route, rw_selection_get_lead(self->selection), "disabled");
  g_autoptr(RwTransaction) transaction = rw_document_begin(rw_canvas_get_document(self));
  g_autoptr(GList) subjects = g_hash_table_get_keys(rw_selection_get_subjects(self->selection));
  for (const GList *link = subjects; link; link = link->next)
    if (rw_route_can_disable(route, link->data))
      rw_edit_set(transaction, route->path, link->data, "disabled", disables ? "true" : NULL);
  rw_document_commit(rw_canvas_get_document(self), transaction, disables ? _("Disable") : _("Enable"), NULL);
}

static gboolean can_disable(GtkWidget *owner) {
  const RwCanvas *self = RW_CANVAS(owner);
  return has_selection(owner) &&
         (rw_selection_count(self->selection) > 1 ||
          rw_route_can_disable(self->scene->route, rw_selection_get_lead(self->selection)));
}

static void tidy(GtkWidget *owner, int unused) {
  RwCanvas *self = RW_CANVAS(owner);
  g_autoptr(RwTransaction) transaction = rw_document_begin(rw_canvas_get_document(self));
  rw_edit_tidy(transaction, self->scene->route);
  rw_document_commit(rw_canvas_get_document(self), transaction, _("Tidy Layout"), NULL);
  rw_canvas_fit(self);
}

static const RwCommand commands[] = {
    {"add", N_("Add a Component…"), "a|Insert", add, 0, rw_canvas_is_editable},
    {"add-note", N_("Add a Note"), "t", add_note, 0, rw_canvas_is_editable},
    {"connect", N_("Connect…"), "c", connect_port, RW_PORT_OUT, has_component},
    {"connect-no-match", N_("Connect No Match…"), "n", connect_port, RW_PORT_NO_MATCH, has_component},
    {"connect-error", N_("Connect Error…"), "e", connect_port, RW_PORT_ERROR, has_component},
    {"reconnect", N_("Lead the Connector Elsewhere…"), "r", connect_port, RW_PORT_OUT, has_cable},
    {"open", N_("Open or Edit"), "Return|KP_Enter", open_lead, 0, has_lead},
    {"rename", N_("Rename"), "F2", rename_lead, 0, rw_canvas_is_editable},
    {"toggle-disabled", N_("Disable or Enable"), "d", toggle_disabled, 0, can_disable},
    {"cut", N_("Cut"), "<Control>x", rw_canvas_copy, TRUE, rw_canvas_has_cards},
    {"copy", N_("Copy"), "<Control>c", rw_canvas_copy, FALSE, rw_canvas_has_cards},
    {"paste", N_("Paste"), "<Control>v", rw_canvas_paste, 0, rw_canvas_is_editable},
    {"duplicate", N_("Duplicate"), "<Control>d", rw_canvas_duplicate, 0, rw_canvas_has_cards},
    {"delete", N_("Delete"), "Delete|BackSpace|KP_Delete", delete_selection, 0, has_selection},
    {"bypass", N_("Delete and Rejoin"), "<Shift>Delete", bypass, 0, has_filter},
    {"tidy", N_("Tidy Layout"), "<Control>l", tidy, 0, rw_canvas_is_editable},
    {0},
};

const RwCommandGroup rw_canvas_edit_commands = {"canvas", N_("Editing a Route"), commands};
