#include "engine/core/part.h"

/* With fewer children, going through them is quicker than keeping a table. */
#define MANY_CHILDREN 16

static void step_clear(RwPathStep *step) {
  g_free(step->name);
}

GArray *rw_path_steps_new(void) {
  GArray *steps = g_array_new(FALSE, FALSE, sizeof(RwPathStep));
  g_array_set_clear_func(steps, (GDestroyNotify)step_clear);
  return steps;
}

void rw_path_steps_add(GArray *steps, const char *name, guint number) {
  g_array_append_vals(steps, &(RwPathStep){g_strdup(name), number}, 1);
}

RwPart *rw_part_new(const char *name, RwShape shape) {
  RwPart *part = g_new(RwPart, 1);
  *part = (RwPart){.name = g_strdup(name),
                   .shape = shape,
                   .children = g_ptr_array_new_with_free_func((GDestroyNotify)rw_part_free)};
  return part;
}

void rw_part_free(RwPart *part) {
  g_clear_pointer(&part->by_name, g_hash_table_unref);
  g_ptr_array_unref(part->children);
  g_free(part->name);
  g_free(part->value);
  g_free(part);
}

static void enrol(const RwPart *parent, RwPart *child) {
  GPtrArray *namesakes = g_hash_table_lookup(parent->by_name, child->name);
  if (!namesakes) {
    namesakes = g_ptr_array_new();
    g_hash_table_insert(parent->by_name, g_strdup(child->name), namesakes);
  }
  g_ptr_array_add(namesakes, child);
}

RwPart *rw_part_add(RwPart *parent, const char *name, RwShape shape) {
  RwPart *child = rw_part_new(name, shape);
  g_ptr_array_add(parent->children, child);
  if (parent->shape < RW_SHAPE_RECORD)
    parent->shape = *name ? RW_SHAPE_RECORD : RW_SHAPE_LIST;

  if (parent->by_name) {
    enrol(parent, child);
  } else if (parent->children->len == MANY_CHILDREN) {
    parent->by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < MANY_CHILDREN; i++)
      enrol(parent, rw_part_child(parent, i));
  }
  return child;
}

RwPart *rw_part_find(const RwPart *parent, const char *name, guint number) {
  if (parent->by_name) {
    const GPtrArray *namesakes = g_hash_table_lookup(parent->by_name, name);
    return namesakes && number < namesakes->len ? namesakes->pdata[number] : NULL;
  }
  for (guint i = 0; i < parent->children->len; i++)
    if (g_str_equal(rw_part_child(parent, i)->name, name) && number-- == 0)
      return rw_part_child(parent, i);
  return NULL;
}

guint rw_part_count(const RwPart *parent, const char *name) {
  const GPtrArray *namesakes = parent->by_name ? g_hash_table_lookup(parent->by_name, name) : NULL;
  guint count = namesakes ? namesakes->len : 0;
  for (guint i = 0; !parent->by_name && i < parent->children->len; i++)
    count += (guint)g_str_equal(rw_part_child(parent, i)->name, name);
  return count;
}

RwPart *rw_part_reach(RwPart *parent, const GArray *steps) {
  for (guint i = 0; i < steps->len; i++) {
    const RwPathStep *step = &g_array_index(steps, RwPathStep, i);
    for (guint count = rw_part_count(parent, step->name); count <= step->number; count++)
      rw_part_add(parent, step->name, RW_SHAPE_TEXT);
    parent = rw_part_find(parent, step->name, step->number);
  }
  return parent;
}

void rw_part_remove(RwPart *parent, RwPathStep step) {
  RwPart *child = rw_part_find(parent, step.name, step.number);
  if (child && parent->by_name) {
    GPtrArray *namesakes = g_hash_table_lookup(parent->by_name, step.name);
    g_ptr_array_remove_index(namesakes, step.number);
  }
  g_ptr_array_remove(parent->children, child);
}

void rw_part_set(RwPart *part, const char *value, RwShape shape) {
  g_clear_pointer(&part->by_name, g_hash_table_unref);
  g_ptr_array_set_size(part->children, 0);
  g_free(part->value);
  part->value = g_strdup(value);
  part->shape = shape;
}
