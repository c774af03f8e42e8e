#include "engine/model/xml.h"

#include "engine/core/error.h"
#include "engine/core/span.h"

#include <glib/gi18n.h>
#include <libxml/parser.h>

typedef struct {
  char *text;
  guint line;
} Flaw;

/* The first error is the cause; those after it are mostly its consequences. */
static void note_flaw(xmlParserCtxt *context, const xmlError *reported) {
  Flaw *flaw = context->_private;
  if (flaw->text || reported->level < XML_ERR_ERROR)
    return;
  flaw->text = g_strstrip(g_utf8_make_valid(reported->message, -1));
  flaw->line = (guint)reported->line;
}

static void refuse_document_type(xmlParserCtxt *context, const xmlChar *name, const xmlChar *public_id,
                                 const xmlChar *system_id) {
  note_flaw(context, &(xmlError){.level = XML_ERR_FATAL,
                                 .message = _("A DOCTYPE is not allowed"),
                                 .line = context->input->line});
  xmlStopParser(context);
}

static void initialise(void) {
  static gsize done;
  if (g_once_init_enter(&done)) {
    xmlInitParser();
    g_once_init_leave(&done, 1);
  }
}

xmlDoc *rw_xml_parse(GBytes *bytes, const char *root_name, guint *line, GError **error) {
  initialise();
  const RwSpan span = rw_span_of_bytes(bytes);
  Flaw flaw = {NULL, 1};
  xmlParserCtxt *context = xmlNewParserCtxt();
  context->_private = &flaw;
  context->sax->serror = (xmlStructuredErrorFunc)note_flaw;
  context->sax->internalSubset = (internalSubsetSAXFunc)refuse_document_type;
  g_autoptr(xmlDoc) document = xmlCtxtReadMemory(context, span.data, (int)span.size, NULL, NULL,
                                                 XML_PARSE_NONET | XML_PARSE_BIG_LINES | XML_PARSE_NOBLANKS);
  xmlFreeParserCtxt(context);

  g_autofree char *cause = flaw.text;
  const xmlNode *root = document ? xmlDocGetRootElement(document) : NULL;
  *line = cause || !root ? flaw.line : rw_xml_line(root);
  if (cause || !root)
    rw_fail(error, RW_ERROR_INVALID, "%s", cause ? cause : _("The file is empty"));
  else if (!rw_xml_is(root, root_name))
    rw_fail(error, RW_ERROR_INVALID, _("Expected <%s>, not <%s>"), root_name, (const char *)root->name);
  else
    return g_steal_pointer(&document);
  return NULL;
}

xmlDoc *rw_xml_new(const char *root_name) {
  initialise();
  xmlDoc *document = xmlNewDoc(BAD_CAST "1.0");
  xmlDocSetRootElement(document, xmlNewDocNode(document, NULL, BAD_CAST root_name, NULL));
  return document;
}

GBytes *rw_xml_write(xmlDoc *document) {
  xmlChar *text = NULL;
  int size = 0;
  xmlDocDumpFormatMemoryEnc(document, &text, &size, "UTF-8", 1);
  return g_bytes_new_with_free_func(text, (gsize)size, xmlFree, text);
}

gboolean rw_xml_is(const xmlNode *node, const char *name) {
  return g_str_equal((const char *)node->name, name);
}

guint rw_xml_line(const xmlNode *node) {
  const long line = xmlGetLineNo(node);
  return line > 0 ? (guint)line : 1;
}

/* With no entities, an attribute's value is one text node. */
const char *rw_xml_get(const xmlNode *node, const char *attribute) {
  const xmlAttr *found = xmlHasNsProp(node, BAD_CAST attribute, NULL);
  if (!found)
    return NULL;
  return found->children && found->children->content ? (const char *)found->children->content : "";
}

void rw_xml_set(xmlNode *node, const char *attribute, const char *value) {
  if (value)
    xmlSetProp(node, BAD_CAST attribute, BAD_CAST value);
  else
    xmlUnsetProp(node, BAD_CAST attribute);
}

xmlNode *rw_xml_add(xmlNode *parent, const char *name) {
  return xmlNewChild(parent, NULL, BAD_CAST name, NULL);
}

xmlNode *rw_xml_add_copy(xmlNode *parent, xmlNode *node) {
  return xmlAddChild(parent, xmlDocCopyNode(node, parent->doc, 1));
}

char *rw_xml_get_text(const xmlNode *node) {
  xmlChar *content = node ? xmlNodeGetContent(node) : NULL;
  char *text = g_strdup(content ? (const char *)content : "");
  xmlFree(content);
  return text;
}

void rw_xml_set_text(xmlNode *node, const char *text) {
  xmlNodeSetContent(node, NULL);
  xmlNodeAddContent(node, BAD_CAST text);
}

xmlNode *rw_xml_find(xmlNode *parent, const char *name, const char *attribute, const char *value) {
  RW_XML_FOR_EACH (child, parent)
    if (rw_xml_is(child, name) && (!attribute || g_strcmp0(rw_xml_get(child, attribute), value) == 0))
      return child;
  return NULL;
}

void rw_xml_remove(xmlNode *node) {
  xmlUnlinkNode(node);
  xmlFreeNode(node);
}

typedef struct {
  xmlNode *first;
  xmlNode *element;
} Run;

static int compare_runs(const Run *a, const Run *b, const RwXmlCompare *compare) {
  return (*compare)(a->element, b->element);
}

/* Nodes are linked by hand, since libxml2 would merge and free neighbouring text as they move. */
static void link_after(xmlNode *parent, xmlNode *previous, xmlNode *node) {
  *(node ? &node->prev : &parent->last) = previous;
  *(previous ? &previous->next : &parent->children) = node;
}

void rw_xml_sort_children(xmlNode *parent, RwXmlCompare compare) {
  g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(Run));
  xmlNode *tail = parent->children;
  RW_XML_FOR_EACH (child, parent) {
    const Run run = {tail, child};
    g_array_append_val(runs, run);
    tail = child->next;
  }
  if (runs->len < 2)
    return;
  g_array_sort_with_data(runs, (GCompareDataFunc)compare_runs, &compare);

  xmlNode *previous = NULL;
  for (guint i = 0; i < runs->len; i++) {
    link_after(parent, previous, g_array_index(runs, Run, i).first);
    previous = g_array_index(runs, Run, i).element;
  }
  link_after(parent, previous, tail);
}

void rw_xml_order_attributes(xmlNode *node, const char *const *names) {
  for (guint i = g_strv_length((char **)names); i-- > 0;) {
    xmlAttr *attribute = xmlHasNsProp(node, BAD_CAST names[i], NULL);
    if (!attribute || !attribute->prev)
      continue;
    attribute->prev->next = attribute->next;
    if (attribute->next)
      attribute->next->prev = attribute->prev;
    attribute->prev = NULL;
    attribute->next = node->properties;
    node->properties->prev = attribute;
    node->properties = attribute;
  }
}
