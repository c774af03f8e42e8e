#pragma once

#include <glib.h>

/* A message that is being put together, as a tree that belongs to no format. Maps and conversions build one,
 * and a format then writes it. */

typedef enum {
  RW_SHAPE_TEXT,
  RW_SHAPE_LITERAL, /* a number, true, false or null, as JSON writes it. Other formats take it as text */
  RW_SHAPE_RECORD,  /* parts that go by their names */
  RW_SHAPE_LIST, /* parts whose order matters more, such as segments. Those of a JSON array have the name ""
                  */
} RwShape;

typedef struct {
  char *name;
  char *value; /* NULL if none has been set */
  RwShape shape;
  gboolean repeats;    /* there could be more of its name beside it */
  GPtrArray *children; /* RwPart, in the order of their making */
  GHashTable *by_name; /* private */
} RwPart;

/* One level of a path that has no wildcard. */
typedef struct {
  char *name;
  guint number; /* among the parts of that name, from 0 */
} RwPathStep;

/* A new array of RwPathStep that owns their names. */
GArray *rw_path_steps_new(void);
void rw_path_steps_add(GArray *steps, const char *name, guint number);

RwPart *rw_part_new(const char *name, RwShape shape);
void rw_part_free(RwPart *part);

/* These three return a part that @parent owns. A parent of text becomes a record. */

RwPart *rw_part_add(RwPart *parent, const char *name, RwShape shape);

/* NULL if there is none. */
RwPart *rw_part_find(const RwPart *parent, const char *name, guint number);

/* Makes what is missing on the way, also the parts before one with a higher number. */
RwPart *rw_part_reach(RwPart *parent, const GArray *steps);

guint rw_part_count(const RwPart *parent, const char *name);

void rw_part_remove(RwPart *parent, RwPathStep step);

/* Drops its children, and copies @value, which may be NULL. */
void rw_part_set(RwPart *part, const char *value, RwShape shape);

static inline RwPart *rw_part_child(const RwPart *parent, guint i) {
  return parent->children->pdata[i];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwPart, rw_part_free)
