#pragma once

#include "engine/model/project.h"

/* The states that a project has been in. Undoing is going back to one, so it restores every byte. */
typedef struct RwUndo RwUndo;

typedef enum {
  RW_BACKWARDS,
  RW_FORWARDS,
} RwDirection;

/* Adds its own reference to each project that it is given. What it returns is borrowed. */
RwUndo *rw_undo_new(RwProject *project);
void rw_undo_free(RwUndo *undo);

RwProject *rw_undo_get_project(const RwUndo *undo);

/* A step with the same @run as the one before, such as the next letter in a field, joins it. @run and @path,
 * the file to show when the step is undone, may be NULL. */
void rw_undo_push(RwUndo *undo, RwProject *project, const char *title, const char *run, const char *path);
void rw_undo_end_run(RwUndo *undo);

/* NULL if there is no step that way. */
const char *rw_undo_get_title(const RwUndo *undo, RwDirection direction);
/* Returns the step's path. There must be a step. */
const char *rw_undo_step(RwUndo *undo, RwDirection direction);
