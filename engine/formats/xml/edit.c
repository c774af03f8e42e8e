/* Each edit is one splice, so all other bytes stay as they were. */

#include "engine/core/error.h"
#include "engine/formats/xml/private.h"

#include <glib/gi18n.h>

typedef struct {
  const RwXmlIndex *index;
  const RwEdit *edit;
  RwSpan old;
  GString *text; /* what takes its place */
} Splice;

static RwSpan point_at(const char *at) {
  return (RwSpan){at, 0};
}

static gboolean append_value(Splice *splice, char quote, GError **error) {
  if (splice->edit->kind == RW_EDIT_SET)
    return rw_xml_escape(splice->edit->value, quote, splice->index->decoded.charset, splice->text, error);
  if (quote && strchr(splice->edit->value, quote))
    return rw_fail(error, RW_ERROR_INVALID, _("The value has the quote that ends the attribute"));
  g_string_append(splice->text, splice->edit->value);
  return TRUE;
}

/* Whether the value is a whole element called @name, as reading one with children gives, and not content. */
static gboolean is_whole_element(const RwEdit *edit, RwSpan name) {
  const char *value = edit->value;
  return edit->kind != RW_EDIT_SET && value[0] == '<' && strncmp(value + 1, name.data, name.size) == 0 &&
         strchr("/> \t\r\n", value[name.size + 1]);
}

static gboolean append_attribute(Splice *splice, const char *name, GError **error) {
  g_string_append_printf(splice->text, " %s=\"", name + 1);
  const gboolean appended = append_value(splice, '"', error);
  g_string_append_c(splice->text, '"');
  return appended;
}

/* What the steps from @step to @end name, where @count of the first one's name are there already. */
static gboolean append_made(Splice *splice, const RwXmlStep *step, const RwXmlStep *end, guint count,
                            GError **error) {
  if (step == end || g_str_equal(step->name, RW_XML_TEXT))
    return append_value(splice, 0, error);
  for (guint i = count + 1; i < step->number; i++)
    g_string_append_printf(splice->text, "<%s/>", step->name);
  if (step + 1 == end && is_whole_element(splice->edit, rw_span_of_string(step->name)))
    return append_value(splice, 0, error);

  const gboolean has_attribute = step + 1 < end && step[1].name[0] == '@';
  g_string_append_printf(splice->text, has_attribute ? "<%s" : "<%s>", step->name);
  if (!(has_attribute ? append_attribute(splice, step[1].name, error)
                      : append_made(splice, step + 1, end, 0, error)))
    return FALSE;
  g_string_append_printf(splice->text, has_attribute ? "/>" : "</%s>", step->name);
  return TRUE;
}

/* Makes the text so far the content of @element in place of @old, opening an empty tag for it. */
static void put_within(Splice *splice, const xmlNode *element, RwSpan old) {
  const RwSpan whole = rw_xml_span(splice->index, element);
  splice->old = old;
  if (old.data < rw_span_end(whole) || splice->text->len == 0)
    return;
  const RwSpan name = rw_xml_tag_name(splice->index, element);
  splice->old = rw_span_skip(whole, whole.size - strlen("/>"));
  g_string_prepend_c(splice->text, '>');
  g_string_append_printf(splice->text, "</%.*s>", (int)name.size, name.data);
}

/* The line end and white space before @node, if it starts a line. */
static RwSpan indentation_of(const RwXmlIndex *index, const xmlNode *node) {
  const RwSpan blanks = rw_blanks_before(index->decoded.text, rw_xml_span(index, node).data);
  const char *line_end = node->type != XML_TEXT_NODE && xmlIsBlankNode(node->prev)
                             ? memrchr(blanks.data, '\n', blanks.size)
                             : NULL;
  if (!line_end)
    return point_at(rw_span_end(blanks));
  return rw_span_between(line_end - (line_end > blanks.data && line_end[-1] == '\r'), rw_span_end(blanks));
}

static gboolean make_attribute(Splice *splice, const xmlNode *element, const char *name, GError **error) {
  const char *at = rw_span_end(rw_xml_tag_name(splice->index, element));
  for (RwXmlAttribute attribute = {0}; rw_xml_next_attribute(splice->index, element, &attribute);)
    at = rw_span_end(attribute.value) + 1;
  splice->old = point_at(at);
  return append_attribute(splice, name, error);
}

/* A new element follows those of its name, or else all else in @parent. */
static gboolean make_child(Splice *splice, xmlNode *parent, const GPtrArray *namesakes, const RwXmlStep *step,
                           const RwXmlStep *end, GError **error) {
  const xmlNode *last = parent->last && xmlIsBlankNode(parent->last) ? parent->last->prev : parent->last;
  if (g_str_equal(step->name, RW_XML_TEXT))
    last = NULL;
  else if (namesakes->len > 0)
    last = namesakes->pdata[namesakes->len - 1];
  if (last)
    rw_string_append_span(splice->text, indentation_of(splice->index, last));
  if (!append_made(splice, step, end, namesakes->len, error))
    return FALSE;
  put_within(
      splice, parent,
      point_at(rw_span_end(last ? rw_xml_span(splice->index, last) : rw_xml_content(splice->index, parent))));
  return TRUE;
}

/* The path finds nothing, so one of its steps is missing. */
static gboolean make(Splice *splice, GError **error) {
  const GArray *steps = rw_xml_path_get_steps(splice->edit->path, error);
  if (!steps)
    return FALSE;
  xmlNode *node = (xmlNode *)splice->index->document;
  for (const RwXmlStep *step = &g_array_index(steps, RwXmlStep, 0);; step++) {
    g_autoptr(GPtrArray) namesakes = rw_xml_find_children(splice->index, node, step->name);
    if (MAX(step->number, 1) <= namesakes->len)
      node = namesakes->pdata[MAX(step->number, 1) - 1];
    else if (node->type == XML_DOCUMENT_NODE)
      return rw_fail(error, RW_ERROR_INVALID,
                     _("XML has one outermost element, and this message has another"));
    else if (step->name[0] == '@')
      return make_attribute(splice, node, step->name, error);
    else
      return make_child(splice, node, namesakes, step, &g_array_index(steps, RwXmlStep, steps->len), error);
  }
}

static gboolean set(Splice *splice, const RwXmlTarget *target, GError **error) {
  if (target->attribute.name.data) {
    splice->old = target->attribute.value;
    return append_value(splice, splice->old.data[-1], error);
  }
  const gboolean is_element = target->node->type == XML_ELEMENT_NODE;
  if (!is_element && target->node->type != XML_TEXT_NODE)
    return rw_fail(error, RW_ERROR_INVALID, _("Only an element, an attribute or text can be set"));
  splice->old = rw_xml_span(splice->index, target->node);
  if (!append_value(splice, 0, error))
    return FALSE;
  if (is_element && !is_whole_element(splice->edit, rw_xml_tag_name(splice->index, target->node)))
    put_within(splice, target->node, rw_xml_content(splice->index, target->node));
  return TRUE;
}

static gboolean insert(Splice *splice, const RwXmlTarget *target, GError **error) {
  if (target->attribute.name.data || target->node->type != XML_ELEMENT_NODE)
    return rw_fail(error, RW_ERROR_INVALID, _("Only an element can have another inserted before it"));
  const RwSpan name = rw_xml_tag_name(splice->index, target->node);
  g_autofree char *own_name = g_strndup(name.data, name.size);
  const RwXmlStep steps[] = {{own_name, 0}};
  splice->old = point_at(rw_xml_span(splice->index, target->node).data);
  const gboolean appended = append_made(splice, steps, steps + 1, 0, error);
  rw_string_append_span(splice->text, indentation_of(splice->index, target->node));
  return appended;
}

static gboolean remove_target(Splice *splice, const RwXmlTarget *target) {
  const RwXmlIndex *index = splice->index;
  if (target->attribute.name.data)
    splice->old = rw_span_between(rw_blanks_before(index->decoded.text, target->attribute.name.data).data,
                                  rw_span_end(target->attribute.value) + 1);
  else if (target->node)
    splice->old = rw_span_between(indentation_of(index, target->node).data,
                                  rw_span_end(rw_xml_span(index, target->node)));
  return TRUE;
}

static gboolean plan(Splice *splice, const RwXmlTarget *target, GError **error) {
  if (splice->edit->path->many)
    return rw_fail(error, RW_ERROR_INVALID, _("The path needs a number in place of “*”"));
  if (target->value)
    return rw_fail(error, RW_ERROR_INVALID, _("The path gives a value, and not a place in the message"));
  if (splice->edit->kind == RW_EDIT_REMOVE)
    return remove_target(splice, target);
  if (!target->node)
    return make(splice, error);
  return splice->edit->kind == RW_EDIT_INSERT ? insert(splice, target, error) : set(splice, target, error);
}

static gboolean check(GBytes *bytes, const char *charset, GError **error) {
  g_autoptr(xmlDoc) document = rw_xml_parse_bytes(bytes, (RwEncoding){charset, TRUE}, NULL, error);
  return document != NULL;
}

/* Escaped text under plain names cannot spoil the message. Markup and namespaces can. */
static gboolean is_harmless(const RwEdit *edit) {
  return edit->kind == RW_EDIT_SET && !strchr(edit->path->text, ':') && !strstr(edit->path->text, "xmlns");
}

GBytes *rw_xml_edit(const RwIndex *index, const RwEdit *edit, RwEncoding *encoding, GError **error) {
  const RwXmlIndex *xml = (const RwXmlIndex *)index;
  g_autoptr(GArray) targets = rw_xml_select(xml, edit->path, error);
  if (!targets)
    return NULL;
  g_autoptr(GString) text = g_string_new(NULL);
  Splice splice = {xml, edit, point_at(xml->decoded.text.data), text};
  g_array_set_size(targets, 1);
  g_autoptr(GBytes) bytes = plan(&splice, &g_array_index(targets, RwXmlTarget, 0), error)
                                ? rw_decoded_splice(&xml->decoded, splice.old, text->str, error)
                                : NULL;
  if (bytes && (is_harmless(edit) || check(bytes, xml->decoded.charset, error)))
    return g_steal_pointer(&bytes);
  g_prefix_error(error, _("%s cannot be changed so. "), edit->path->text);
  return NULL;
}
