#include "ui/diagram/text.h"

#include <pango/pangocairo.h>

#define MOST_LAYOUTS 12000U
#define MOST_CHARACTERS 4000

static const char *const fonts[RW_N_TEXT_STYLES] = {
    [RW_TEXT_NAME] = "Cantarell,Sans Bold 13px",   [RW_TEXT_DISTANT_NAME] = "Cantarell,Sans Bold 21px",
    [RW_TEXT_DETAIL] = "Cantarell,Sans 11.5px",    [RW_TEXT_LABEL] = "Cantarell,Sans 12px",
    [RW_TEXT_FIGURE] = "Cantarell,Sans Bold 11px", [RW_TEXT_HEADING] = "Cantarell,Sans Bold 12px",
    [RW_TEXT_NOTE] = "Cantarell,Sans 12.5px",
};

typedef struct {
  PangoContext *context;
  GHashTable *layouts;
} Cache;

static void cache_free(Cache *cache) {
  g_hash_table_unref(cache->layouts);
  g_object_unref(cache->context);
  g_free(cache);
}

static Cache *get_cache(void) {
  static GPrivate slot = G_PRIVATE_INIT((GDestroyNotify)cache_free);
  Cache *cache = g_private_get(&slot);
  if (cache)
    return cache;
  cache = g_new(Cache, 1);
  *cache = (Cache){pango_font_map_create_context(pango_cairo_font_map_get_default()),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref)};
  cairo_font_options_t *options = cairo_font_options_create();
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options(cache->context, options);
  cairo_font_options_destroy(options);
  pango_context_set_round_glyph_positions(cache->context, FALSE);
  g_private_set(&slot, cache);
  return cache;
}

static PangoLayout *make_layout(PangoContext *context, RwTextStyle style, const char *text, int width) {
  PangoLayout *layout = pango_layout_new(context);
  g_autoptr(PangoFontDescription) font = pango_font_description_from_string(fonts[style]);
  g_autofree char *shown = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MOST_CHARACTERS));
  pango_layout_set_font_description(layout, font);
  pango_layout_set_width(layout, width * PANGO_SCALE);
  if (style == RW_TEXT_NOTE) {
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
  } else {
    g_strdelimit(shown, "\r\n\t", ' ');
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  }
  pango_layout_set_text(layout, shown, -1);
  return layout;
}

/* Borrowed until the next call. */
static PangoLayout *get_layout(RwTextStyle style, const char *text, double most_width) {
  Cache *cache = get_cache();
  const int width = (int)ceil(most_width);
  g_autofree char *key = g_strdup_printf("%d %d %s", style, width, text);
  PangoLayout *layout = g_hash_table_lookup(cache->layouts, key);
  if (layout)
    return layout;
  if (g_hash_table_size(cache->layouts) >= MOST_LAYOUTS)
    g_hash_table_remove_all(cache->layouts);
  layout = make_layout(cache->context, style, text, width);
  g_hash_table_insert(cache->layouts, g_steal_pointer(&key), layout);
  return layout;
}

static RwRect extent_of(PangoLayout *layout) {
  PangoRectangle extent;
  pango_layout_get_extents(layout, NULL, &extent);
  return (RwRect){pango_units_to_double(extent.x), 0, pango_units_to_double(extent.width),
                  pango_units_to_double(extent.height)};
}

RwRect rw_text_measure(RwTextStyle style, const char *text, double most_width) {
  return extent_of(get_layout(style, text, most_width));
}

static void draw(cairo_t *cr, RwTextStyle style, const char *text, RwRect box, gboolean centred) {
  PangoLayout *layout = get_layout(style, text, box.width);
  const RwRect extent = extent_of(layout);
  cairo_move_to(cr, box.x + (centred ? (box.width - extent.width) / 2 - extent.x : 0),
                box.y + round((box.height - extent.height) / 2));
  pango_cairo_show_layout(cr, layout);
  cairo_new_path(cr);
}

void rw_text_draw(cairo_t *cr, RwTextStyle style, const char *text, RwRect box) {
  draw(cr, style, text, box, FALSE);
}

void rw_text_draw_centred(cairo_t *cr, RwTextStyle style, const char *text, RwRect box) {
  draw(cr, style, text, box, TRUE);
}
