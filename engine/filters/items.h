#pragma once

/* Changing each of the places that a path names. */

#include "engine/filters/job.h"

/* One of those places. All is borrowed. */
typedef struct {
  const RwJob *job;
  const RwSettingRow *row;      /* nullable */
  const RwPath *path;    /* with its wildcards bound */
  const RwMessage *view; /* the message before any item was changed, in which those wildcards mean this one */
  RwMessage *message;    /* with the changes so far */
} RwItem;

/* Gives a new reference to the item's message, changed or not. */
typedef RwMessage *(*RwItemFunc)(const RwItem *item, GError **error);

/* A new reference. The last item comes first, so that removing one does not move those still to come. */
RwMessage *rw_change_items(const RwJob *job, const RwSettingRow *row, RwMessage *message, const RwPath *path,
                           RwItemFunc change, GError **error);

/* A new path: @path as it is meant for @item. It is an error if it still has a wildcard. */
RwPath *rw_item_bind(const RwItem *item, const RwPath *path, GError **error);

/* @value is newly allocated, or NULL where absent. @path has no wildcard. */
gboolean rw_item_read(const RwItem *item, const RwPath *path, char **value, GError **error);

/* RW_EDIT_SET_RAW if @value, which was read at @path, has parts and so is as written; else RW_EDIT_SET. */
RwEditKind rw_item_find_writing(const RwItem *item, const RwPath *path, const char *value);

/* A new reference. With a NULL @value, as when making it failed, it returns NULL. */
RwMessage *rw_item_edit(const RwItem *item, RwEditKind kind, const char *value, GError **error);
