#pragma once

#include "engine/core/message.h"
#include "engine/core/neighbours.h"

/* A compiled XML Schema 1.0. Immutable, and safe to use from several threads. */
typedef struct RwXmlSchema RwXmlSchema;

/* @name is the one by which @neighbours, which may be NULL and is not kept, would give this file. Includes
 * and imports are resolved against it. On failure @line is the place of the mistake. */
RwXmlSchema *rw_xml_schema_new(GBytes *bytes, const char *name, const RwNeighbours *neighbours, guint *line,
                               GError **error);
void rw_xml_schema_free(RwXmlSchema *schema);

/* Adds a newly allocated sentence, which starts with the line, for each thing that is wrong. FALSE only if
 * @message is not XML. */
gboolean rw_xml_schema_validate(const RwXmlSchema *schema, const RwMessage *message, GPtrArray *findings,
                                GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwXmlSchema, rw_xml_schema_free)
