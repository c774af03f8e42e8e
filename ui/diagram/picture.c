#include "ui/diagram/picture.h"

#include "engine/analysis/overview.h"
#include "engine/core/error.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>

#define MARGIN 16.0
#define HEADROOM 20.0
#define PNG_SCALE 2.0
#define LONGEST_PNG_SIDE 16000.0
#define MOST_PNG_PIXELS 48e6
#define LONGEST_PDF_SIDE 14400.0 /* the most that readers accept */

gboolean rw_picture_kind_of(const char *path, RwPictureKind *kind, GError **error) {
  static const char *const extensions[] = {".png", ".svg", ".pdf"};
  g_autofree char *name = g_ascii_strdown(path, -1);
  for (*kind = 0; *kind < G_N_ELEMENTS(extensions); (*kind)++)
    if (g_str_has_suffix(name, extensions[*kind]))
      return TRUE;
  return rw_fail(error, RW_ERROR_INVALID, _("The name of a picture must end in .png, .svg or .pdf"));
}

static cairo_status_t collect(void *bytes, const unsigned char *data, unsigned int size) {
  g_byte_array_append(bytes, data, size);
  return CAIRO_STATUS_SUCCESS;
}

static double choose_scale(RwRect area, RwPictureKind kind) {
  const double longest = MAX(area.width, area.height);
  if (kind == RW_PICTURE_PNG)
    return MIN(PNG_SCALE,
               MIN(LONGEST_PNG_SIDE / longest, sqrt(MOST_PNG_PIXELS / (area.width * area.height))));
  return kind == RW_PICTURE_PDF ? MIN(0.75, LONGEST_PDF_SIDE / longest) : 1;
}

static cairo_surface_t *open_surface(RwPictureKind kind, double width, double height, GByteArray *bytes) {
  if (kind == RW_PICTURE_PNG)
    return cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)ceil(width), (int)ceil(height));
  if (kind == RW_PICTURE_PDF)
    return cairo_pdf_surface_create_for_stream(collect, bytes, width, height);
  cairo_surface_t *surface = cairo_svg_surface_create_for_stream(collect, bytes, width, height);
  cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
  return surface;
}

RwRect rw_picture_get_area(const RwScene *scene) {
  const RwRect area = rw_rect_grow(scene->bounds, MARGIN);
  return (RwRect){area.x, area.y - HEADROOM, area.width, area.height + HEADROOM};
}

GBytes *rw_picture_render(const RwScene *scene, const RwStatistics *statistics, RwPictureKind kind,
                          GError **error) {
  const RwRect area = rw_picture_get_area(scene);
  const double scale = choose_scale(area, kind);
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  cairo_surface_t *surface = open_surface(kind, area.width * scale, area.height * scale, bytes);
  const RwPainter painter = {cairo_create(surface),      scene, rw_theme_get(FALSE, FALSE),
                             {.statistics = statistics}, area,  kind == RW_PICTURE_PNG ? MIN(scale, 1) : 1};
  cairo_scale(painter.cr, scale, scale);
  cairo_translate(painter.cr, -area.x, -area.y);
  rw_paint_ground(&painter, FALSE);
  rw_paint_scene(&painter);

  cairo_status_t status = cairo_status(painter.cr);
  cairo_destroy(painter.cr);
  if (status == CAIRO_STATUS_SUCCESS && kind == RW_PICTURE_PNG)
    status = cairo_surface_write_to_png_stream(surface, collect, bytes);
  cairo_surface_destroy(surface);
  if (status == CAIRO_STATUS_SUCCESS)
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
  rw_fail(error, RW_ERROR_FAULT, _("The picture cannot be drawn: %s"), cairo_status_to_string(status));
  return NULL;
}

gboolean rw_picture_save_route(RwProject *project, const char *route_path, GHashTable *variables,
                               const RwStatistics *statistics, const char *path, GError **error) {
  RwPictureKind kind = RW_PICTURE_PNG;
  if (!rw_picture_kind_of(path, &kind, error))
    return FALSE;
  const RwRoute *route = rw_project_find_route(project, route_path);
  g_autoptr(RwRoute) overview = route ? NULL : rw_overview_new(project);
  g_autoptr(RwScene) scene = rw_scene_new(project, route ? route : overview, variables);
  g_autoptr(GBytes) bytes = rw_picture_render(scene, statistics, kind, error);
  return bytes &&
         g_file_set_contents(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), error);
}
