/* libxml2 does not say where nodes lie, so this walks the text beside its tree. */

#include "engine/formats/xml/private.h"

typedef struct {
  RwSpan text;
  const char *at;
  GArray *places;
} Walk;

static RwSpan rest(const Walk *walk) {
  return rw_span_between(walk->at, rw_span_end(walk->text));
}

static guint32 offset(const Walk *walk) {
  return (guint32)(walk->at - walk->text.data);
}

/* Passes from @opener to past @closer, if that is what comes next. */
static gboolean pass(Walk *walk, const char *opener, const char *closer) {
  if (!rw_span_has_prefix(rest(walk), opener))
    return FALSE;
  walk->at += strlen(opener);
  const char *found = memmem(walk->at, rest(walk).size, closer, strlen(closer));
  walk->at = found ? found + strlen(closer) : rw_span_end(walk->text);
  return TRUE;
}

static void pass_text(Walk *walk) {
  do {
    const char *found = memchr(walk->at, '<', rest(walk).size);
    walk->at = found ? found : rw_span_end(walk->text);
  } while (pass(walk, "<![CDATA[", "]]>"));
}

/* To past the first of @closers that is not in quotes. */
static void pass_tag(Walk *walk, const char *closers) {
  while (rest(walk).size > 0) {
    if (*walk->at == '"' || *walk->at == '\'')
      pass(walk, (char[]){*walk->at, '\0'}, (char[]){*walk->at, '\0'});
    else if (strchr(closers, *walk->at++))
      return;
  }
}

static gboolean pass_remark(Walk *walk) {
  return pass(walk, "<!--", "-->") || pass(walk, "<?", "?>");
}

static void pass_document_type(Walk *walk) {
  pass_tag(walk, "[>");
  if (walk->at[-1] == '>')
    return;
  while (rest(walk).size > 0 && *walk->at != ']') {
    if (*walk->at != '<')
      walk->at++;
    else if (!pass_remark(walk))
      pass_tag(walk, ">");
  }
  pass_tag(walk, ">");
}

static void place_node(Walk *walk, xmlNode *node);

static void place_children(Walk *walk, xmlNode *parent) {
  for (xmlNode *child = parent->children; child; child = child->next)
    place_node(walk, child);
}

static void place_element(Walk *walk, RwXmlPlace *place) {
  pass_tag(walk, ">");
  place->content = place->content_end = offset(walk);
  if (walk->at[-2] == '/')
    return;
  place_children(walk, place->node);
  pass_text(walk);
  place->content_end = offset(walk);
  pass_tag(walk, ">");
}

static void add(Walk *walk, RwXmlPlace place) {
  place.node->_private = GUINT_TO_POINTER(walk->places->len);
  place.end = offset(walk);
  g_array_append_val(walk->places, place);
}

static void place_node(Walk *walk, xmlNode *node) {
  if (node->type != XML_TEXT_NODE)
    pass_text(walk);
  RwXmlPlace place = {.node = node, .start = offset(walk)};
  if (node->type == XML_TEXT_NODE)
    pass_text(walk);
  else if (node->type == XML_ELEMENT_NODE)
    place_element(walk, &place);
  else if (node->type == XML_DTD_NODE)
    pass_document_type(walk);
  else
    pass_remark(walk);
  add(walk, place);
}

GArray *rw_xml_find_places(xmlDoc *document, RwSpan text) {
  Walk walk = {text, rw_span_end(text), g_array_new(FALSE, FALSE, sizeof(RwXmlPlace))};
  add(&walk, (RwXmlPlace){.node = (xmlNode *)document});
  walk.at = text.data;
  if (rw_span_has_prefix(text, "<?xml") && rw_is_blank(text.data[strlen("<?xml")]))
    pass_remark(&walk);
  place_children(&walk, (xmlNode *)document);
  return walk.places;
}

static RwSpan take_name(const char *start) {
  const char *end = start;
  while (!rw_is_blank(*end) && *end != '/' && *end != '>' && *end != '=')
    end++;
  return rw_span_between(start, end);
}

RwSpan rw_xml_tag_name(const RwXmlIndex *index, const xmlNode *element) {
  return take_name(rw_xml_span(index, element).data + 1);
}

gboolean rw_xml_next_attribute(const RwXmlIndex *index, const xmlNode *element, RwXmlAttribute *attribute) {
  const char *end = rw_span_end(index->decoded.text);
  const char *at =
      attribute->name.data ? rw_span_end(attribute->value) + 1 : rw_span_end(rw_xml_tag_name(index, element));
  const RwSpan name = take_name(rw_skip_blanks(at, end));
  if (name.size == 0)
    return FALSE;
  const char *quote = rw_skip_blanks(rw_skip_blanks(rw_span_end(name), end) + 1, end);
  *attribute =
      (RwXmlAttribute){name, rw_span_between(quote + 1, memchr(quote + 1, *quote, (gsize)(end - quote - 1)))};
  return TRUE;
}
