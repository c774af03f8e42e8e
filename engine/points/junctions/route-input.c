#include "engine/model/descriptor.h"

#include <glib/gi18n.h>

const RwDescriptor rw_route_input_descriptor = {
    .kind = RW_KIND_INPUT,
    .type = "route",
    .title = N_("From Route"),
    .help = N_("Takes the messages of every route that is chained to this one."),
    .icon = "rw-route-symbolic",
    .junction = RW_JUNCTION_ROUTE,
};
