#include "engine/core/charset.h"
#include "engine/formats/raw.h"
#include "engine/formats/xml/private.h"

#include <glib/gi18n.h>
#include <libxml/xpath.h>

static gboolean recognise(RwSpan head) {
  return rw_span_has_prefix(rw_skip_preamble(head), "<");
}

static void free_index(RwIndex *index) {
  RwXmlIndex *xml = (RwXmlIndex *)index;
  g_clear_pointer(&xml->families, rw_xml_families_free);
  g_clear_pointer(&xml->places, g_array_unref);
  g_clear_pointer(&xml->document, xmlFreeDoc);
  rw_decoded_clear(&xml->decoded);
  g_free(xml);
}

static RwIndex *make_index(const RwFormat *format, GBytes *bytes, RwEncoding encoding, GError **error) {
  RwXmlIndex *xml = g_new0(RwXmlIndex, 1);
  if (rw_xml_decode(&xml->decoded, bytes, encoding, error))
    xml->document = rw_xml_parse_text(xml->decoded.text, NULL, error);
  if (!xml->document) {
    free_index((RwIndex *)xml);
    return NULL;
  }
  xmlXPathOrderDocElems(xml->document);
  xml->places = rw_xml_find_places(xml->document, xml->decoded.text);
  xml->families = rw_xml_families_new();
  return (RwIndex *)xml;
}

static RwSource get_source(const RwIndex *index) {
  return (RwSource){((const RwXmlIndex *)index)->decoded.text, "UTF-8"};
}

static char *to_text(const RwIndex *index, GError **error) {
  return rw_source_to_text(get_source(index), error);
}

static gboolean declares(RwSpan text, const char *charset) {
  const RwSpan declared = rw_xml_declared_charset(text);
  g_autofree char *name = declared.data ? g_strndup(declared.data, declared.size) : g_strdup("UTF-8");
  return g_ascii_strcasecmp(rw_charset_resolve(name), charset) == 0;
}

/* @text in @charset, with a declaration that says so. */
static GBytes *encode(RwSpan text, const char *charset, GError **error) {
  g_autoptr(GString) out = g_string_new_len(text.data, (gssize)text.size);
  const RwSpan declared = rw_xml_declared_charset(text);
  if (declares(text, charset))
    return rw_plain_from_text(out->str, (RwEncoding){charset, FALSE}, error);
  if (declared.data) {
    g_string_erase(out, declared.data - text.data, (gssize)declared.size);
    g_string_insert(out, declared.data - text.data, charset);
  } else {
    const gboolean has_declaration =
        rw_span_has_prefix(text, "<?xml") && rw_is_blank(out->str[strlen("<?xml")]);
    const char *quote = has_declaration ? strpbrk(out->str, "\"'") : NULL;
    const char *close = quote ? strchr(quote + 1, *quote) : NULL;
    g_autofree char *added =
        g_strdup_printf(close ? " encoding=\"%s\"" : "<?xml version=\"1.0\" encoding=\"%s\"?>\n", charset);
    g_string_insert(out, close ? close + 1 - out->str : 0, added);
  }
  return rw_plain_from_text(out->str, (RwEncoding){charset, FALSE}, error);
}

/* In the character set in which the bytes will be read. */
static GBytes *from_text(const char *text, RwEncoding encoding, GError **error) {
  const RwSpan span = rw_xml_declared_charset(rw_span_of_string(text));
  g_autofree char *declared = g_strndup(span.data, span.size);
  if (declared && !encoding.forced && rw_charset_is_usable(rw_charset_resolve(declared)))
    encoding.charset = rw_charset_resolve(declared);
  return rw_plain_from_text(text, encoding, error);
}

static GBytes *write_bytes(const RwIndex *index, const char *charset, GError **error) {
  const RwDecoded *decoded = &((const RwXmlIndex *)index)->decoded;
  if (!charset && declares(decoded->text, decoded->charset))
    return g_bytes_ref(decoded->bytes);
  return encode(decoded->text, charset ? charset : decoded->charset, error);
}

RwSpan rw_xml_get_root_span(const RwIndex *index) {
  const RwXmlIndex *xml = (const RwXmlIndex *)index;
  return rw_xml_span(xml, xmlDocGetRootElement(xml->document));
}

static char *summarise(const RwIndex *index) {
  const RwXmlIndex *xml = (const RwXmlIndex *)index;
  const RwSpan name = rw_xml_tag_name(xml, xmlDocGetRootElement(xml->document));
  return g_strdup_printf("<%.*s>", (int)name.size, name.data);
}

const RwFormat rw_xml_format = {
    .name = "xml",
    .title = N_("XML"),
    .extensions = (const char *const[]){".xml", NULL},
    .root_shape = RW_SHAPE_RECORD,
    .recognise = recognise,
    .split = rw_split_whole,
    .parse_path = rw_xml_parse_path,
    .clear_path = rw_xml_clear_path,
    .index = make_index,
    .free_index = free_index,
    .get = rw_xml_get_values,
    .count = rw_xml_count,
    .edit = rw_xml_edit,
    .to_text = to_text,
    .from_text = from_text,
    .write = write_bytes,
    .summarise = summarise,
    .source = get_source,
    .list = rw_xml_list,
    .read = rw_xml_read,
    .steps = rw_xml_steps,
    .assemble = rw_xml_assemble,
    .escape = rw_xml_escape_anywhere,
};
