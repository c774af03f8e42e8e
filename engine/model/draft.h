#pragma once

/* For the edit operations only: the XML of a file while a transaction changes it. Editing the XML itself,
 * and not a model of it, is what keeps comments and unknown elements. */

#include "engine/model/transaction.h"
#include "engine/model/xml.h"

typedef struct {
  xmlDoc *document;
  xmlNode *root;
  GHashTable *subjects;  /* component id or connector key → element */
  GHashTable *positions; /* component id → element in <layout> */
} RwDraft;

/* Borrowed from the transaction. NULL, and the transaction failed, if the file is missing or broken. */
RwDraft *rw_transaction_open(RwTransaction *transaction, const char *path);
RwDraft *rw_transaction_create(RwTransaction *transaction, const char *path, const char *root_name);

/* Takes @document. */
RwDraft *rw_draft_new(xmlDoc *document);
void rw_draft_free(RwDraft *draft);

/* Makes a new component or connector element findable. */
void rw_draft_register(RwDraft *draft, xmlNode *node);
/* The id or key of an element, newly allocated; NULL if it is neither a component nor a connector. */
char *rw_draft_identify(const xmlNode *node);
/* NULL unless @node is a component of a known type. */
const RwDescriptor *rw_draft_get_descriptor(const xmlNode *node);

/* In canonical order. */
GBytes *rw_draft_write(RwDraft *draft);
