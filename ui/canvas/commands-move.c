/* The commands that move the selection, or what is selected. */

#include "engine/model/edit.h"
#include "ui/canvas/private.h"

#include <glib/gi18n.h>

typedef enum {
  LEFT,
  RIGHT,
  UP,
  DOWN,
} Side;

static const RwPoint directions[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

static gboolean are_connected(const RwCard *a, const RwCard *b) {
  for (guint i = 0; a->component && i < a->component->outgoing->len; i++)
    if (((const RwConnector *)a->component->outgoing->pdata[i])->to == b->component)
      return TRUE;
  return FALSE;
}

/* The nearest that way, where straying sideways counts for more, and being connected for less. */
static const RwCard *find_neighbour(const RwCanvas *self, Side side) {
  const RwCard *lead = rw_canvas_get_lead_card(self);
  const RwCable *cable = rw_canvas_get_lead_cable(self);
  if (cable)
    return rw_scene_card(
        self->scene, (side == LEFT || side == UP ? cable->connector->from : cable->connector->to)->number);
  if (!lead)
    return self->scene->cards->len > 0 ? rw_scene_card(self->scene, 0) : NULL;

  const RwCard *best = NULL;
  double least = G_MAXDOUBLE;
  for (guint i = 0; i < self->scene->cards->len; i++) {
    const RwCard *card = rw_scene_card(self->scene, i);
    const RwPoint away = {card->rect.x - lead->rect.x, card->rect.y - lead->rect.y};
    const double ahead = away.x * directions[side].x + away.y * directions[side].y;
    const double aside = fabs(away.x * directions[side].y + away.y * directions[side].x);
    const gboolean follows = side <= RIGHT && (are_connected(lead, card) || are_connected(card, lead));
    const double cost = (follows ? ahead / 100 : ahead) + 3 * aside;
    if (ahead > 0 && cost < least) {
      best = card;
      least = cost;
    }
  }
  return best;
}

static void go_to(RwCanvas *self, const char *subject, gboolean extends) {
  if (extends)
    rw_selection_add(self->selection, subject);
  else
    rw_canvas_select(self, subject);
  rw_canvas_scroll_to(self, subject);
}

static void walk(GtkWidget *owner, int side) {
  const RwCard *card = find_neighbour(RW_CANVAS(owner), (Side)side);
  if (card)
    go_to(RW_CANVAS(owner), card->id, FALSE);
}

static void extend(GtkWidget *owner, int side) {
  const RwCard *card = find_neighbour(RW_CANVAS(owner), (Side)side);
  if (card)
    go_to(RW_CANVAS(owner), card->id, TRUE);
}

static void next_connector(GtkWidget *owner, int unused) {
  RwCanvas *self = RW_CANVAS(owner);
  const RwCard *card = rw_canvas_get_lead_card(self);
  const RwCable *cable = rw_canvas_get_lead_cable(self);
  const RwComponent *from = cable ? cable->connector->from : card ? card->component : NULL;
  guint place = 0;
  if (!from || from->outgoing->len == 0)
    return;
  if (cable && g_ptr_array_find(from->outgoing, cable->connector, &place))
    place++;
  go_to(self, ((const RwConnector *)from->outgoing->pdata[place % from->outgoing->len])->key, FALSE);
}

static void select_all(GtkWidget *owner, int unused) {
  RwCanvas *self = RW_CANVAS(owner);
  g_autoptr(GPtrArray) ids = g_ptr_array_new();
  for (guint i = 0; i < self->scene->cards->len; i++)
    g_ptr_array_add(ids, (char *)rw_scene_card(self->scene, i)->id);
  rw_selection_set_many(self->selection, self->parent.path, ids);
}

static void escape(GtkWidget *owner, int unused) {
  RwCanvas *self = RW_CANVAS(owner);
  if (rw_canvas_cancel_gesture(self))
    return;
  rw_canvas_select(self, NULL);
  rw_session_follow(self->parent.session, 0);
}

static void show_menu(GtkWidget *owner, int unused) {
  RwCanvas *self = RW_CANVAS(owner);
  const RwCard *card = rw_canvas_get_lead_card(self);
  rw_canvas_scroll_to(self, rw_selection_get_lead(self->selection));
  rw_canvas_show_menu(
      self, rw_canvas_to_widget(self, card ? rw_rect_centre(card->rect) : rw_canvas_guess_point(self)));
}

RwRect rw_canvas_get_selection_bounds(const RwCanvas *self) {
  g_autoptr(GPtrArray) cards = rw_canvas_list_selected_cards(self);
  RwRect bounds = ((const RwCard *)cards->pdata[0])->rect;
  for (guint i = 1; i < cards->len; i++)
    bounds = rw_rect_union(bounds, ((const RwCard *)cards->pdata[i])->rect);
  return bounds;
}

typedef RwPoint (*Placement)(RwRect card, RwRect all, Side side);

static void arrange(RwCanvas *self, Placement place, Side side, const char *title, const char *run) {
  g_autoptr(GPtrArray) cards = rw_canvas_list_selected_cards(self);
  g_autoptr(RwTransaction) transaction = rw_canvas_begin(self);
  const RwRect all = rw_canvas_get_selection_bounds(self);
  for (guint i = 0; i < cards->len; i++) {
    const RwCard *card = cards->pdata[i];
    const RwPoint at = place(card->rect, all, side);
    rw_edit_move(transaction, self->parent.path, card->id, (RwPosition){(int)at.x, (int)at.y});
  }
  rw_document_commit(rw_canvas_get_document(self), transaction, title, run);
}

static RwPoint nudged(RwRect card, RwRect all, Side side) {
  return (RwPoint){card.x + directions[side].x * RW_GRID, card.y + directions[side].y * RW_GRID};
}

static RwPoint aligned(RwRect card, RwRect all, Side side) {
  const RwPoint places[] = {{all.x, card.y},
                            {rw_rect_right(all) - card.width, card.y},
                            {card.x, all.y},
                            {card.x, rw_rect_bottom(all) - card.height}};
  return places[side];
}

static void nudge(GtkWidget *owner, int side) {
  arrange(RW_CANVAS(owner), nudged, (Side)side, _("Move"), "nudge");
}

static void align(GtkWidget *owner, int side) {
  arrange(RW_CANVAS(owner), aligned, (Side)side, _("Align"), NULL);
}

static gboolean has_several(GtkWidget *owner) {
  return rw_canvas_has_cards(owner) && rw_selection_count(RW_CANVAS(owner)->selection) > 1;
}

static const RwCommand commands[] = {
    {"go-left", N_("Select to the Left"), "Left", walk, LEFT, NULL},
    {"go-right", N_("Select to the Right"), "Right", walk, RIGHT, NULL},
    {"go-up", N_("Select Above"), "Up", walk, UP, NULL},
    {"go-down", N_("Select Below"), "Down", walk, DOWN, NULL},
    {"extend-left", N_("Also Select to the Left"), "<Shift>Left", extend, LEFT, rw_canvas_is_editable},
    {"extend-right", N_("Also Select to the Right"), "<Shift>Right", extend, RIGHT, rw_canvas_is_editable},
    {"extend-up", N_("Also Select Above"), "<Shift>Up", extend, UP, rw_canvas_is_editable},
    {"extend-down", N_("Also Select Below"), "<Shift>Down", extend, DOWN, rw_canvas_is_editable},
    {"next-connector", N_("Select the Next Outgoing Connector"), "o", next_connector, 0, NULL},
    {"select-all", N_("Select All"), "<Control>a", select_all, 0, rw_canvas_is_editable},
    {"escape", N_("Cancel, or Select Nothing"), "Escape", escape, 0, NULL},
    {"menu", N_("Show the Menu"), "Menu|<Shift>F10", show_menu, 0, rw_canvas_is_editable},
    {"nudge-left", N_("Nudge Left"), "<Control>Left", nudge, LEFT, rw_canvas_has_cards},
    {"nudge-right", N_("Nudge Right"), "<Control>Right", nudge, RIGHT, rw_canvas_has_cards},
    {"nudge-up", N_("Nudge Up"), "<Control>Up", nudge, UP, rw_canvas_has_cards},
    {"nudge-down", N_("Nudge Down"), "<Control>Down", nudge, DOWN, rw_canvas_has_cards},
    {"align-left", N_("Align Left Edges"), "<Control><Shift>Left", align, LEFT, has_several},
    {"align-right", N_("Align Right Edges"), "<Control><Shift>Right", align, RIGHT, has_several},
    {"align-top", N_("Align Top Edges"), "<Control><Shift>Up", align, UP, has_several},
    {"align-bottom", N_("Align Bottom Edges"), "<Control><Shift>Down", align, DOWN, has_several},
    {0},
};

const RwCommandGroup rw_canvas_move_commands = {"canvas", N_("Selecting and Arranging"), commands};
