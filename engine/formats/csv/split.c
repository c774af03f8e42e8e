/* Splits a file into rows, and gives each the header. */

#include "engine/formats/csv/private.h"

#include <glib/gi18n.h>

#define CONVINCING_CELLS 6
#define LONGEST_LIKELY_NAME 64
/* Enough to find the layout in, even if that is fewer rows than it would like. */
#define SAMPLE_SIZE ((gsize)64 * 1024)

struct RwSplitMemory {
  char separator; /* 0 if the file's start could not be read */
  GString *head;  /* what goes before each row */
  RwSpan header;  /* within the head */
  guint columns;
};

static gboolean looks_like_header(RwSpan header, char separator) {
  for (RwSpan cell; rw_csv_next_cell(&header, separator, &cell);)
    if (cell.size > LONGEST_LIKELY_NAME || !rw_csv_is_well_quoted(cell) ||
        (cell.size > 0 && strchr("<{[", cell.data[0])) || (!header.data && rw_span_has_prefix(cell, " ")))
      return FALSE;
  return TRUE;
}

gboolean rw_csv_recognise(RwSpan head) {
  RwCsvLayout layout;
  if (memchr(head.data, '\0', head.size) || !rw_csv_find_layout(head, &layout, NULL))
    return FALSE;
  const guint columns = rw_csv_count_cells(layout.header, layout.separator);
  guint rows = 1;
  for (RwSpan row; rows < RW_CSV_SAMPLE_ROWS && rw_csv_next_row(&layout.rows, layout.separator, &row); rows++)
    if (rw_csv_count_cells(row, layout.separator) != columns &&
        (layout.rows.size > 0 || head.size < SAMPLE_SIZE))
      return FALSE;
  return columns > 1 && rows > 1 && rows * columns >= CONVINCING_CELLS &&
         looks_like_header(layout.header, layout.separator);
}

static void free_memory(RwSplitMemory *memory) {
  g_string_free(memory->head, TRUE);
  g_free(memory);
}

static RwSpan skip_lines(RwSpan data, guint count) {
  for (RwSpan line; count > 0 && rw_csv_next_line(&data, '\0', &line);)
    count--;
  return data;
}

/* Whether text other than a sep= line stands above the header. */
static gboolean has_title(RwSpan text, const RwCsvLayout *layout) {
  RwSpan above = rw_span_between(text.data, layout->header.data);
  RwSpan row;
  rw_csv_take_hint(&above);
  return rw_csv_next_row(&above, layout->separator, &row);
}

static void remember(RwSplitState *state, const RwCsvLayout *layout) {
  RwSplitMemory *memory = g_new0(RwSplitMemory, 1);
  memory->separator = layout->separator;
  memory->head = g_string_new(NULL);
  if (layout->header.data) {
    if (!rw_csv_get_definition(state->format)->separator)
      rw_csv_append_hint(memory->head, layout->header, layout->separator);
    const gsize start = memory->head->len;
    rw_string_append_span(memory->head, rw_span_between(layout->header.data, layout->rows.data));
    memory->header = (RwSpan){memory->head->str + start, layout->header.size};
    memory->columns = rw_csv_count_cells(layout->header, layout->separator);
  }
  state->memory = memory;
  state->free_memory = free_memory;
  state->had_envelope = layout->separator != 0;
}

/* Takes all that is above the first row. If that cannot be read, the whole file is stray text. */
static gboolean split_head(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece) {
  const RwCsvDefinition *definition = rw_csv_get_definition(state->format);
  const RwSpan text = skip_lines(data, definition->skip);
  if (!at_end && text.size < SAMPLE_SIZE)
    return FALSE;
  g_autoptr(GError) error = NULL;
  RwCsvLayout layout = {.separator = definition->separator, .rows = text};
  if (definition->has_header && !rw_csv_find_layout_with(text, definition->separator, &layout, &error)) {
    remember(state, &(RwCsvLayout){0});
    *piece = (RwPiece){.kind = RW_PIECE_STRAY, .size = data.size, .warning = g_strdup(error->message)};
    return TRUE;
  }
  if (!at_end && layout.rows.size == 0)
    return FALSE;
  remember(state, &layout);
  *piece = (RwPiece){.kind = RW_PIECE_FILLER, .size = data.size - layout.rows.size};
  if (layout.header.data && has_title(text, &layout))
    piece->warning = g_strdup_printf(_("Line %u was taken as the header, and what is above it as a title"),
                                     layout.header_line + definition->skip);
  return TRUE;
}

static void take_row(RwSplitState *state, RwSpan row, RwPiece *piece) {
  const RwSplitMemory *memory = state->memory;
  if (memory->columns > 1 && row.size == memory->header.size &&
      memcmp(row.data, memory->header.data, row.size) == 0) {
    piece->warning = g_strdup(_("The header is repeated here, and was passed over"));
    return;
  }
  piece->kind = RW_PIECE_MESSAGE;
  if (!state->flaws_reported && rw_csv_count_cells(row, memory->separator) < memory->columns) {
    piece->warning = g_strdup(_("The row has fewer cells than the header, and so may later ones"));
    state->flaws_reported = TRUE;
  }
  GString *body = g_string_sized_new(memory->head->len + piece->size);
  rw_string_append_span(body, rw_span_of_gstring(memory->head));
  rw_string_append_span(body, (RwSpan){row.data, piece->size});
  piece->body = g_string_free_to_bytes(body);
}

gboolean rw_csv_split(RwSplitState *state, RwSpan data, gboolean at_end, RwPiece *piece) {
  if (!state->memory) {
    if (rw_split_mark(data, piece))
      return TRUE;
    if (!split_head(state, data, at_end, piece))
      return FALSE;
    if (piece->size > 0)
      return TRUE;
  }
  if (!state->memory->separator) {
    *piece = (RwPiece){.kind = RW_PIECE_STRAY, .size = data.size};
    return TRUE;
  }
  RwSpan rest = data;
  RwSpan row = data;
  rw_csv_next_line(&rest, state->memory->separator, &row);
  if (rest.size == 0 && !at_end)
    return FALSE;
  *piece = (RwPiece){.kind = RW_PIECE_FILLER, .size = data.size - rest.size};
  if (!rw_csv_is_blank(row, state->memory->separator))
    take_row(state, row, piece);
  return TRUE;
}
