/* Parses paths such as Amount, Name.Family and Batch[2]/Entry[3]/Amount, and follows them. */

#include "engine/core/error.h"
#include "engine/formats/flat/private.h"

#include <glib/gi18n.h>

static char *take_name(const char **cursor) {
  const char *start = *cursor;
  *cursor += strcspn(start, "/.[");
  return g_strndup(start, (gsize)(*cursor - start));
}

/* Reads @cursor from within @record. FALSE, with a static @flaw if there is more to say, if it does not fit.
 */
static gboolean resolve(const RwFlatSchema *schema, const RwFlatNode *record, const char *cursor,
                        RwFlatPath *path, const char **flaw) {
  for (;;) {
    g_autofree char *name = take_name(&cursor);
    const RwFlatNode *inner = path->field ? NULL : rw_flat_find_record(schema, record, name);
    if (inner) {
      RwFlatStep *step = &path->steps[path->n_steps++];
      *step = (RwFlatStep){inner, 1};
      if ((*flaw = rw_cursor_take_index(&cursor, &step->occurrence)))
        return FALSE;
      path->base.many = path->base.many || step->occurrence == RW_EVERY;
      record = inner;
    } else if (!(path->field = rw_flat_find_node((path->field ? path->field : record)->fields, name))) {
      return FALSE;
    }
    if (!rw_cursor_take(&cursor, inner ? '/' : '.'))
      return !*cursor;
  }
}

/* A path starts at the top if it can, and else within the first record where it fits. */
RwPath *rw_flat_parse_path(const RwFormat *format, const char *text, GError **error) {
  const RwFlatSchema *schema = rw_flat_get_schema(format);
  const char *flaw = NULL;
  for (guint i = 0; !flaw && i < schema->nodes->len; i++) {
    const RwFlatNode *node = schema->nodes->pdata[i];
    RwFlatPath path = {0};
    if (node->is_record && resolve(schema, node, text, &path, &flaw))
      return g_memdup2(&path, sizeof path);
  }
  rw_fail(error, RW_ERROR_INVALID, _("“%s” is not a field path of the format “%s”: %s"), text,
          _(format->title), flaw ? flaw : _("it has no such record or field"));
  return NULL;
}

/* Adds a step to the first of @node, after those to the fields around it, and perhaps the @records. */
static void add_ancestry(const RwFlatSchema *schema, const RwFlatNode *node, gboolean records,
                         GArray *steps) {
  if (!node || !node->parent || node == schema->only || (node->is_record && !records))
    return;
  add_ancestry(schema, node->parent, records, steps);
  rw_path_steps_add(steps, node->name, 0);
}

gboolean rw_flat_add_steps(const RwPath *base, GArray *steps, GError **error) {
  const RwFlatSchema *schema = rw_flat_get_schema(base->format);
  const RwFlatPath *path = (const RwFlatPath *)base;
  if (path->n_steps > 0)
    add_ancestry(schema, path->steps[0].node->parent, TRUE, steps);
  for (guint i = 0; i < path->n_steps; i++) {
    const RwFlatStep *step = &path->steps[i];
    if (step->node != schema->only)
      rw_path_steps_add(steps, step->node->name, step->occurrence - 1);
    else if (step->occurrence > 1 || !path->field)
      return rw_fail(error, RW_ERROR_INVALID, _("A message is one %s, so name one of its fields"),
                     step->node->name);
  }
  add_ancestry(schema, path->field, path->n_steps == 0, steps);
  return TRUE;
}

static const RwFlatNode *find_namesake(const RwFlatNode *record, const RwFlatNode *field) {
  if (field->parent == record)
    return field;
  const RwFlatNode *parent = field->parent->is_record ? record : find_namesake(record, field->parent);
  return parent ? rw_flat_find_node(parent->fields, field->name) : NULL;
}

const RwFlatNode *rw_flat_find_target(const RwFlatRecord *record, const RwFlatPath *path) {
  return path->field ? find_namesake(record->line.node, path->field) : record->line.node;
}

const GPtrArray *rw_flat_find_candidates(const RwFlatIndex *index, const RwFlatPath *path, guint level,
                                         const RwFlatRecord *parent) {
  const RwFlatNode *node = path->steps[level].node;
  if (level == 0 && node->parent && node->parent != index->schema->root)
    return g_hash_table_lookup(index->by_name, node->name);
  return parent ? rw_flat_find_children(parent,
                                        rw_flat_find_record(index->schema, parent->line.node, node->name))
                : NULL;
}

GPtrArray *rw_flat_follow(const RwFlatIndex *index, const RwFlatPath *path, guint n_steps) {
  GPtrArray *found = g_ptr_array_new();
  g_ptr_array_add(found, index->records->pdata[0]);
  for (guint level = 0; level < n_steps; level++) {
    g_autoptr(GPtrArray) parents = found;
    const guint occurrence = path->steps[level].occurrence;
    found = g_ptr_array_new();
    for (guint i = 0; i < parents->len; i++) {
      const GPtrArray *records = rw_flat_find_candidates(index, path, level, parents->pdata[i]);
      if (occurrence != RW_EVERY)
        g_ptr_array_add(found, records && occurrence <= records->len ? records->pdata[occurrence - 1] : NULL);
      else if (records)
        g_ptr_array_extend(found, (GPtrArray *)records, NULL, NULL);
    }
  }
  return found;
}

GPtrArray *rw_flat_find_records(const RwFlatIndex *index, const RwFlatPath *path) {
  if (path->n_steps > 0)
    return rw_flat_follow(index, path, path->n_steps);
  RwFlatRecord *first = NULL;
  for (guint i = 0; !first && i < index->firsts->len; i++) {
    RwFlatRecord *record = index->firsts->pdata[i];
    first = rw_flat_find_target(record, path) ? record : NULL;
  }
  GPtrArray *found = g_ptr_array_new();
  g_ptr_array_add(found, first);
  return found;
}
