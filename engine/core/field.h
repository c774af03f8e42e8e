#pragma once

#include "engine/core/part.h"
#include "engine/core/span.h"

/* One node of a message's tree, as the viewer, the mapper and conversions see it. It owns its strings, and
 * borrows its span from the message. */
typedef struct {
  char *name;    /* that the format's `assemble` takes for it, such as PID, PID.5 or PID.5.1 */
  char *title;   /* from a definition, such as “Patient Name”; nullable */
  char *path;    /* which reads just this one, such as OBX[2]-5 */
  char *pattern; /* the path with a wildcard at each level that repeats, such as OBR[*]/OBX[*]-5 */
  RwShape shape;
  gboolean repeats; /* its pattern ends in a wildcard */
  RwSpan span;      /* within the message's source; its data is NULL if the message lacks the field */
  guint marks[3];   /* the format's own, to find the field again */
} RwField;

typedef enum {
  RW_FIELDS_PRESENT,
  RW_FIELDS_DEFINED, /* also those that the message lacks, and that its definition has */
} RwFieldSet;

/* A new array of RwField that clears them. */
GArray *rw_fields_new(void);

/* The bytes that spans lie in. Borrowed from the message. */
typedef struct {
  RwSpan span;
  const char *charset;
} RwSource;
