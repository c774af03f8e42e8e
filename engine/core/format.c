#include "engine/core/format.h"

RwPath *rw_path_parse(const RwFormat *format, const char *text, GError **error) {
  RwPath *path = format->parse_path(text, error);
  if (path) {
    path->format = format;
    path->text = g_strdup(text);
  }
  return path;
}

void rw_path_free(RwPath *path) {
  g_free(path->text);
  g_free(path);
}
