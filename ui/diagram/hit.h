#pragma once

#include "ui/diagram/scene.h"

typedef enum {
  RW_HIT_NOTHING,
  RW_HIT_CARD,
  RW_HIT_PORT, /* of `card` */
  RW_HIT_CABLE,
  RW_HIT_CABLE_START, /* the handles at the ends of `cable` */
  RW_HIT_CABLE_END,
} RwHitKind;

/* What lies at a point. Its pointers are borrowed from the scene. */
typedef struct {
  RwHitKind kind;
  RwCard *card;
  RwCable *cable;
  RwPort port;
} RwHit;

/* @slack is how far off a thin thing the point may be. Only a connector in @selected, which may be NULL, has
 * a handle at its start; every one can be taken by its arrowhead. */
RwHit rw_scene_hit(const RwScene *scene, RwPoint point, double slack, GHashTable *selected);

/* These give NULL where there is none. */
RwCard *rw_scene_card_at(const RwScene *scene, RwPoint point, double slack);
RwCable *rw_scene_cable_at(const RwScene *scene, RwPoint point, double slack);

/* The id or key of what was hit; NULL for nothing. */
const char *rw_hit_get_subject(RwHit hit);

RwPoint rw_cable_get_start_handle(const RwCable *cable);
RwPoint rw_cable_get_end_handle(const RwCable *cable);
