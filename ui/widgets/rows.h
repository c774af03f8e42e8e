#pragma once

#include "engine/model/project.h"
#include "ui/widgets/item.h"

/* How the parts of a project look as rows. Their strings are borrowed. */

/* Its number is the descriptor's place in rw_descriptor_list(), and it has no file. */
RwRow rw_row_for_descriptor(guint number);
/* NULL if the row stands for something else. */
const RwDescriptor *rw_row_get_descriptor(const RwRow *row);

/* No file has this path. */
#define RW_SAMPLES_PATH ":samples"

RwRow rw_row_for_overview(void);
RwRow rw_row_for_samples(void);
RwRow rw_row_for_file(const RwFile *file);
RwRow rw_row_for_component(const RwRoute *route, const RwComponent *component);
/* For a component that a run reports on, and that the project may no longer have. */
RwRow rw_row_for_address(const RwProject *project, const char *route_id, const char *component_id);

const char *rw_severity_get_icon(RwSeverity severity);
const char *rw_severity_get_tone(RwSeverity severity);

/* The time of day, with the date unless that is today's. Newly allocated. */
char *rw_format_moment(gint64 microseconds);
