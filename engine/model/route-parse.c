/* Reads a route file. */

#include "engine/expr/operand.h"
#include "engine/formats/formats.h"
#include "engine/model/route.h"
#include "engine/model/xml.h"

#include <glib/gi18n.h>

#define FARTHEST_POSITION 1000000

typedef struct {
  RwRoute *route;
  GPtrArray *problems;
} Parser;

static const char *keep(const Parser *parser, const char *text) {
  return text && *text ? g_string_chunk_insert(parser->route->strings, text) : NULL;
}

static const char *get_or(const Parser *parser, const xmlNode *node, const char *attribute,
                          const char *otherwise) {
  const char *value = keep(parser, rw_xml_get(node, attribute));
  return value ? value : otherwise;
}

static const char *get(const Parser *parser, const xmlNode *node, const char *attribute) {
  return get_or(parser, node, attribute, NULL);
}

static RwPlace place_of(const Parser *parser, const xmlNode *node, const char *subject) {
  return (RwPlace){parser->route->path, rw_xml_line(node), subject, NULL};
}

static void report_unknown_element(const Parser *parser, const xmlNode *node, const char *subject) {
  if (node->ns)
    return;
  g_autofree char *text =
      g_strdup_printf(_("<%s> means nothing here. It is kept, and has no effect"), (const char *)node->name);
  g_ptr_array_add(parser->problems, rw_problem_new(RW_SEVERITY_ADVICE, "unknown-element",
                                                   place_of(parser, node, subject), text));
}

/* A misspelt “when” would send every message on, so an attribute that is not understood is an error. */
static void check_attributes(const Parser *parser, const xmlNode *node, const char *subject,
                             const char *const *common, const RwDescriptor *descriptor) {
  for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next) {
    const char *name = (const char *)attribute->name;
    if (attribute->ns || g_strv_contains(common, name) ||
        (descriptor && rw_descriptor_find_setting(descriptor, name)))
      continue;
    g_autofree char *joined = g_strjoinv(", ", (char **)common);
    g_autoptr(GString) valid = g_string_new(joined);
    for (guint i = 0; descriptor && i < rw_descriptor_count_settings(descriptor); i++)
      g_string_append_printf(valid, ", %s", descriptor->settings[i].key);
    rw_problems_add_error(parser->problems, "unknown-setting", place_of(parser, node, subject),
                          _("There is no setting “%s” here. The valid ones are: %s"), name, valid->str);
  }
}

static void report_unknown_type(const Parser *parser, const xmlNode *node, const RwComponent *component) {
  g_autoptr(GString) valid = g_string_new(NULL);
  for (const RwDescriptor *const *descriptor = rw_descriptor_list(); *descriptor; descriptor++)
    if ((*descriptor)->kind == component->kind)
      g_string_append_printf(valid, "%s%s", valid->len > 0 ? ", " : "", (*descriptor)->type);
  rw_problems_add_error(parser->problems, "unknown-type", place_of(parser, node, component->id),
                        _("There is no type “%s” for <%s>. The valid ones are: %s"), component->type,
                        rw_kind_to_string(component->kind), valid->str);
}

static void parse_settings(const Parser *parser, xmlNode *node, RwComponent *component) {
  check_attributes(parser, node, component->id, rw_component_attributes, component->descriptor);
  for (const RwSetting *setting = component->descriptor->settings; setting && setting->key; setting++) {
    const RwPair pair = {setting->key, get(parser, node, setting->key), component->line};
    if (pair.value)
      g_array_append_val(component->settings, pair);
  }
  RW_XML_FOR_EACH (child, node) {
    const RwSetting *setting = rw_descriptor_find_setting(component->descriptor, (const char *)child->name);
    if (!setting || setting->type != RW_SETTING_PROPERTIES) {
      report_unknown_element(parser, child, component->id);
      continue;
    }
    check_attributes(parser, child, component->id, (const char *const[]){"name", "value", NULL}, NULL);
    const RwPair pair = {get_or(parser, child, "name", ""), get_or(parser, child, "value", ""),
                         rw_xml_line(child)};
    g_array_append_val(component->properties, pair);
  }
}

static void component_free(RwComponent *component) {
  g_array_unref(component->settings);
  g_array_unref(component->properties);
  g_ptr_array_unref(component->incoming);
  g_ptr_array_unref(component->outgoing);
  g_free(component);
}

static gboolean check_id(const Parser *parser, const xmlNode *node, const char *id) {
  if (!id || !rw_name_is_valid(id))
    rw_problems_add_error(parser->problems, "bad-id", place_of(parser, node, NULL),
                          _("<%s> needs an id made of letters, digits, “-”, “_” and “.”"),
                          (const char *)node->name);
  else if (rw_route_find_component(parser->route, id))
    rw_problems_add_error(parser->problems, "bad-id", place_of(parser, node, id),
                          _("The id “%s” is used twice"), id);
  else
    return TRUE;
  return FALSE;
}

static void parse_component(const Parser *parser, xmlNode *node, RwKind kind) {
  const char *id = get(parser, node, "id");
  if (!check_id(parser, node, id))
    return;
  RwComponent *component = g_new(RwComponent, 1);
  *component = (RwComponent){
      .number = parser->route->components->len,
      .line = rw_xml_line(node),
      .kind = kind,
      .id = id,
      .name = get_or(parser, node, "name", id),
      .type = get_or(parser, node, "type", ""),
      .descriptor = rw_descriptor_find(kind, rw_xml_get(node, "type")),
      .silenced = get_or(parser, node, "silence", ""),
      .settings = g_array_new(FALSE, FALSE, sizeof(RwPair)),
      .properties = g_array_new(FALSE, FALSE, sizeof(RwPair)),
      .incoming = g_ptr_array_new(),
      .outgoing = g_ptr_array_new(),
  };
  g_ptr_array_add(parser->route->components, component);
  g_hash_table_insert(parser->route->components_by_id, (char *)id, component);
  if (component->descriptor)
    parse_settings(parser, node, component);
  else
    report_unknown_type(parser, node, component);
}

static gboolean parse_ends(const Parser *parser, const xmlNode *node, RwEnds *ends) {
  *ends = (RwEnds){get_or(parser, node, "from", ""), RW_PORT_OUT, get_or(parser, node, "to", "")};
  const char *port = rw_xml_get(node, "port");
  g_autoptr(GError) error = NULL;
  if (port && !rw_port_from_string(port, &ends->port))
    rw_problems_add_error(parser->problems, "bad-connector", place_of(parser, node, NULL),
                          _("There is no port “%s”. The valid ones are: out, no-match, error"), port);
  else if (!rw_route_can_connect(parser->route, *ends, &error))
    rw_problems_add_error(parser->problems, "bad-connector", place_of(parser, node, NULL), "%s",
                          error->message);
  else
    return TRUE;
  return FALSE;
}

static void parse_connector(const Parser *parser, const xmlNode *node) {
  RwRoute *route = parser->route;
  RwEnds ends;
  if (!parse_ends(parser, node, &ends))
    return;
  g_autofree char *key = rw_ends_to_key(ends);
  RwConnector *connector = g_new(RwConnector, 1);
  *connector = (RwConnector){
      .number = route->connectors->len,
      .line = rw_xml_line(node),
      .key = keep(parser, key),
      .from = rw_route_find_component(route, ends.from),
      .port = ends.port,
      .to = rw_route_find_component(route, ends.to),
      .label = get(parser, node, "label"),
      .condition = get(parser, node, "when"),
      .silenced = get_or(parser, node, "silence", ""),
  };
  g_ptr_array_add(route->connectors, connector);
  g_hash_table_insert(route->connectors_by_key, (char *)connector->key, connector);
  g_ptr_array_add(connector->from->outgoing, connector);
  g_ptr_array_add(connector->to->incoming, connector);

  check_attributes(parser, node, key, rw_connector_attributes, NULL);
  if (connector->condition && connector->port != RW_PORT_OUT)
    rw_problems_add_error(parser->problems, "bad-connector", place_of(parser, node, key),
                          _("A connector from the %s port cannot have a condition"),
                          rw_port_get_title(ends.port));
}

static int parse_coordinate(const xmlNode *node, const char *attribute) {
  const char *text = rw_xml_get(node, attribute);
  const gint64 value = text ? g_ascii_strtoll(text, NULL, 10) : 0;
  return (int)CLAMP(value, -FARTHEST_POSITION, FARTHEST_POSITION);
}

/* Positions are apart from logic, so nothing in them is ever an error. */
static void parse_layout(const Parser *parser, xmlNode *layout) {
  RW_XML_FOR_EACH (node, layout) {
    RwComponent *component = (RwComponent *)rw_route_find_component(parser->route, rw_xml_get(node, "id"));
    if (component && rw_xml_is(node, "at")) {
      component->has_position = TRUE;
      component->position = (RwPosition){parse_coordinate(node, "x"), parse_coordinate(node, "y")};
    }
  }
}

static void parse_header(const Parser *parser, const xmlNode *root) {
  RwRoute *route = parser->route;
  g_autofree char *stem = g_filename_display_basename(route->path);
  stem[strlen(stem) - strlen(RW_ROUTE_SUFFIX)] = '\0';
  route->line = rw_xml_line(root);
  route->id = get_or(parser, root, "id", g_string_chunk_insert(route->strings, stem));
  route->name = get_or(parser, root, "name", route->id);
  route->silenced = get_or(parser, root, "silence", "");
  check_attributes(parser, root, NULL, rw_route_attributes, NULL);

  const char *format = get(parser, root, "format");
  route->format = format ? rw_format_find(format) : NULL;
  if (format && !route->format)
    rw_problems_add_error(parser->problems, "bad-setting", place_of(parser, root, NULL),
                          _("There is no message format “%s”"), format);
  if (!route->format)
    route->format = rw_format_get_default();
}

static void parse_error_handler(const Parser *parser, const xmlNode *root) {
  const char *id = get(parser, root, "error-handler");
  const RwComponent *handler = rw_route_find_component(parser->route, id);
  if (handler && handler->kind != RW_KIND_INPUT)
    parser->route->error_handler = handler;
  else if (id)
    rw_problems_add_error(parser->problems, "unknown-reference", place_of(parser, root, NULL),
                          _("The error handler “%s” is not a filter or an output of this route"), id);
}

static RwRoute *route_new(const char *path) {
  RwRoute *route = g_new0(RwRoute, 1);
  route->strings = g_string_chunk_new(512);
  route->path = g_string_chunk_insert(route->strings, path);
  route->components = g_ptr_array_new_with_free_func((GDestroyNotify)component_free);
  route->connectors = g_ptr_array_new_with_free_func(g_free);
  route->components_by_id = g_hash_table_new(g_str_hash, g_str_equal);
  route->connectors_by_key = g_hash_table_new(g_str_hash, g_str_equal);
  return route;
}

RwRoute *rw_route_parse(const char *path, GBytes *bytes, GPtrArray *problems) {
  g_autoptr(GError) error = NULL;
  guint line = 0;
  g_autoptr(xmlDoc) document = rw_xml_parse(bytes, "route", &line, &error);
  if (!document) {
    rw_problems_add_error(problems, "broken-file", (RwPlace){.file = path, .line = line}, "%s",
                          error->message);
    return NULL;
  }

  const Parser parser = {route_new(path), problems};
  xmlNode *root = xmlDocGetRootElement(document);
  RwKind kind;
  parse_header(&parser, root);
  RW_XML_FOR_EACH (node, root)
    if (rw_kind_from_string((const char *)node->name, &kind))
      parse_component(&parser, node, kind);
  RW_XML_FOR_EACH (node, root) {
    if (rw_xml_is(node, "connector"))
      parse_connector(&parser, node);
    else if (rw_xml_is(node, "layout"))
      parse_layout(&parser, node);
    else if (!rw_kind_from_string((const char *)node->name, &kind))
      report_unknown_element(&parser, node, NULL);
  }
  parse_error_handler(&parser, root);
  return parser.route;
}
