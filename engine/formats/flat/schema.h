#pragma once

#include "engine/core/format.h"

/* A flat file's schema, with every <use> expanded. Immutable, and never freed. */

#define RW_FLAT_MOST_LEVELS 12

typedef enum {
  RW_FLAT_TEXT,
  RW_FLAT_NUMBER,
  RW_FLAT_DATE,
} RwFlatType;

/* A record or a field. */
typedef struct RwFlatNode RwFlatNode;
struct RwFlatNode {
  char *name;
  char *title; /* nullable */
  const RwFlatNode *parent;
  guint number; /* among the schema's nodes */
  guint place;  /* among its parent's fields, or its parent's records */
  gboolean is_record;
  gboolean required;
  gboolean repeats;
  guint width; /* in characters; 0 for any */

  GPtrArray *fields;  /* RwFlatNode */
  GPtrArray *records; /* RwFlatNode */
  char separator;     /* between its fields; 0 if they go by their widths */
  gboolean quotes;    /* its fields may be in quotes */

  guint offset; /* within a parent that has no separator */
  char *id;     /* nullable; the value by which the field tells its record */
  char pad;     /* 0 if it is not padded */
  gboolean aligns_right;
  RwFlatType type;
  char *pattern; /* of a date */
};

typedef enum {
  RW_FLAT_ENDS_LINE,
  RW_FLAT_ENDS_BY_LENGTH,
  RW_FLAT_ENDS_WITH_TEXT,
} RwFlatEnding;

typedef struct {
  GPtrArray *nodes;          /* owns them all */
  const RwFlatNode *root;    /* a record that stands for the message */
  const RwFlatNode *unknown; /* a record without fields, for lines that match no other */
  const RwFlatNode *only;    /* nullable; the record, where every message is just one of it */
  gboolean per_file;         /* a message is a whole file, and not one top-level record */
  RwFlatEnding ending;
  char *terminator; /* as it is written */
  guint length;     /* of every record, or 0 */
  guint skip;
} RwFlatSchema;

static inline const RwFlatSchema *rw_flat_get_schema(const RwFormat *format) {
  return (const RwFlatSchema *)format->definition;
}

RwDefinition *rw_flat_define(xmlNode *root, guint *line, GError **error);

/* The one in @nodes with that name, or NULL. */
const RwFlatNode *rw_flat_find_node(const GPtrArray *nodes, const char *name);
/* The same among the records that can be in @parent, which include the unknown one. */
const RwFlatNode *rw_flat_find_record(const RwFlatSchema *schema, const RwFlatNode *parent, const char *name);
