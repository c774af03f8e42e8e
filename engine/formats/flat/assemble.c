/* Writes a tree as records. */

#include "engine/core/error.h"
#include "engine/formats/flat/private.h"

#include <glib/gi18n.h>

typedef struct {
  const RwFlatSchema *schema;
  GString *out;
  GError **error;
} Writer;

typedef struct {
  const RwPart *part;
  const RwFlatNode *node;
  guint rank;
} Nested;

static gboolean put_fields(const Writer *writer, const RwFlatNode *node, const RwPart *part, GString *line) {
  for (guint i = 0; i < part->children->len; i++) {
    const RwPart *inner = rw_part_child(part, i);
    const RwFlatNode *field = rw_flat_find_node(node->fields, inner->name);
    if (rw_flat_find_record(writer->schema, node, inner->name))
      continue;
    if (!field)
      return rw_fail(writer->error, RW_ERROR_INVALID, _("The format has no record or field “%s” in “%s”"),
                     inner->name, node->name);
    if (rw_part_find(part, inner->name, 0) != inner)
      return rw_fail(writer->error, RW_ERROR_INVALID, _("The field “%s” is given two values"), inner->name);
    if ((inner->value && !rw_flat_put(writer->schema, field, inner->value, "UTF-8", line, writer->error)) ||
        !put_fields(writer, field, inner, line))
      return FALSE;
  }
  return TRUE;
}

/* Records go in the schema's order, but neighbours that repeat may alternate, and so share a rank. */
static guint rank(const RwFlatNode *node) {
  RwFlatNode *const *siblings = (RwFlatNode *const *)node->parent->records->pdata;
  guint place = node->place;
  while (place > 0 && node->repeats && siblings[place - 1]->repeats)
    place--;
  return place;
}

static int compare_nested(const Nested *a, const Nested *b) {
  return (int)a->rank - (int)b->rank;
}

static gboolean write_record(const Writer *writer, const RwFlatNode *node, const RwPart *part) {
  const RwFlatSchema *schema = writer->schema;
  g_autoptr(GString) line = g_string_new(NULL);
  if (!(part->value ? rw_flat_put_raw(schema, part->value, "UTF-8", node->name, line, writer->error)
                    : rw_flat_put_blank(schema, node, line, writer->error)) ||
      !put_fields(writer, node, part, line))
    return FALSE;
  if (node != schema->root)
    g_string_append_printf(writer->out, "%s%s", line->str, schema->terminator);

  g_autoptr(GArray) nested = g_array_new(FALSE, FALSE, sizeof(Nested));
  Nested next = {0};
  for (guint i = 0; i < part->children->len; i++) {
    next.part = rw_part_child(part, i);
    next.node = rw_flat_find_record(schema, node, next.part->name);
    next.rank = next.node && next.node->parent ? rank(next.node) : next.rank;
    if (next.node)
      g_array_append_val(nested, next);
  }
  g_array_sort(nested, (GCompareFunc)compare_nested);
  for (guint i = 0; i < nested->len; i++)
    if (!write_record(writer, g_array_index(nested, Nested, i).node, g_array_index(nested, Nested, i).part))
      return FALSE;
  return TRUE;
}

GBytes *rw_flat_assemble(const RwFormat *format, const RwPart *root, GError **error) {
  const RwFlatSchema *schema = rw_flat_get_schema(format);
  g_autoptr(GString) out = g_string_new(NULL);
  /* A whole file needs rows for its reader to skip. */
  const guint width = *schema->terminator ? 0 : ((const RwFlatNode *)schema->root->records->pdata[0])->width;
  for (guint i = 0; schema->per_file && i < schema->skip; i++)
    g_string_append_printf(out, "%*s%s", (int)width, "", schema->terminator);
  const char *first = root->children->len > 0 ? rw_part_child(root, 0)->name : "";
  const gboolean has_fields = schema->only && (rw_flat_find_node(schema->only->fields, first) ||
                                               !rw_flat_find_record(schema, schema->root, first));
  return write_record(&(Writer){schema, out, error}, has_fields ? schema->only : schema->root, root)
             ? g_string_free_to_bytes(g_steal_pointer(&out))
             : NULL;
}
