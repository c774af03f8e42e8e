#include "engine/core/xml.h"

#include "engine/core/charset.h"
#include "engine/core/error.h"
#include "engine/core/span.h"

#include <glib/gi18n.h>
#include <libxml/chvalid.h>
#include <libxml/parser.h>

typedef struct {
  char *text;
  guint line;
} Flaw;

static const char *explain(const xmlError *reported) {
  if (reported->code == XML_ERR_RESERVED_XML_NAME)
    return _("“<?xml …?>” must be at the very start of the file. Remove what stands before it");
  if (reported->code == XML_ERR_INVALID_CHAR && strstr(reported->message, "UTF-8"))
    return _("The file is not UTF-8 text. Save it as UTF-8");
  return reported->message;
}

/* The first error is the cause; those after it are mostly its consequences. */
static void note_flaw(xmlParserCtxt *context, const xmlError *reported) {
  Flaw *flaw = context->_private;
  if (flaw->text || reported->level < XML_ERR_ERROR)
    return;
  flaw->text = g_strstrip(g_utf8_make_valid(explain(reported), -1));
  flaw->line = (guint)reported->line;
}

static void refuse_document_type(xmlParserCtxt *context, const xmlChar *name, const xmlChar *public_id,
                                 const xmlChar *system_id) {
  note_flaw(context, &(xmlError){.level = XML_ERR_FATAL,
                                 .message = _("A DOCTYPE is not allowed"),
                                 .line = context->input->line});
  xmlStopParser(context);
}

void rw_xml_initialise(void) {
  static gsize done;
  if (g_once_init_enter(&done)) {
    xmlInitParser();
    g_once_init_leave(&done, 1);
  }
}

/* libxml2 counts only LF, so a file whose lines end in CR would be one line. A NUL is a sign of UTF-16. */
static GBytes *with_countable_lines(GBytes *bytes) {
  const RwSpan span = rw_span_of_bytes(bytes);
  if (memchr(span.data, '\n', span.size) || memchr(span.data, '\0', span.size))
    return g_bytes_ref(bytes);
  return g_bytes_new_take(g_strdelimit(g_strndup(span.data, span.size), "\r", '\n'), span.size);
}

static void blame_merge_conflict(RwSpan text, Flaw *flaw) {
  static const char marker[] = "<<<<<<< ";
  const char *found = memmem(text.data, text.size, marker, strlen(marker));
  if (!found)
    return;
  g_free(flaw->text);
  *flaw = (Flaw){g_strdup(_("A merge conflict starts here. Resolve it")), 1};
  for (const char *at = text.data; at < found; at++)
    flaw->line += *at == '\n';
}

/* libxml2 stops at a byte that it cannot convert, and then complains that the markup ends early. */
static void blame_charset(RwSpan text, const xmlParserCtxt *context, Flaw *flaw) {
  const char *charset = context->input && context->input->buf && context->input->buf->encoder
                            ? context->input->buf->encoder->name
                            : NULL;
  if (!charset || !rw_charset_is_usable(charset))
    return;
  g_autofree char *decoded = rw_charset_decode(text, charset);
  if (decoded)
    return;
  g_free(flaw->text);
  flaw->text =
      g_strdup_printf(_("The file is not %s text, as it declares. Save and declare it as UTF-8"), charset);
}

static void ignore_report(void *data, const xmlError *reported) {
}

/* A byte-order mark outranks the declaration, which an editor leaves as it was. Conversion errors bypass the
 * parser's handler, and would go to standard error. */
static xmlDoc *read_document(xmlParserCtxt *context, RwSpan text) {
  const int options = XML_PARSE_NONET | XML_PARSE_BIG_LINES |
                      (rw_span_has_prefix(text, RW_UTF8_BOM) ? XML_PARSE_IGNORE_ENC : 0);
  xmlSetStructuredErrorFunc(NULL, (xmlStructuredErrorFunc)ignore_report);
  xmlDoc *document = xmlCtxtReadMemory(context, text.data, (int)text.size, NULL, NULL, options);
  xmlSetStructuredErrorFunc(NULL, NULL);
  return document;
}

xmlDoc *rw_xml_parse(GBytes *bytes, const char *root_name, guint *line, GError **error) {
  rw_xml_initialise();
  g_autoptr(GBytes) text = with_countable_lines(bytes);
  const RwSpan span = rw_span_of_bytes(text);
  Flaw flaw = {NULL, 1};
  xmlParserCtxt *context = xmlNewParserCtxt();
  context->_private = &flaw;
  context->sax->serror = (xmlStructuredErrorFunc)note_flaw;
  context->sax->internalSubset = (internalSubsetSAXFunc)refuse_document_type;
  g_autoptr(xmlDoc) document = read_document(context, span);
  if (flaw.text) {
    blame_charset(span, context, &flaw);
    blame_merge_conflict(span, &flaw);
  }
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
  rw_xml_initialise();
  xmlDoc *document = xmlNewDoc(BAD_CAST "1.0");
  xmlDocSetRootElement(document, xmlNewDocNode(document, NULL, BAD_CAST root_name, NULL));
  return document;
}

void rw_xml_drop_indentation(xmlNode *node) {
  for (const xmlNode *child = node->children; child; child = child->next)
    if (child->type == XML_CDATA_SECTION_NODE || (child->type == XML_TEXT_NODE && !xmlIsBlankNode(child)))
      return;
  for (xmlNode *child = node->children, *next = NULL; child; child = next) {
    next = child->next;
    if (child->type == XML_TEXT_NODE)
      rw_xml_remove(child);
  }
}

GBytes *rw_xml_write(xmlDoc *document) {
  xmlChar *text = NULL;
  int size = 0;
  xmlDocDumpFormatMemoryEnc(document, &text, &size, "UTF-8", 1);
  return g_bytes_new_with_free_func(text, (gsize)size, xmlFree, text);
}

gboolean rw_xml_can_hold(const char *text) {
  if (!g_utf8_validate(text, -1, NULL))
    return FALSE;
  for (const char *at = text; *at; at = g_utf8_next_char(at))
    if (!xmlIsCharQ(g_utf8_get_char(at)))
      return FALSE;
  return TRUE;
}

/* libxml2 would write such text wrongly or not at all, so the document is marked instead. */
static gboolean admit(xmlNode *node, const char *text) {
  if (rw_xml_can_hold(text))
    return TRUE;
  node->doc->_private = node->doc;
  return FALSE;
}

gboolean rw_xml_check_complete(const xmlDoc *document, GError **error) {
  return !document->_private ||
         rw_fail(error, RW_ERROR_INVALID,
                 _("The text has a control character or a stray byte, which XML cannot hold"));
}

const char *rw_xml_name(const xmlNode *node) {
  return node->ns && node->ns->prefix ? "" : (const char *)node->name;
}

gboolean rw_xml_is(const xmlNode *node, const char *name) {
  return g_str_equal(rw_xml_name(node), name);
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
    xmlSetProp(node, BAD_CAST attribute, BAD_CAST(admit(node, value) ? value : ""));
  else
    xmlUnsetProp(node, BAD_CAST attribute);
}

static xmlNode *append(xmlNode *parent, xmlNode *node) {
  xmlNode *last = xmlLastElementChild(parent);
  return last ? xmlAddNextSibling(last, node) : xmlAddChild(parent, node);
}

xmlNode *rw_xml_add(xmlNode *parent, const char *name) {
  return append(parent, xmlNewDocNode(parent->doc, NULL, BAD_CAST name, NULL));
}

xmlNode *rw_xml_add_copy(xmlNode *parent, xmlNode *node) {
  return append(parent, xmlDocCopyNode(node, parent->doc, 1));
}

char *rw_xml_get_text(const xmlNode *node) {
  xmlChar *content = node ? xmlNodeGetContent(node) : NULL;
  char *text = g_strdup(content ? (const char *)content : "");
  xmlFree(content);
  return text;
}

void rw_xml_set_text(xmlNode *node, const char *text) {
  xmlNodeSetContent(node, NULL);
  if (admit(node, text))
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
