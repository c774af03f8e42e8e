#pragma once

#include "engine/core/message.h"
#include "engine/core/neighbours.h"

/* From the first use of this on, libxml2 can open nothing in the whole process but the neighbours that the
 * calling thread has put here. */
typedef struct {
  const RwNeighbours *neighbours; /* nullable */
  GError *refusal;                /* the first */
} RwXmlIncludes;

void rw_xml_includes_begin(RwXmlIncludes *includes, const RwNeighbours *neighbours);
void rw_xml_includes_end(RwXmlIncludes *includes);

/* A new document for libxml2 to change, from a file called @name. On failure @line is the place. */
xmlDoc *rw_xml_load_file(GBytes *bytes, const char *name, guint *line, GError **error);
/* The same from a message, whose bytes are read as XML whatever its format. */
xmlDoc *rw_xml_load_message(const RwMessage *message, GError **error);
