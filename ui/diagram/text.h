#pragma once

#include "ui/diagram/geometry.h"

#include <cairo.h>

/* The text on a diagram. Layouts are kept for each thread, and their sizes do not depend on the zoom. */

typedef enum {
  RW_TEXT_NAME,
  RW_TEXT_DISTANT_NAME,
  RW_TEXT_DETAIL,
  RW_TEXT_LABEL,
  RW_TEXT_FIGURE,
  RW_TEXT_HEADING,
  RW_TEXT_NOTE, /* the only one that wraps; the others end in an ellipsis */
  RW_N_TEXT_STYLES,
} RwTextStyle;

RwRect rw_text_measure(RwTextStyle style, const char *text, double most_width);

/* In the current source. Each centres the text in the height of @box; the second also in its width. */
void rw_text_draw(cairo_t *cr, RwTextStyle style, const char *text, RwRect box);
void rw_text_draw_centred(cairo_t *cr, RwTextStyle style, const char *text, RwRect box);
