#pragma once

#include "engine/model/project.h"

#include <glib-object.h>

/* A file, and the components, connectors, notes or rules that are chosen in it. Signal: “changed”. */
#define RW_TYPE_SELECTION (rw_selection_get_type())
G_DECLARE_FINAL_TYPE(RwSelection, rw_selection, RW, SELECTION, GObject)

RwSelection *rw_selection_new(void);

/* Borrowed. NULL if no file is open. */
const char *rw_selection_get_path(RwSelection *self);
/* A borrowed set of ids and keys. */
GHashTable *rw_selection_get_subjects(RwSelection *self);
guint rw_selection_count(RwSelection *self);
gboolean rw_selection_has(RwSelection *self, const char *subject);
/* The one chosen last, where the keyboard is. Borrowed; NULL if there is none. */
const char *rw_selection_get_lead(RwSelection *self);

/* Either may be NULL. */
void rw_selection_set(RwSelection *self, const char *path, const char *subject);
/* Copies the strings in @subjects, whose last becomes the lead. */
void rw_selection_set_many(RwSelection *self, const char *path, const GPtrArray *subjects);
void rw_selection_add(RwSelection *self, const char *subject);
void rw_selection_toggle(RwSelection *self, const char *subject);

/* Drops what @file, which may be NULL, does not have. */
void rw_selection_prune(RwSelection *self, const RwFile *file);
