#pragma once

#include "engine/model/transaction.h"

/* Part of a route as text that stands by itself, for the clipboard and for templates: a <route> with the
 * components, notes and positions, the connectors among them, their scripts in <file> elements, and a
 * <variable> for each variable that they name. Of a secret there is only its name and its kind. */

/* @subjects is a set of ids. Newly allocated. */
char *rw_fragment_copy(RwProject *project, const RwRoute *route, GHashTable *subjects);

/* Adds the fragment, with new ids, and with its top left corner at @corner. Returns a new array of those ids.
 * The project gains the variables that it lacks. Text that is no fragment makes the transaction fail. */
GPtrArray *rw_edit_paste(RwTransaction *transaction, const char *route, const char *fragment,
                         RwPosition corner);
