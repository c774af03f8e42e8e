#pragma once

#include "engine/formats/decoded.h"
#include "engine/formats/xml/xml.h"

/* Where a node lies in the text, as offsets. Only an element has content, and one that is written as a single
 * tag has it at its end. */
typedef struct {
  xmlNode *node;
  guint32 start;
  guint32 content;
  guint32 content_end;
  guint32 end;
} RwXmlPlace;

/* The children of large elements by name, gathered when first asked for. */
typedef struct {
  GMutex lock;
  GHashTable *by_parent;
} RwXmlFamilies;

typedef struct {
  RwDecoded decoded;
  xmlDoc *document; /* never changed, as threads share it; a node's _private is the number of its place */
  GArray *places;   /* RwXmlPlace */
  RwXmlFamilies *families;
} RwXmlIndex;

/* As written in a start tag. The value is between the quotes. */
typedef struct {
  RwSpan name;
  RwSpan value;
} RwXmlAttribute;

/* What a path finds. All zeroes if that is absent. */
typedef struct {
  xmlNode *node;            /* the element, for an attribute */
  RwXmlAttribute attribute; /* zeroes for other nodes */
  char *value;              /* owned; only for what is not a node, such as a count */
} RwXmlTarget;

typedef struct {
  char *name;   /* as in the tree */
  guint number; /* from 1; 0 if none is given */
} RwXmlStep;

/* The part of a path up to a wildcard, or to its end. */
typedef struct {
  GArray *steps;    /* RwXmlStep; NULL unless it is only names and numbers */
  char *expression; /* for libxml2 */
} RwXmlLeg;

typedef struct {
  RwPath head;
  guint count; /* one more than it has wildcards */
  RwXmlLeg legs[];
} RwXmlPath;

static inline guint rw_xml_place_number(const xmlNode *node) {
  return GPOINTER_TO_UINT(node->_private);
}

static inline const RwXmlPlace *rw_xml_place(const RwXmlIndex *index, const xmlNode *node) {
  return &g_array_index(index->places, RwXmlPlace, rw_xml_place_number(node));
}

static inline RwSpan rw_xml_between(const RwXmlIndex *index, guint32 start, guint32 end) {
  return (RwSpan){index->decoded.text.data + start, end - start};
}

static inline RwSpan rw_xml_span(const RwXmlIndex *index, const xmlNode *node) {
  return rw_xml_between(index, rw_xml_place(index, node)->start, rw_xml_place(index, node)->end);
}

static inline RwSpan rw_xml_content(const RwXmlIndex *index, const xmlNode *node) {
  return rw_xml_between(index, rw_xml_place(index, node)->content, rw_xml_place(index, node)->content_end);
}

/* parse.c */

/* Decodes @bytes from the character set that they declare. Clear @decoded even after a failure. */
gboolean rw_xml_decode(RwDecoded *decoded, GBytes *bytes, RwEncoding encoding, GError **error);
/* A new document from UTF-8 @text, whatever that declares. It reads nothing else, and no entity expands. */
xmlDoc *rw_xml_parse_text(RwSpan text, guint *line, GError **error);
/* Both of those. Here and there, @line may be NULL, and on failure is the place. */
xmlDoc *rw_xml_parse_bytes(GBytes *bytes, RwEncoding encoding, guint *line, GError **error);
/* The name of the character set in @text's declaration; its data is NULL if there is none. */
RwSpan rw_xml_declared_charset(RwSpan text);

/* markup.c, which takes its text to be well-formed */

/* A new array of RwXmlPlace for @document, whose nodes it numbers. */
GArray *rw_xml_find_places(xmlDoc *document, RwSpan text);
/* With its prefix. */
RwSpan rw_xml_tag_name(const RwXmlIndex *index, const xmlNode *element);
/* Moves on from @attribute, which starts as zeroes. FALSE, leaving it as it was, after the last. */
gboolean rw_xml_next_attribute(const RwXmlIndex *index, const xmlNode *element, RwXmlAttribute *attribute);

/* escape.c */

/* @quote is the one around an attribute, or 0 for content. What @charset lacks becomes a reference. */
gboolean rw_xml_escape(const char *text, char quote, const char *charset, GString *out, GError **error);
gboolean rw_xml_escape_anywhere(const RwFormat *format, const char *text, GString *out, GError **error);
/* Newly allocated. */
char *rw_xml_unescape_attribute(RwSpan value);

/* path.c */

/* The XPath function that stands in for each test of a name. */
#define RW_XML_NAME_TEST "rw-is"

RwPath *rw_xml_parse_path(const RwFormat *format, const char *text, GError **error);
void rw_xml_clear_path(RwPath *path);
/* Borrowed; NULL, with an error, for a path that can only be read. */
const GArray *rw_xml_path_get_steps(const RwPath *path, GError **error);
gboolean rw_xml_steps(const RwPath *path, GArray *steps, GError **error);

/* xpath.c */

/* Adds what @expression finds from @context to @targets. Without an @index it only tries the expression. */
gboolean rw_xml_evaluate(const RwXmlIndex *index, xmlNode *context, const char *expression, GArray *targets,
                         GError **error);

/* select.c */

RwXmlFamilies *rw_xml_families_new(void);
void rw_xml_families_free(RwXmlFamilies *families);

/* A new array of RwXmlTarget that clears them. */
GArray *rw_xml_targets_new(void);
/* Whether an element or attribute @node answers to @name: as it is written, or by a prefix of its namespace.
 */
gboolean rw_xml_answers_to(const xmlNode *node, const char *name);
/* Zeroes if there is none. */
RwXmlTarget rw_xml_find_attribute(const RwXmlIndex *index, const xmlNode *attribute);
/* A new reference to the children of @parent that have @name, which may be RW_XML_TEXT. Do not change it. */
GPtrArray *rw_xml_find_children(const RwXmlIndex *index, xmlNode *parent, const char *name);
/* A new array of RwXmlTarget: exactly one unless the path is `many`. */
GArray *rw_xml_select(const RwXmlIndex *index, const RwPath *path, GError **error);
guint rw_xml_count(const RwIndex *index, const RwPath *path);

/* read.c */

gboolean rw_xml_get_values(const RwIndex *index, const RwPath *path, GPtrArray *values, GError **error);
void rw_xml_list(const RwIndex *index, const RwField *parent, RwFieldSet set, GArray *fields);
char *rw_xml_read(const RwIndex *index, const RwField *field, GError **error);

/* edit.c, assemble.c */

GBytes *rw_xml_edit(const RwIndex *index, const RwEdit *edit, RwEncoding *encoding, GError **error);
GBytes *rw_xml_assemble(const RwFormat *format, const RwPart *root, GError **error);
