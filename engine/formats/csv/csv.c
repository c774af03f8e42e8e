#include "engine/formats/csv/csv.h"

#include "engine/formats/csv/private.h"
#include "engine/formats/raw.h"

static gboolean add_steps(const RwPath *path, GArray *steps, GError **error) {
  rw_path_steps_add(steps, path->text, 0);
  return TRUE;
}

const RwFormat rw_csv_format = {
    .name = "csv",
    .title = "CSV",
    .extensions = (const char *const[]){".csv", ".tsv", NULL},
    .root_shape = RW_SHAPE_RECORD,
    .is_tabular = TRUE,
    .define = rw_csv_define,
    .recognise = rw_csv_recognise,
    .split = rw_csv_split,
    .parse_path = rw_csv_parse_path,
    .index = rw_csv_index,
    .free_index = rw_csv_free_index,
    .get = rw_csv_get,
    .count = rw_csv_count,
    .edit = rw_csv_edit,
    .to_text = rw_buffer_to_text,
    .from_text = rw_plain_from_text,
    .write = rw_buffer_write,
    .summarise = rw_csv_summarise,
    .source = rw_buffer_get_source,
    .list = rw_csv_list,
    .read = rw_csv_read,
    .steps = add_steps,
    .assemble = rw_csv_assemble,
    .escape = rw_csv_escape,
    .validate = rw_csv_validate,
};
