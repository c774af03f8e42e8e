#pragma once

#include "ui/widgets/lists.h"

/* Popovers that are made for one use and go away when they close. */

/* Where one appears: at @point in @parent, or below the middle of the parent's top edge if that is NULL. */
typedef struct {
  GtkWidget *parent;
  const graphene_point_t *point;
} RwAnchor;

void rw_popup_show(GtkPopover *popover, RwAnchor anchor);
void rw_popup_menu(GMenuModel *menu, RwAnchor anchor);

/* A list that narrows as one types. */
typedef struct {
  const char *placeholder;
  int width;
  void (*fill)(GtkWidget *owner, const char *query, RwRowWriter *rows);
  void (*choose)(GtkWidget *owner, const RwRow *row); /* called once the popover has closed */
} RwPicker;

/* Copies @picker. @owner must outlive the anchor's parent, or be it. */
void rw_popup_picker(const RwPicker *picker, GtkWidget *owner, RwAnchor anchor);

/* Asks for a name. */
typedef struct {
  const char *title;
  const char *initial;
  const char *verb;
  void (*accept)(GtkWidget *owner, const char *name, const char *context);
  const char *context; /* handed back as it is; may be NULL */
} RwPrompt;

/* Copies @prompt and its strings. */
void rw_popup_prompt(const RwPrompt *prompt, GtkWidget *owner, RwAnchor anchor);
