#include "ui/canvas/private.h"

typedef struct {
  RwGesture base;
  RwPoint held; /* the point of the scene that stays under the pointer */
} Pan;

static void update(RwGesture *gesture, RwCanvas *canvas, RwPoint point) {
  const RwPoint held = ((const Pan *)gesture)->held;
  rw_canvas_set_view(canvas,
                     (RwPoint){canvas->origin.x + held.x - point.x, canvas->origin.y + held.y - point.y},
                     canvas->zoom);
}

RwGesture *rw_gesture_pan_new(RwPoint point) {
  return g_memdup2(&(Pan){{.update = update}, point}, sizeof(Pan));
}
