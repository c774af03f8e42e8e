#include "engine/formats/flat/flat.h"

#include "engine/formats/flat/private.h"
#include "engine/formats/raw.h"

#include <glib/gi18n.h>

const RwFormat rw_flat_format = {
    .name = "flat",
    .title = N_("Flat file"),
    .extensions = (const char *const[]){".txt", NULL},
    .root_shape = RW_SHAPE_RECORD,
    .needs_definition = TRUE,
    .define = rw_flat_define,
    .split = rw_flat_split,
    .parse_path = rw_flat_parse_path,
    .index = rw_flat_index,
    .free_index = rw_flat_free_index,
    .get = rw_flat_get,
    .shape_at = rw_flat_shape_at,
    .count = rw_flat_count,
    .edit = rw_flat_edit,
    .to_text = rw_buffer_to_text,
    .from_text = rw_plain_from_text,
    .write = rw_buffer_write,
    .summarise = rw_flat_summarise,
    .source = rw_buffer_get_source,
    .list = rw_flat_list,
    .read = rw_flat_read,
    .check_listed = rw_flat_check_listed,
    .steps = rw_flat_add_steps,
    .assemble = rw_flat_assemble,
    .escape = rw_flat_escape,
    .validate = rw_flat_validate,
};
