#include "ui/diagram/icons.h"

#include <librsvg/rsvg.h>

#define MOST_MASKS 400U

static cairo_surface_t *render(const char *name, int size) {
  g_autofree char *path = g_strdup_printf(RW_RESOURCE_PATH "/icons/scalable/actions/%s.svg", name);
  g_autoptr(GError) error = NULL;
  g_autoptr(GInputStream) stream = g_resources_open_stream(path, G_RESOURCE_LOOKUP_FLAGS_NONE, &error);
  RsvgHandle *handle =
      stream ? rsvg_handle_new_from_stream_sync(stream, NULL, RSVG_HANDLE_FLAGS_NONE, NULL, &error) : NULL;
  cairo_surface_t *mask = cairo_image_surface_create(CAIRO_FORMAT_A8, size, size);
  cairo_t *cr = cairo_create(mask);
  if (!handle || !rsvg_handle_render_document(handle, cr, &(RsvgRectangle){0, 0, size, size}, &error))
    g_critical("The icon %s cannot be drawn: %s", name, error ? error->message : "");
  cairo_destroy(cr);
  g_clear_object(&handle);
  return mask;
}

/* Borrowed until the next call. */
static cairo_surface_t *get_mask(const char *name, int size) {
  static GPrivate slot = G_PRIVATE_INIT((GDestroyNotify)g_hash_table_unref);
  if (!g_private_get(&slot))
    g_private_set(
        &slot, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)cairo_surface_destroy));
  GHashTable *masks = g_private_get(&slot);
  g_autofree char *key = g_strdup_printf("%d %s", size, name);
  cairo_surface_t *mask = g_hash_table_lookup(masks, key);
  if (mask)
    return mask;
  if (g_hash_table_size(masks) >= MOST_MASKS)
    g_hash_table_remove_all(masks);
  mask = render(name, size);
  g_hash_table_insert(masks, g_steal_pointer(&key), mask);
  return mask;
}

/* On a screen the mask has the size of the pixels that it covers. On paper it is finer. */
void rw_icon_draw(cairo_t *cr, const char *name, RwRect box) {
  cairo_surface_t *target = cairo_get_target(cr);
  const cairo_surface_type_t type = cairo_surface_get_type(target);
  double density = 1;
  cairo_surface_get_device_scale(target, &density, NULL);
  if (type == CAIRO_SURFACE_TYPE_PDF || type == CAIRO_SURFACE_TYPE_SVG)
    density = 6;

  cairo_user_to_device(cr, &box.x, &box.y);
  cairo_user_to_device_distance(cr, &box.width, &box.height);
  const int size = (int)lround(box.width * density);
  if (size < 1)
    return;
  cairo_save(cr);
  cairo_identity_matrix(cr);
  cairo_scale(cr, 1 / density, 1 / density);
  cairo_mask_surface(cr, get_mask(name, size), round(box.x * density), round(box.y * density));
  cairo_restore(cr);
}
