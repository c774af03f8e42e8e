#include "engine/model/descriptor.h"

#include <glib/gi18n.h>

static const RwSetting settings[] = {
    {.key = "route",
     .type = RW_SETTING_ROUTE,
     .title = N_("Route"),
     .help = N_("A route of the same locker"),
     .required = TRUE},
    {0},
};

const RwDescriptor rw_route_output_descriptor = {
    .kind = RW_KIND_OUTPUT,
    .type = "route",
    .title = N_("To Route"),
    .help = N_("Chains another route to this one. Messages go on there at once, with their properties."),
    .icon = "rw-route-symbolic",
    .settings = settings,
    .junction = RW_JUNCTION_ROUTE,
};
