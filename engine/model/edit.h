#pragma once

#include "engine/model/transaction.h"

/* The edit operations. A route is named by its path, and a subject within it by the id of a component or a
 * note, or a connector's key. Returned strings are newly allocated, also when the transaction has failed. */

/* Returns the new id. A type with a script gets a file that passes every message on. */
char *rw_edit_add_component(RwTransaction *transaction, const char *route, const RwDescriptor *descriptor,
                            RwPosition position);

char *rw_edit_add_note(RwTransaction *transaction, const char *route, const char *text, RwPosition position);

/* A component goes with its connectors and position, and with its script if nothing else uses that. */
void rw_edit_remove(RwTransaction *transaction, const char *route, const char *subject);

void rw_edit_move(RwTransaction *transaction, const char *route, const char *id, RwPosition position);

/* Refuses ends that cannot be joined; rw_route_can_connect() says why. Returns the new key. */
char *rw_edit_connect(RwTransaction *transaction, const char *route, RwEnds ends);

/* Sets a setting or an attribute such as "name", "note" or "when"; of the route itself if @subject is NULL.
 * NULL, empty text and a setting's default each leave the attribute out. */
void rw_edit_set(RwTransaction *transaction, const char *route, const char *subject, const char *key,
                 const char *value);

/* Adds @rule to those that are not reported for @subject, or for the whole file if that is NULL. */
void rw_edit_silence(RwTransaction *transaction, const char *route, const char *subject, const char *rule);

/* Changes row @row of a component's rows, or adds one after the last. A NULL @pair removes the row. */
void rw_edit_set_property(RwTransaction *transaction, const char *route, const char *id, guint row,
                          const RwPair *pair);

/* Replaces or adds a text file. */
void rw_edit_set_text(RwTransaction *transaction, const char *path, const char *text);

/* Lower-case letters, digits and hyphens, for an id or a file name. */
char *rw_make_slug(const char *name);
