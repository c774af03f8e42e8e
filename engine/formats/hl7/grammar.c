/* Reads a structure's notation, and works out which of its segments belong to which. */

#include "engine/formats/hl7/grammar.h"

#include <string.h>

gboolean rw_hl7_node_takes(const RwHl7Node *node, const char *id) {
  for (const char *at = node->ids; at; at = at[3] ? at + 4 : NULL)
    if (strncmp(at, id, 3) == 0)
      return TRUE;
  return FALSE;
}

static RwHl7Node *add_node(GPtrArray *nodes, RwHl7Node *parent) {
  RwHl7Node *node = g_new(RwHl7Node, 1);
  *node = (RwHl7Node){.number = nodes->len, .end = nodes->len + 1, .required = TRUE, .parent = parent};
  g_ptr_array_add(nodes, node);
  return node;
}

/* Returns what follows the group's closing parenthesis. */
static const char *read_group(GPtrArray *nodes, RwHl7Node *group, const char *at) {
  const RwHl7Node *first_required = NULL;
  for (RwHl7Node **link = &group->first; *at && *at != ')'; link = &(*link)->next) {
    RwHl7Node *node = *link = add_node(nodes, group);
    if (*at == '(') {
      at = read_group(nodes, node, at + 1);
    } else {
      node->ids = g_strndup(at, strcspn(at, " )?+*"));
      node->leaders = g_ptr_array_new();
      at += strlen(node->ids);
    }
    node->required &= *at != '?' && *at != '*';
    node->repeats = *at == '+' || *at == '*';
    at += strspn(at, " ?+*");
    if (!first_required && node->required)
      first_required = node;
  }
  group->end = nodes->len;
  group->required = first_required != NULL;
  group->head = first_required && first_required->ids && !first_required->repeats ? first_required : NULL;
  return *at ? at + 1 : at;
}

static gboolean leads_parent(const RwHl7Node *node) {
  const RwHl7Node *sibling = node->parent && !node->repeats ? node->parent->first : NULL;
  while (sibling && sibling != node && !sibling->required)
    sibling = sibling->next;
  return sibling == node;
}

static void find_owner_and_scope(RwHl7Node *place) {
  for (const RwHl7Node *group = place->parent; group && !place->owner; group = group->parent)
    place->owner = group->head == place ? NULL : group->head;
  for (const RwHl7Node *node = place; leads_parent(node); node = node->parent)
    place->scope = node->parent;
}

/* Each group that lies between the two counts for more than any number of owners. */
static guint measure_distance(const RwHl7Node *leader, const RwHl7Node *place) {
  guint distance = 0;
  for (const RwHl7Node *group = leader->parent; place->number < group->number || place->number >= group->end;
       group = group->parent)
    distance += G_MAXUINT8;
  for (const RwHl7Node *owner = place->owner; owner; owner = owner->owner)
    distance++;
  return distance;
}

/* Of the places that a segment has within a leader's scope, only the nearest belong to the leader. */
static gboolean belongs(const GPtrArray *nodes, const RwHl7Node *leader, const RwHl7Node *place) {
  for (guint i = leader->scope->number; i < leader->scope->end; i++) {
    const RwHl7Node *rival = nodes->pdata[i];
    if (rival != leader && rw_hl7_node_takes(rival, place->ids) &&
        measure_distance(leader, rival) < measure_distance(leader, place))
      return FALSE;
  }
  return TRUE;
}

static void relate(const GPtrArray *nodes, RwHl7Node *place) {
  for (guint i = 0; i < nodes->len; i++) {
    RwHl7Node *other = nodes->pdata[i];
    place->ambiguous |= rw_hl7_node_takes(other, place->ids) && other->owner != place->owner;
    if (other != place && other->scope && place->number > other->scope->number &&
        place->number < other->scope->end && belongs(nodes, other, place))
      g_ptr_array_add(place->leaders, other);
  }
}

RwHl7Grammar *rw_hl7_grammar_new(const char *text) {
  GPtrArray *nodes = g_ptr_array_new();
  read_group(nodes, add_node(nodes, NULL), text);
  for (guint i = 0; i < nodes->len; i++)
    if (((RwHl7Node *)nodes->pdata[i])->ids)
      find_owner_and_scope(nodes->pdata[i]);
  for (guint i = 0; i < nodes->len; i++)
    if (((RwHl7Node *)nodes->pdata[i])->ids)
      relate(nodes, nodes->pdata[i]);
  return g_memdup2(&(RwHl7Grammar){nodes}, sizeof(RwHl7Grammar));
}

const RwHl7Node *rw_hl7_grammar_find_member(const RwHl7Grammar *grammar, const RwHl7Node *leader,
                                            const char *id) {
  for (guint i = 0; leader && i < grammar->nodes->len; i++) {
    const RwHl7Node *place = rw_hl7_grammar_node(grammar, i);
    if (rw_hl7_node_takes(place, id) && g_ptr_array_find(place->leaders, leader, NULL))
      return place;
  }
  return NULL;
}
