#include "engine/map/target.h"

#include "engine/formats/json/json.h"
#include "engine/formats/xml/extract.h"
#include "engine/formats/xml/xml.h"

struct RwTarget {
  const RwFormat *format;
  RwMessage *message; /* the source, for as long as there is a tree */
  RwPart *tree;
  RwMessage *source;
};

RwTarget *rw_target_new(RwMessage *source, const RwFormat *format) {
  return g_memdup2(&(RwTarget){format ? format : rw_message_get_format(source), rw_message_ref(source),
                               format ? rw_part_new("", format->root_shape) : NULL, rw_message_ref(source)},
                   sizeof(RwTarget));
}

void rw_target_free(RwTarget *target) {
  g_clear_pointer(&target->tree, rw_part_free);
  rw_message_unref(target->message);
  rw_message_unref(target->source);
  g_free(target);
}

RwMessage *rw_target_finish(const RwTarget *target, GError **error) {
  return target->tree ? rw_message_with_part(target->message, target->format, target->tree, error)
                      : rw_message_ref(target->message);
}

static GArray *list_steps(const RwTarget *target, const char *text, GError **error) {
  g_autoptr(RwPath) path = rw_path_parse(target->format, text, error);
  g_autoptr(GArray) steps = rw_path_steps_new();
  return path && target->format->steps(path, steps, error) ? g_steal_pointer(&steps) : NULL;
}

/* The part that holds what @steps lead to; NULL if it has not been made. */
static RwPart *find_holder(const RwTarget *target, const GArray *steps) {
  RwPart *part = steps->len > 0 ? target->tree : NULL;
  for (guint i = 0; part && i + 1 < steps->len; i++)
    part = rw_part_find(part, g_array_index(steps, RwPathStep, i).name,
                        g_array_index(steps, RwPathStep, i).number);
  return part;
}

static gboolean replace(RwTarget *target, RwMessage *message) {
  if (message) {
    rw_message_replace(&target->message, message);
    g_clear_pointer(&target->tree, rw_part_free);
  }
  return message != NULL;
}

static gboolean edit(RwTarget *target, RwEditKind kind, const char *text, const char *value, GError **error) {
  g_autoptr(RwPath) path = rw_path_parse(target->format, text, error);
  return path && replace(target, rw_message_with_edit(target->message, &(RwEdit){kind, path, value}, error));
}

/* An XML element keeps the attributes and elements that earlier rules gave it. */
static void set_part(const RwTarget *target, RwPart *part, const char *value, RwShape shape) {
  if (rw_format_get_base(target->format) == &rw_xml_format && part->children->len > 0) {
    for (const RwPart *text; (text = rw_part_find(part, RW_XML_TEXT, 0));)
      rw_part_remove(part, (RwPathStep){text->name, 0});
    g_free(part->value);
    part->value = g_strdup(value);
  } else {
    rw_part_set(part, value, shape);
  }
}

static RwPart *reach(const RwTarget *target, const char *path, GError **error) {
  g_autoptr(GArray) steps = list_steps(target, path, error);
  return steps ? rw_part_reach(target->tree, steps) : NULL;
}

static RwMessage *read_notation(const RwTarget *target, const char *text) {
  g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
  return rw_message_new(target->format, bytes, (RwEncoding){0});
}

static gboolean graft_json(const RwTarget *target, RwPart *part, const char *value, GError **error) {
  g_autoptr(RwMessage) message = read_notation(target, value);
  g_autoptr(GArray) roots = rw_json_list_root(message, error);
  if (!roots)
    return FALSE;
  rw_part_set(part, NULL, g_array_index(roots, RwField, 0).shape);
  return rw_message_fill_part(message, &g_array_index(roots, RwField, 0), part, error);
}

/* @value is as the source writes it, and the target may have other delimiters. */
static gboolean edit_parts(RwTarget *target, const char *path, const char *value, GError **error) {
  const RwIndex *from = rw_message_get_index(target->source, error);
  const RwIndex *to = from ? rw_message_get_index(target->message, error) : NULL;
  g_autofree char *text = to ? target->format->respell(from, to, value, path, error) : NULL;
  return text && edit(target, RW_EDIT_SET_RAW, path, text, error);
}

gboolean rw_target_set(RwTarget *target, const char *path, const char *value, RwShape shape, GError **error) {
  if (target->tree) {
    RwPart *part = reach(target, path, error);
    if (!part)
      return FALSE;
    if (shape >= RW_SHAPE_RECORD && target->format == &rw_json_format)
      return graft_json(target, part, value, error);
    set_part(target, part, shape < RW_SHAPE_RECORD ? value : "",
             shape == RW_SHAPE_LITERAL ? shape : RW_SHAPE_TEXT);
    if (shape < RW_SHAPE_RECORD)
      return TRUE;
    /* A tree holds no notation, so from here on the message is edited. */
    if (!replace(target, rw_target_finish(target, error)))
      return FALSE;
  }
  if (shape >= RW_SHAPE_RECORD && target->format->respell)
    return edit_parts(target, path, value, error);
  return edit(target, shape == RW_SHAPE_TEXT ? RW_EDIT_SET : RW_EDIT_SET_RAW, path, value, error);
}

/* Of what earlier rules gave @part, it keeps the attributes that @markup lacks. */
static gboolean graft_element(const RwTarget *target, RwPart *part, const char *markup, GError **error) {
  g_autoptr(RwMessage) message = read_notation(target, markup);
  g_autoptr(GArray) roots = rw_message_list_fields(message, NULL, RW_FIELDS_PRESENT, error);
  guint earlier = part->children->len;
  g_clear_pointer(&part->value, g_free);
  if (!roots || !rw_message_fill_part(message, &g_array_index(roots, RwField, 0), part, error))
    return FALSE;
  for (guint i = 0; i < earlier;) {
    char *name = rw_part_child(part, i)->name;
    if (name[0] == '@' && rw_part_count(part, name) == 1) {
      i++;
    } else {
      rw_part_remove(part, (RwPathStep){name, 0});
      earlier--;
    }
  }
  return TRUE;
}

gboolean rw_target_copy_element(RwTarget *target, const char *path, const RwMessage *source,
                                const RwPath *from, const char *text, GError **error) {
  if (!target->tree) {
    g_autoptr(RwPath) to = rw_path_parse(target->format, path, error);
    return to && replace(target, rw_xml_copy(source, from, target->message, to, error));
  }
  g_autoptr(GArray) steps = list_steps(target, path, error);
  if (!steps)
    return FALSE;
  const char *name = steps->len > 0 ? g_array_index(steps, RwPathStep, steps->len - 1).name : RW_XML_TEXT;
  if (name[0] != '@' && !g_str_equal(name, RW_XML_TEXT)) {
    g_autofree char *markup = rw_xml_extract_to_copy(source, from);
    return graft_element(target, rw_part_reach(target->tree, steps), markup, error);
  }
  if (rw_message_get_shape(source, from) != RW_SHAPE_TEXT)
    return rw_xml_fail_copying(from->text, path, error);
  return !*text || rw_target_set(target, path, text, RW_SHAPE_TEXT, error);
}

gboolean rw_target_reserve(RwTarget *target, const char *path, GError **error) {
  g_autoptr(GArray) steps = target->tree ? list_steps(target, path, error) : NULL;
  RwPart *part = steps ? rw_part_reach(target->tree, steps) : NULL;
  if (part && !part->value && part->children->len == 0)
    rw_part_set(part, "", RW_SHAPE_TEXT);
  return part || !target->tree;
}

gboolean rw_target_remove(RwTarget *target, const char *path, GError **error) {
  if (!target->tree)
    return edit(target, RW_EDIT_REMOVE, path, "", error);
  g_autoptr(GArray) steps = list_steps(target, path, error);
  RwPart *holder = steps ? find_holder(target, steps) : NULL;
  if (holder)
    rw_part_remove(holder, g_array_index(steps, RwPathStep, steps->len - 1));
  return steps != NULL;
}

gboolean rw_target_count(const RwTarget *target, const char *list, guint *count, GError **error) {
  if (!target->tree) {
    g_autoptr(RwPath) path = rw_path_parse(target->format, list, error);
    return path && rw_message_count(target->message, path, count, error);
  }
  g_autofree char *first = rw_path_bind(target->format, list, 0);
  g_autoptr(GArray) steps = list_steps(target, first, error);
  const RwPart *holder = steps ? find_holder(target, steps) : NULL;
  *count = holder ? rw_part_count(holder, g_array_index(steps, RwPathStep, steps->len - 1).name) : 0;
  return steps != NULL;
}
