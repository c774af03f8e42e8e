#include "engine/map/edit.h"

#include "engine/core/focus.h"
#include "engine/model/edit-outline.h"

static void add_rules(GPtrArray *rules, const RwOutline *node) {
  for (guint i = 0; i < node->children->len; i++) {
    g_ptr_array_add(rules, node->children->pdata[i]);
    if (rw_outline_is(rw_outline_child(node, i), "each"))
      add_rules(rules, rw_outline_child(node, i));
  }
}

GPtrArray *rw_map_list_rules(const RwOutline *root) {
  GPtrArray *rules = g_ptr_array_new();
  add_rules(rules, root);
  return rules;
}

/* The loop that a new rule goes into, and how much of each of its paths loops cover. */
typedef struct {
  const RwOutline *loop;
  gsize from;
  gsize to;
} Home;

static gboolean covers(const char *list, const char *path) {
  return list && path && rw_path_starts_with(path, list);
}

/* A loop that makes a list takes only rules for that list. One that makes none takes those that read its
 * items. */
static Home find_home(Home home, const char *from, const char *to, gboolean is_loop) {
  Home best = home;
  for (guint i = 0; i < home.loop->children->len; i++) {
    const RwOutline *loop = rw_outline_child(home.loop, i);
    const char *source = rw_outline_get(loop, "from");
    const char *target = rw_outline_get(loop, "to");
    if (!rw_outline_is(loop, "each") ||
        (target && (!covers(target, to) || (is_loop && g_str_equal(target, to)))))
      continue;
    const gboolean reads = covers(source, from) && !(is_loop && g_str_equal(source, from));
    const Home inner =
        find_home((Home){loop, reads ? strlen(source) : home.from, target ? strlen(target) : home.to}, from,
                  to, is_loop);
    const gboolean helps = inner.to > home.to || (is_loop && inner.from > home.from);
    if (helps && inner.from + inner.to >= best.from + best.to)
      best = inner;
  }
  return best;
}

/* Gives a number to each wildcard after @covered, but for the last if @keeps_last. */
static char *bind_rest(const RwFormat *format, const char *pattern, gsize covered, gboolean keeps_last) {
  char *path = g_strdup(pattern);
  for (gsize end = 0; path && (end = rw_path_find_list(path, covered)) && !(keeps_last && !path[end]);
       covered = end)
    path[end - 1 - (path[end - 1] == ']')] = format->counts_from_zero ? '0' : '1';
  return path;
}

/* @pattern with its start as the innermost loop over that list writes it, which may leave groups out. */
static char *respell(RwMapView view, const char *pattern) {
  g_autoptr(GPtrArray) rules = rw_map_list_rules(view.file->outline);
  const char *start = "";
  gsize covered = 0;
  for (guint i = 0; pattern && i < rules->len; i++) {
    const char *written =
        rw_outline_is(rules->pdata[i], "each") ? rw_outline_get(rules->pdata[i], "from") : NULL;
    const RwMapField *list = rw_map_side_find(view.source, written);
    if (list && covers(list->pattern, pattern) && strlen(list->pattern) >= covered) {
      start = written;
      covered = strlen(list->pattern);
    }
  }
  return pattern ? g_strconcat(start, pattern + covered, NULL) : NULL;
}

char *rw_edit_map_add(RwTransaction *transaction, RwMapView view, const char *element, const char *pattern,
                      const char *to) {
  g_autofree char *from = respell(view, pattern);
  const gboolean is_loop = g_str_equal(element, "each");
  const Home home = find_home((Home){view.file->outline, 0, 0}, from, to, is_loop);
  g_autofree char *parent = g_strdup(home.loop->address);
  for (gsize end = home.from; is_loop && from && (end = rw_path_find_list(from, end)) && from[end];) {
    g_autofree char *outer = g_steal_pointer(&parent);
    g_autofree char *list = g_strndup(from, end);
    parent = rw_edit_outline_add(transaction, view.file->path, outer, RW_AT_THE_END, "each",
                                 (const char *const[]){"from", list, NULL});
  }

  g_autofree char *source =
      is_loop ? g_strdup(from) : bind_rest(rw_map_side_get_format(view.source), from, home.from, FALSE);
  g_autofree char *target = g_str_equal(element, "drop")
                                ? g_strdup(to)
                                : bind_rest(rw_map_side_get_format(view.target), to, home.to, is_loop);
  return rw_edit_outline_add(transaction, view.file->path, parent, RW_AT_THE_END, element,
                             (const char *const[]){"from", source, "to", target, NULL});
}

static void add_with_parts(GHashTable *set, const RwMapField *field) {
  g_hash_table_add(set, (RwMapField *)field);
  for (guint i = 0; i < field->children->len; i++)
    add_with_parts(set, field->children->pdata[i]);
}

GHashTable *rw_map_list_written(RwMapView view) {
  GHashTable *written = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) rules = rw_map_list_rules(view.file->outline);
  for (guint i = 0; i < rules->len; i++) {
    const RwMapField *field = rw_map_side_find(view.target, rw_outline_get(rules->pdata[i], "to"));
    if (field && !rw_outline_is(rules->pdata[i], "each"))
      add_with_parts(written, field);
  }
  return written;
}

gboolean rw_map_field_is_left(const RwMapField *field, GHashTable *written) {
  return field->is_expected && !field->has_parts && !field->value && !g_hash_table_contains(written, field);
}

/* Its letters and digits in lower case, so that “Family Name”, family_name and familyName are one. */
static char *spell(const RwMapField *field) {
  while (field->parent && !field->title && !*field->name)
    field = field->parent;
  GString *name = g_string_new(NULL);
  for (const char *at = field->title ? field->title : field->name; *at; at = g_utf8_next_char(at))
    if (g_unichar_isalnum(g_utf8_get_char(at)))
      g_string_append_unichar(name, g_unichar_tolower(g_utf8_get_char(at)));
  return g_string_free(name, FALSE);
}

static void list_values(const RwMapField *field, GPtrArray *values) {
  if (field->parent && !field->has_parts)
    g_ptr_array_add(values, (RwMapField *)field);
  for (guint i = 0; i < field->children->len; i++)
    list_values(field->children->pdata[i], values);
}

/* Among namesakes, one whose outer fields have the target's names too is best, and then one that has a value.
 */
static guint score(const RwMapField *source, const RwMapField *target) {
  guint points = source->value != NULL;
  for (source = source->parent, target = target->parent; source->parent && target->parent;
       source = source->parent, target = target->parent) {
    g_autofree char *a = spell(source);
    g_autofree char *b = spell(target);
    points += 2U * (guint)g_str_equal(a, b);
  }
  return points;
}

static const RwMapField *choose(const GPtrArray *namesakes, const RwMapField *target) {
  const RwMapField *best = NULL;
  guint most = 0;
  for (guint i = 0; namesakes && i < namesakes->len; i++) {
    const guint points = 1 + score(namesakes->pdata[i], target);
    best = points > most ? namesakes->pdata[i] : points == most ? NULL : best;
    most = MAX(most, points);
  }
  return best;
}

/* A new table: a spelling → the array of @fields that have it. */
static GHashTable *group_by_name(const GPtrArray *fields) {
  GHashTable *by_name =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < fields->len; i++) {
    g_autofree char *name = spell(fields->pdata[i]);
    if (!g_hash_table_contains(by_name, name))
      g_hash_table_insert(by_name, g_strdup(name), g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(by_name, name), fields->pdata[i]);
  }
  return by_name;
}

/* A target that no sample has must be the only one of its name, or a patient's would go to every doctor. */
guint rw_edit_map_by_name(RwTransaction *transaction, RwMapView view) {
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  g_autoptr(GPtrArray) targets = g_ptr_array_new();
  list_values(rw_map_side_get_root(view.source), sources);
  list_values(rw_map_side_get_root(view.target), targets);
  g_autoptr(GHashTable) by_name = group_by_name(sources);
  g_autoptr(GHashTable) rivals = group_by_name(targets);
  g_autoptr(GHashTable) written = rw_map_list_written(view);
  guint count = 0;
  for (guint i = 0; i < targets->len; i++) {
    const RwMapField *target = targets->pdata[i];
    g_autofree char *name = spell(target);
    const gboolean is_plain =
        target->is_expected || ((const GPtrArray *)g_hash_table_lookup(rivals, name))->len == 1;
    const RwMapField *source = is_plain && !g_hash_table_contains(written, target)
                                   ? choose(g_hash_table_lookup(by_name, name), target)
                                   : NULL;
    if (source)
      g_free(rw_edit_map_add(transaction, view, "link", source->pattern, target->pattern));
    count += source != NULL;
  }
  return count;
}
