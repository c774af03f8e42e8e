#include "engine/runtime/component.h"

#include <glib/gi18n.h>

typedef struct {
  RwFilter base;
  const GArray *assignments;
} SetProperties;

static gboolean run(const RwFilter *filter, RwVisit *visit, GError **error) {
  const GArray *assignments = ((const SetProperties *)filter)->assignments;
  g_autoptr(RwMessage) message = rw_message_ref(visit->message);
  for (guint i = 0; i < assignments->len; i++) {
    const RwAssignment *assignment = &g_array_index(assignments, RwAssignment, i);
    g_autofree char *value = rw_template_render(assignment->value, message, NULL, error);
    if (!value)
      return FALSE;
    rw_message_replace(&message, rw_message_with_property(message, assignment->name, value));
  }
  rw_visit_emit(visit, message, NULL);
  return TRUE;
}

static void filter_free(RwFilter *filter) {
  g_free(filter);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  SetProperties *self = g_new(SetProperties, 1);
  *self = (SetProperties){{run, filter_free}, rw_settings_get_assignments(settings)};
  return &self->base;
}

static const RwSetting settings[] = {
    {.key = "property",
     .type = RW_SETTING_PROPERTIES,
     .title = N_("Properties"),
     .help = N_("Set in order. A value may hold ${PV1-3.1}, ${@property} and $(Variable)")},
    {0},
};

const RwDescriptor rw_set_properties_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "set-properties",
    .title = N_("Set Properties"),
    .help = N_("Attaches named values to a message, for later conditions, scripts and file names."),
    .icon = "rw-tag-symbolic",
    .detail = "$(property)",
    .settings = settings,
    .new_filter = filter_new,
};
