#pragma once

#include "ui/panes/panes.h"
#include "ui/panes/schema/vocabulary.h"
#include "ui/widgets/lists.h"
#include "ui/widgets/viewer/sampler.h"

struct _RwSchemaEditor {
  RwPane parent;
  GtkWidget *toolbar;
  GtkToggleButton *xml_button;
  GtkStack *pages;
  GtkListView *view;
  GtkGrid *form;
  GtkLabel *mistake;
  GMenu *add_menu;
  RwSampler *sampler;
  RwPane *text;

  GSimpleActionGroup *actions;
  RwList list;                    /* each row's subject is an element's address */
  char *address;                  /* of the selected element */
  const RwSchemaElement *element; /* that the form was built for */
  GtkEditable *typed_in;          /* while its edit is being made */
  gboolean updating;
};

/* editor.c */
/* NULL if the file is broken. */
const RwOutline *rw_schema_editor_get_root(RwSchemaEditor *self);
const RwOutline *rw_schema_editor_get_node(RwSchemaEditor *self);

/* structure.c */
void rw_schema_editor_set_up_structure(RwSchemaEditor *self);
void rw_schema_editor_show_structure(RwSchemaEditor *self);
void rw_schema_editor_select(RwSchemaEditor *self, const char *address);

/* form.c */
void rw_schema_editor_show_form(RwSchemaEditor *self);

/* commands.c */
void rw_schema_editor_add_actions(RwSchemaEditor *self);
