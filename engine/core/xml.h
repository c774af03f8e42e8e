#pragma once

/* The little that the model needs of libxml2, in GLib's types. */

#include <glib.h>
#include <libxml/tree.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

#define RW_XML_FOR_EACH(child, parent) \
  for (xmlNode * (child) = xmlFirstElementChild(parent); (child); (child) = xmlNextElementSibling(child))

/* Any thread may call it, and must before it uses libxml2 directly. */
void rw_xml_initialise(void);

/* Reads no other file and refuses a document type, so no entity expands. On failure @line is the place. */
xmlDoc *rw_xml_parse(GBytes *bytes, const char *root_name, guint *line, GError **error);
xmlDoc *rw_xml_new(const char *root_name);
/* Drops the white space between the children of @node, unless it has other text, so that they are indented
 * afresh. */
void rw_xml_drop_indentation(xmlNode *node);
/* Indented UTF-8. */
GBytes *rw_xml_write(xmlDoc *document);

/* Whether @text is UTF-8 with none of the control characters that XML forbids. */
gboolean rw_xml_can_hold(const char *text);
/* Fails if rw_xml_set() or rw_xml_set_text() has left out text that it cannot hold. */
gboolean rw_xml_check_complete(const xmlDoc *document, GError **error);

/* The name of an element; "" for one with a prefix, which belongs to someone else. */
const char *rw_xml_name(const xmlNode *node);
gboolean rw_xml_is(const xmlNode *node, const char *name);
guint rw_xml_line(const xmlNode *node);

/* Borrowed from the node; NULL if absent. */
const char *rw_xml_get(const xmlNode *node, const char *attribute);
/* A NULL @value removes the attribute. */
void rw_xml_set(xmlNode *node, const char *attribute, const char *value);

/* The text within an element, which may be NULL. Newly allocated. */
char *rw_xml_get_text(const xmlNode *node);
void rw_xml_set_text(xmlNode *node, const char *text);

/* These add after the last child element, so that a closing comment stays last. */
xmlNode *rw_xml_add(xmlNode *parent, const char *name);
/* A deep copy of @node, which may be from another document. */
xmlNode *rw_xml_add_copy(xmlNode *parent, xmlNode *node);
/* The first child called @name whose @attribute has @value; any such child if @attribute is NULL. */
xmlNode *rw_xml_find(xmlNode *parent, const char *name, const char *attribute, const char *value);
/* Frees @node, which may be NULL. */
void rw_xml_remove(xmlNode *node);

typedef int (*RwXmlCompare)(const xmlNode *a, const xmlNode *b);

/* A stable sort of the child elements, in which a comment stays with the element that follows it. */
void rw_xml_sort_children(xmlNode *parent, RwXmlCompare compare);
/* Puts the attributes in @names, which is NULL-terminated, first and in that order. */
void rw_xml_order_attributes(xmlNode *node, const char *const *names);
