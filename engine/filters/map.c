#include "engine/map/map.h"

#include "engine/filters/job.h"

#include <glib/gi18n.h>

static gboolean emit(const RwJob *job, GError **error) {
  g_autoptr(RwMessage) message = rw_map_run(job->state, job->visit, NULL, error);
  if (message)
    rw_visit_emit(job->visit, message, NULL);
  return message != NULL;
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  const RwProject *project = rw_settings_get_project(settings);
  RwMap *map = rw_map_new(project, rw_project_find_file(project, rw_settings_get_text(settings, "map")),
                          rw_settings_get_scope(settings)->variables, NULL, error);
  return map ? rw_filter_new_emitting(settings, emit, map, (GDestroyNotify)rw_map_free) : NULL;
}

static const RwSetting settings[] = {
    {.key = "map",
     .type = RW_SETTING_FILE,
     .title = N_("Map"),
     .help = N_("A .map.xml file beside the route"),
     .required = TRUE,
     .suffix = ".map.xml",
     .starter = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map from=\"hl7\" to=\"json\"/>\n"},
    {0},
};

const RwDescriptor rw_map_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "map",
    .title = N_("Map"),
    .help = N_("Makes a message in any format from the fields of this one."),
    .icon = "rw-map-symbolic",
    .detail = "$(map)",
    .settings = settings,
    .costly = TRUE,
    .rewrites = TRUE,
    .new_filter = filter_new,
};
