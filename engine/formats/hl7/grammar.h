#pragma once

/* A message structure, such as ORU_R01: which segments it has, in which groups. Immutable, and never freed.
 */

#include <glib.h>

/* A segment's place, or a group. */
typedef struct RwHl7Node RwHl7Node;
struct RwHl7Node {
  char *ids;    /* such as OBX, or OBR|RXO for alternatives; NULL for a group */
  guint number; /* in the grammar's order */
  guint end;    /* the number after its last descendant's */
  gboolean required;
  gboolean repeats;
  RwHl7Node *parent;
  RwHl7Node *first; /* child */
  RwHl7Node *next;  /* sibling */

  /* Of a group, nullable: the one segment that each occurrence starts with or is built around. */
  const RwHl7Node *head;

  /* Of a segment. A leader is a head, or stands before one, as ORC does in a result. */
  const RwHl7Node *owner; /* the nearest head other than itself; NULL for MSH */
  const RwHl7Node *scope; /* the widest group that it leads; NULL if it is no leader */
  GPtrArray *leaders;     /* those that it belongs to */
  gboolean ambiguous;     /* its segment also has a place under another owner */
};

typedef struct {
  GPtrArray *nodes; /* RwHl7Node; the first is the whole message */
} RwHl7Grammar;

/* @text is in the notation of data/dictionaries/README.md. */
RwHl7Grammar *rw_hl7_grammar_new(const char *text);

static inline const RwHl7Node *rw_hl7_grammar_node(const RwHl7Grammar *grammar, guint number) {
  return grammar->nodes->pdata[number];
}

static inline gboolean rw_hl7_node_is_head(const RwHl7Node *node) {
  return node && node->parent->head == node;
}

/* Whether @node is a place for the segment that the first three characters of @id name. */
gboolean rw_hl7_node_takes(const RwHl7Node *node, const char *id);

/* The first place for an @id that belongs to @leader, which may be NULL. NULL if there is none. */
const RwHl7Node *rw_hl7_grammar_find_member(const RwHl7Grammar *grammar, const RwHl7Node *leader,
                                            const char *id);
