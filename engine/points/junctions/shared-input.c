#include "engine/model/descriptor.h"

#include <glib/gi18n.h>

static const RwSetting settings[] = {
    {.key = "point",
     .type = RW_SETTING_POINT,
     .title = N_("Shared Point"),
     .help = N_("A shared input of the same locker"),
     .required = TRUE},
    {0},
};

const RwDescriptor rw_shared_input_descriptor = {
    .kind = RW_KIND_INPUT,
    .type = "shared",
    .title = N_("Shared Input"),
    .help = N_("Takes messages from an input that several routes use. Each route gets every message."),
    .icon = "rw-shared-symbolic",
    .settings = settings,
    .junction = RW_JUNCTION_POINT,
};
