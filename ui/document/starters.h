#pragma once

#include "engine/model/transaction.h"

/* The examples and the route templates that are built into the program. Their texts are marked with N_(). */
typedef struct {
  const char *name;
  const char *title;
  const char *summary;
  const char *icon;
} RwStarter;

/* Each is ended by an empty row. */
extern const RwStarter rw_examples[];
extern const RwStarter rw_templates[];

/* Adds a route made from the template, and returns its path, newly allocated. */
char *rw_edit_add_template(RwTransaction *transaction, const char *folder, const RwStarter *template);

/* These two block. */

/* @template_name may be NULL. */
RwProject *rw_starter_create_project(const char *folder, const char *template_name, GError **error);
/* Opens the user's own copy of the example, which is made the first time. */
RwProject *rw_starter_open_example(const char *name, GError **error);
