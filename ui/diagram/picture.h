#pragma once

#include "ui/diagram/paint.h"

typedef enum {
  RW_PICTURE_PNG,
  RW_PICTURE_SVG,
  RW_PICTURE_PDF,
} RwPictureKind;

/* By the extension of @path, in either case. */
gboolean rw_picture_kind_of(const char *path, RwPictureKind *kind, GError **error);

/* The part of the scene's plane that a picture shows. */
RwRect rw_picture_get_area(const RwScene *scene);

/* The whole scene in the light theme, as the bytes of a file. @statistics may be NULL. */
GBytes *rw_picture_render(const RwScene *scene, const RwStatistics *statistics, RwPictureKind kind,
                          GError **error);

/* Draws the route at @route_path, or the overview, and replaces the file at @path with it atomically. */
gboolean rw_picture_save_route(RwProject *project, const char *route_path, GHashTable *variables,
                               const RwStatistics *statistics, const char *path, GError **error);
