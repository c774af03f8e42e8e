#pragma once

/* For the edit operations only: the XML of a file while a transaction changes it. Editing the XML itself,
 * and not a model of it, is what keeps comments and unknown elements. */

#include "engine/core/xml.h"
#include "engine/model/transaction.h"

typedef struct {
  xmlDoc *document;
  xmlNode *root;
  GHashTable *subjects;  /* component id or connector key → element */
  GHashTable *positions; /* component id → element in <layout> */
} RwDraft;

/* Borrowed from the transaction. NULL, and the transaction failed, if the file is missing or broken. */
RwDraft *rw_transaction_open(RwTransaction *transaction, const char *path);
RwDraft *rw_transaction_create(RwTransaction *transaction, const char *path);
/* The element of @subject, or the root for NULL. NULL, and the transaction failed, if there is none. */
xmlNode *rw_transaction_find(RwTransaction *transaction, const char *path, const char *subject);

/* Whether @ends are components of @path that a connector may join. If not, the transaction has failed. */
gboolean rw_transaction_check_ends(RwTransaction *transaction, const char *path, RwEnds ends);

/* @stem, then a number if need be, then @suffix: a path that the project does not have. Newly allocated. */
char *rw_transaction_make_path(const RwTransaction *transaction, const char *stem, const char *suffix);
/* @stem and a random suffix, which keeps two branches from making the same id. One that @draft, which may
 * be NULL, does not have. Newly allocated. */
char *rw_draft_make_id(const RwDraft *draft, const char *stem);
/* @name, with a number if a component has it already. Newly allocated. */
char *rw_draft_make_name(const RwDraft *draft, const char *name);
void rw_draft_set_ends(RwDraft *draft, xmlNode *connector, RwEnds ends);
/* @node may be NULL. */
void rw_draft_silence(xmlNode *node, const char *rule);
/* Frees @node, and nothing that refers to it. */
void rw_draft_remove(RwDraft *draft, xmlNode *node);
/* Whether a component other than @except names @script. With NULL for @except, those of @route are left out.
 * A library always has one, and so has a script that a broken route may name. */
gboolean rw_script_has_other_user(const RwProject *project, const char *script, const RwRoute *route,
                                  const RwComponent *except);

/* Takes @document. */
RwDraft *rw_draft_new(xmlDoc *document);
void rw_draft_free(RwDraft *draft);

/* Makes a new component or connector element findable. */
void rw_draft_register(RwDraft *draft, xmlNode *node);
/* The id or key of an element, newly allocated; NULL if it is not a component, a connector or a note on the
 * canvas. */
char *rw_draft_identify(const xmlNode *node);
/* NULL unless @node is a component of a known type. */
const RwDescriptor *rw_draft_get_descriptor(const xmlNode *node);

/* In canonical order. */
GBytes *rw_draft_write(RwDraft *draft);
