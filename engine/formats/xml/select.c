/* Finds what a path names. */

#include "engine/formats/xml/private.h"

/* With fewer children, going through them is quicker than keeping a table. */
#define MANY_CHILDREN 48

RwXmlFamilies *rw_xml_families_new(void) {
  RwXmlFamilies *families = g_new(RwXmlFamilies, 1);
  g_mutex_init(&families->lock);
  families->by_parent = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
  return families;
}

void rw_xml_families_free(RwXmlFamilies *families) {
  g_mutex_clear(&families->lock);
  g_hash_table_unref(families->by_parent);
  g_free(families);
}

static void target_clear(RwXmlTarget *target) {
  g_free(target->value);
}

GArray *rw_xml_targets_new(void) {
  GArray *targets = g_array_new(FALSE, TRUE, sizeof(RwXmlTarget));
  g_array_set_clear_func(targets, (GDestroyNotify)target_clear);
  return targets;
}

static const xmlChar *find_namespace(const xmlNode *node, RwSpan prefix) {
  if (rw_span_is(prefix, "xml"))
    return XML_XML_NAMESPACE;
  for (node = node->type == XML_ELEMENT_NODE ? node : node->parent; node->type == XML_ELEMENT_NODE;
       node = node->parent)
    for (const xmlNs *space = node->nsDef; space; space = space->next)
      if (space->prefix && rw_span_is(prefix, (const char *)space->prefix))
        return space->href;
  return NULL;
}

gboolean rw_xml_answers_to(const xmlNode *node, const char *name) {
  if (node->type != XML_ELEMENT_NODE && node->type != XML_ATTRIBUTE_NODE)
    return FALSE;
  const char *colon = strchr(name, ':');
  if (!colon)
    return !(node->ns && node->ns->prefix) && g_str_equal((const char *)node->name, name);
  return node->ns && (g_str_equal(colon + 1, "*") || g_str_equal(colon + 1, (const char *)node->name)) &&
         xmlStrEqual(node->ns->href, find_namespace(node, rw_span_between(name, colon)));
}

static RwXmlTarget find_written_attribute(const RwXmlIndex *index, xmlNode *element, const char *name) {
  for (RwXmlAttribute attribute = {0}; rw_xml_next_attribute(index, element, &attribute);)
    if (rw_span_is(attribute.name, name))
      return (RwXmlTarget){element, attribute, NULL};
  return (RwXmlTarget){0};
}

RwXmlTarget rw_xml_find_attribute(const RwXmlIndex *index, const xmlNode *attribute) {
  const char *prefix = attribute->ns ? (const char *)attribute->ns->prefix : NULL;
  g_autofree char *name = g_strconcat(prefix ? prefix : "", prefix ? ":" : "", attribute->name, NULL);
  return find_written_attribute(index, attribute->parent, name);
}

static RwXmlTarget find_named_attribute(const RwXmlIndex *index, xmlNode *element, const char *name) {
  if (element->type != XML_ELEMENT_NODE)
    return (RwXmlTarget){0};
  for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next)
    if (rw_xml_answers_to((const xmlNode *)attribute, name))
      return rw_xml_find_attribute(index, (const xmlNode *)attribute);
  return find_written_attribute(index, element, name);
}

/* Empty for a comment and the like. */
static RwSpan name_in_tree(const RwXmlIndex *index, const xmlNode *node) {
  if (node->type == XML_ELEMENT_NODE)
    return rw_xml_tag_name(index, node);
  return rw_span_of_string(node->type == XML_TEXT_NODE ? RW_XML_TEXT : "");
}

static GHashTable *gather_family(const RwXmlIndex *index, xmlNode *parent) {
  GHashTable *family =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  for (xmlNode *child = parent->children; child; child = child->next) {
    const RwSpan span = name_in_tree(index, child);
    g_autofree char *name = g_strndup(span.data, span.size);
    GPtrArray *namesakes = g_hash_table_lookup(family, name);
    if (!namesakes) {
      namesakes = g_ptr_array_new();
      g_hash_table_insert(family, g_steal_pointer(&name), namesakes);
    }
    g_ptr_array_add(namesakes, child);
  }
  return family;
}

static GPtrArray *look_up(const RwXmlIndex *index, xmlNode *parent, const char *name) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&index->families->lock);
  GHashTable *family = g_hash_table_lookup(index->families->by_parent, parent);
  if (!family) {
    family = gather_family(index, parent);
    g_hash_table_insert(index->families->by_parent, parent, family);
  }
  GPtrArray *namesakes = g_hash_table_lookup(family, name);
  return namesakes ? g_ptr_array_ref(namesakes) : g_ptr_array_new();
}

static GPtrArray *find_as_written(const RwXmlIndex *index, xmlNode *parent, const char *name) {
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  guint count = 0;
  for (xmlNode *child = parent->children; child; child = child->next) {
    if (++count > MANY_CHILDREN)
      return look_up(index, parent, name);
    if (rw_span_is(name_in_tree(index, child), name))
      g_ptr_array_add(found, child);
  }
  return g_steal_pointer(&found);
}

GPtrArray *rw_xml_find_children(const RwXmlIndex *index, xmlNode *parent, const char *name) {
  GPtrArray *found = find_as_written(index, parent, name);
  if (found->len == 0 && strchr(name, ':'))
    for (xmlNode *child = parent->children; child; child = child->next)
      if (rw_xml_answers_to(child, name))
        g_ptr_array_add(found, child);
  return found;
}

typedef struct {
  const RwXmlIndex *index;
  const RwXmlStep *end;
  gboolean wants_all;
  gboolean ignores_last_number;
  GArray *targets;
} Search;

static void follow(const Search *search, xmlNode *node, const RwXmlStep *step) {
  if (step == search->end || step->name[0] == '@') {
    const RwXmlTarget target = step == search->end
                                   ? (RwXmlTarget){.node = node}
                                   : find_named_attribute(search->index, node, step->name + 1);
    if (target.node)
      g_array_append_val(search->targets, target);
    return;
  }
  g_autoptr(GPtrArray) children = rw_xml_find_children(search->index, node, step->name);
  const guint number = search->ignores_last_number && step + 1 == search->end ? 0 : step->number;
  const guint end = number > 0 ? MIN(number, children->len) : children->len;
  for (guint i = MAX(number, 1) - 1; i < end && (search->wants_all || search->targets->len == 0); i++)
    follow(search, children->pdata[i], step + 1);
}

/* Fills the targets of @search, which are empty. */
static gboolean walk_leg(Search search, const RwXmlLeg *leg, const RwXmlTarget *from, GError **error) {
  if (leg->steps && leg->steps->len == 0) {
    g_array_append_vals(search.targets, &(RwXmlTarget){from->node, from->attribute, g_strdup(from->value)},
                        1);
    return TRUE;
  }
  if (!from->node || from->attribute.name.data)
    return TRUE;
  if (!leg->steps)
    return rw_xml_evaluate(search.index, from->node, leg->expression, search.targets, error);
  search.end = &g_array_index(leg->steps, RwXmlStep, leg->steps->len);
  follow(&search, from->node, &g_array_index(leg->steps, RwXmlStep, 0));
  return TRUE;
}

/* The last leg gives each start just one target, unless it is for a count. */
static GArray *walk_legs(const RwXmlIndex *index, const RwXmlPath *path, gboolean is_count, GError **error) {
  g_autoptr(GArray) starts = rw_xml_targets_new();
  g_array_append_vals(starts, &(RwXmlTarget){.node = (xmlNode *)index->document}, 1);
  for (guint i = 0; i < path->count; i++) {
    const gboolean is_last = i + 1 == path->count;
    g_autoptr(GArray) reached = rw_xml_targets_new();
    g_autoptr(GArray) found = rw_xml_targets_new();
    const Search search = {index, NULL, !is_last || is_count, is_last && is_count, found};
    for (guint j = 0; j < starts->len; j++) {
      if (!walk_leg(search, &path->legs[i], &g_array_index(starts, RwXmlTarget, j), error))
        return NULL;
      g_array_set_size(found, search.wants_all ? found->len : 1);
      g_array_append_vals(reached, found->data, found->len);
      for (guint k = 0; k < found->len; k++)
        g_array_index(found, RwXmlTarget, k).value = NULL;
      g_array_set_size(found, 0);
    }
    g_array_unref(starts);
    starts = g_steal_pointer(&reached);
  }
  return g_steal_pointer(&starts);
}

GArray *rw_xml_select(const RwXmlIndex *index, const RwPath *path, GError **error) {
  GArray *targets = walk_legs(index, (const RwXmlPath *)path, FALSE, error);
  if (!targets)
    g_prefix_error(error, "%s: ", path->text);
  return targets;
}

guint rw_xml_count(const RwIndex *index, const RwPath *path) {
  g_autoptr(GArray) targets = walk_legs((const RwXmlIndex *)index, (const RwXmlPath *)path, TRUE, NULL);
  return targets ? targets->len : 0;
}
