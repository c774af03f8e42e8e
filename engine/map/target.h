#pragma once

#include "engine/core/structure.h"

/* The message that a map makes. A new one is gathered as a tree and written once, so its time grows with its
 * size and no faster. One that starts as the source is edited, so every other byte stays. Paths have no
 * wildcard, unless said. */
typedef struct RwTarget RwTarget;

/* Adds its own reference to @source, whose properties the result has. With a NULL @format it starts as
 * @source. */
RwTarget *rw_target_new(RwMessage *source, const RwFormat *format);
void rw_target_free(RwTarget *target);

/* With RW_SHAPE_RECORD, @value is in the target's own notation. */
gboolean rw_target_set(RwTarget *target, const char *path, const char *value, RwShape shape, GError **error);
/* Gives @path the attributes and content of the XML element at @from, which reads as @text. */
gboolean rw_target_copy_element(RwTarget *target, const char *path, const RwMessage *source,
                                const RwPath *from, const char *text, GError **error);
/* Makes the field, empty, if a new message lacks it. */
gboolean rw_target_reserve(RwTarget *target, const char *path, GError **error);
gboolean rw_target_remove(RwTarget *target, const char *path, GError **error);

/* @list ends in its only wildcard. */
gboolean rw_target_count(const RwTarget *target, const char *list, guint *count, GError **error);

/* A new reference. */
RwMessage *rw_target_finish(const RwTarget *target, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwTarget, rw_target_free)
