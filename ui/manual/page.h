#pragma once

#include "engine/model/project.h"

/* What the pages of one manual share. */
typedef struct {
  RwProject *project;
  GHashTable *variables;
  GHashTable *stems; /* RwRoute → the name of its page and its diagram, less the extension */
} RwManual;

#define RW_MANUAL_INDEX "index"
#define RW_MANUAL_MARK "<meta name=\"generator\" content=\"Routewright\">"

/* page.c */

/* Appends markup. The arguments are escaped, so they stay text. */
void rw_html_add(GString *html, const char *format, ...) G_GNUC_PRINTF(2, 3);

GString *rw_page_begin(const RwManual *manual, const char *title);
void rw_page_add_table_head(GString *html, const char *const *headings);

/* A link to a route or a shared point or, unless that is NULL, to its @component. */
void rw_page_add_link(GString *html, const RwManual *manual, const RwRoute *route,
                      const RwComponent *component);

/* The picture @stem.svg of @route, in which each card is a link. Returns the new bytes of that file. */
GBytes *rw_page_add_diagram(GString *html, const RwManual *manual, const RwRoute *route, const char *stem,
                            GError **error);

void rw_page_add_script(GString *html, const RwFile *script);

/* route-page.c and index-page.c: all that follows the diagram. */

void rw_page_add_route(GString *html, const RwManual *manual, const RwRoute *route);
void rw_page_add_index(GString *html, const RwManual *manual);
