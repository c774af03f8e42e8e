#include "engine/model/descriptor.h"

#include <glib/gi18n.h>

const RwDescriptor rw_sink_descriptor = {
    .kind = RW_KIND_OUTPUT,
    .type = "sink",
    .title = N_("Sink"),
    .help = N_("Discards messages on purpose. The history still records each one."),
    .icon = "rw-sink-symbolic",
};
