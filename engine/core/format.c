#include "engine/core/format.h"

RwPath *rw_path_parse(const RwFormat *format, const char *text, GError **error) {
  RwPath *path = format->parse_path(format, text, error);
  if (path) {
    path->format = format;
    path->text = g_strdup(text);
  }
  return path;
}

char *rw_path_bind(const RwFormat *format, const char *pattern, guint place) {
  const char *star = strrchr(pattern, '*');
  return star ? g_strdup_printf("%.*s%u%s", (int)(star - pattern), pattern, place + !format->counts_from_zero,
                                star + 1)
              : g_strdup(pattern);
}

void rw_path_free(RwPath *path) {
  if (path->format->clear_path)
    path->format->clear_path(path);
  g_free(path->text);
  g_free(path);
}
