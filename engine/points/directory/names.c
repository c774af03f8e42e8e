#include "engine/points/directory/names.h"

#include <string.h>

#define COUNTED_ATTEMPTS 100

char *rw_directory_candidate(const char *folder, const char *name, guint attempt) {
  if (attempt == 1)
    return g_build_filename(folder, name, NULL);
  const char *dot = strrchr(name, '.');
  const char *extension = dot ? dot : name + strlen(name);
  g_autofree char *numbered =
      g_strdup_printf("%.*s-%u%s", (int)(extension - name), name,
                      attempt <= COUNTED_ATTEMPTS ? attempt : g_random_int(), extension);
  return g_build_filename(folder, numbered, NULL);
}
