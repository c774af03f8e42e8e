#include "engine/formats/edi/edi.h"

#include "engine/formats/edi/private.h"

#include <glib/gi18n.h>

static const RwEdiDialect x12 = {
    .header = {"ISA", "GS", "ST"},
    .trailer = {"IEA", "GE", "SE"},
    .control = {13, 6, 2},
    .summary = "CTT",
    .usual = {.separator = {'*', '^', ':'}, .terminator = '~', .is_x12 = true},
};

static const RwEdiDialect edifact = {
    .header = {"UNB", "UNG", "UNH"},
    .trailer = {"UNZ", "UNE", "UNT"},
    .control = {5, 5, 1},
    .summary = "UNS",
    .usual = {.separator = {'+', 0, ':'}, .terminator = '\'', .release = '?'},
};

const RwEdiDialect *rw_edi_get_dialect(const RwFormat *format) {
  return format == &rw_x12_format ? &x12 : &edifact;
}

static gboolean recognise(const RwEdiDialect *dialect, RwSpan head) {
  RwEdiSyntax syntax = dialect->usual;
  head =
      rw_edi_skip_space(rw_span_skip(head, rw_span_has_prefix(head, RW_UTF8_BOM) ? strlen(RW_UTF8_BOM) : 0));
  if (!syntax.is_x12 && rw_span_has_prefix(head, "UNH+"))
    return TRUE;
  /* A damaged ISA with the usual separator is still X12, and deserves X12's error. */
  return rw_edi_starts_interchange(&syntax, head) &&
         (rw_edi_read_syntax(&syntax, head) || rw_span_has_prefix(head, "ISA*"));
}

static gboolean recognise_x12(RwSpan head) {
  return recognise(&x12, head);
}

static gboolean recognise_edifact(RwSpan head) {
  return recognise(&edifact, head);
}

static gboolean escape(const RwFormat *format, const char *text, GString *out, GError **error) {
  return rw_edi_escape(&rw_edi_get_dialect(format)->usual, rw_span_of_string(text), _("the template"), out,
                       error);
}

// clang-format off
#define SHARED_MEMBERS                 \
  .root_shape = RW_SHAPE_LIST,         \
  .split = rw_edi_split,               \
  .finish_split = rw_edi_finish_split, \
  .parse_path = rw_edi_parse_path,     \
  .index = rw_edi_index,               \
  .free_index = rw_edi_free_index,     \
  .get = rw_edi_get, .shape_at = rw_edi_shape_at, .respell = rw_edi_respell,                   \
  .count = rw_edi_count,               \
  .edit = rw_edi_edit,                 \
  .to_text = rw_buffer_to_text,        \
  .from_text = rw_edi_from_text,       \
  .write = rw_edi_write,               \
  .summarise = rw_edi_summarise,       \
  .source = rw_buffer_get_source,      \
  .list = rw_edi_list,                 \
  .read = rw_edi_read,                 \
  .steps = rw_edi_add_steps,           \
  .assemble = rw_edi_assemble,         \
  .escape = escape,                    \
  .validate = rw_edi_validate
// clang-format on

const RwFormat rw_x12_format = {
    .name = "x12",
    .title = "X12",
    .extensions = (const char *const[]){".x12", NULL},
    .recognise = recognise_x12,
    SHARED_MEMBERS,
};

const RwFormat rw_edifact_format = {
    .name = "edifact",
    .title = "EDIFACT",
    .extensions = (const char *const[]){".edi", ".edifact", NULL},
    .recognise = recognise_edifact,
    SHARED_MEMBERS,
};
