#pragma once

#include "engine/model/project.h"
#include "ui/diagram/geometry.h"

/* A route as shapes: where each card, connector and label lies. It has no widgets and does no drawing. */

typedef struct {
  const char *id;
  const RwComponent *component; /* exactly one of these two */
  const RwNote *note;
  RwRect rect;
  char *detail; /* made when it is first drawn */
} RwCard;

typedef struct {
  const RwConnector *connector;
  GArray *line; /* RwPoint */
  RwRect bounds;
  RwRect tag;         /* holds its label and its count; empty where there is no room */
  double label_width; /* 0 if it shows no label */
} RwCable;

typedef struct {
  RwProject *project;
  const RwRoute *route;
  GHashTable *variables;
  GArray *cards;  /* RwCard: the components by number, then the notes */
  GArray *cables; /* RwCable, by the connector's number */
  RwRect bounds;  /* of everything, lanes included */
  RwRect input_lane;
  RwRect output_lane;
  gboolean is_shifted; /* cards may then lie on connectors that are not theirs */
} RwScene;

#define RW_TAG_HEIGHT 20.0
#define RW_TAG_PADDING 8.0
#define RW_COUNT_WIDTH 40.0
#define RW_NOTE_PADDING 12.0
#define RW_LANE_MARGIN 20.0

/* Adds its own references to @project and @variables. @route must last as long as the scene. */
RwScene *rw_scene_new(RwProject *project, const RwRoute *route, GHashTable *variables);
void rw_scene_free(RwScene *scene);

/* The same, but quicker: connectors that nothing has moved near keep their lines from @earlier, which may be
 * NULL. */
RwScene *rw_scene_new_from(const RwScene *earlier, RwProject *project, const RwRoute *route,
                           GHashTable *variables);

static inline RwCard *rw_scene_card(const RwScene *scene, guint number) {
  return &g_array_index(scene->cards, RwCard, number);
}

static inline RwCable *rw_scene_cable(const RwScene *scene, guint number) {
  return &g_array_index(scene->cables, RwCable, number);
}

/* These take NULL, and give NULL for what is not there. */
RwCard *rw_scene_find_card(const RwScene *scene, const char *id);
RwCable *rw_scene_find_cable(const RwScene *scene, const char *key);

/* Shifts @cards (RwCard) and their connectors, for a drag that has not yet changed the route. */
void rw_scene_shift(RwScene *scene, const GPtrArray *cards, RwPoint offset);

gboolean rw_card_has_port(const RwCard *card, RwPort port);

RwPoint rw_card_get_port(const RwCard *card, RwPort port);
RwPoint rw_card_get_entry(const RwCard *card);
RwPosition rw_card_get_position(const RwCard *card);

/* Its label, else its condition, else NULL. */
const char *rw_connector_get_caption(const RwConnector *connector);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwScene, rw_scene_free)
