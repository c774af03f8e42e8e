/* Parses paths such as NM1[2]-3, HI-1[2].1 and LIN[*]/QTY-1.2, and follows their loops. */

#include "engine/core/error.h"
#include "engine/formats/edi/private.h"

#include <glib/gi18n.h>

/* These return what is wrong, or NULL. */

static const char *take_step(const char **cursor, RwEdiPath *path) {
  if (path->n_steps == RW_EDI_MOST_STEPS)
    return _("it has too many loops");
  RwEdiStep *step = &path->steps[path->n_steps++];
  for (gsize i = 0; i < 3 && g_ascii_isalnum(**cursor); i++, (*cursor)++)
    step->tag[i] = g_ascii_toupper(**cursor);
  if (!g_ascii_isalpha(step->tag[0]) || !step->tag[1])
    return _("a segment’s tag has two or three characters");
  step->occurrence = 1;
  const char *flaw = rw_cursor_take_index(cursor, &step->occurrence);
  path->base.many = path->base.many || step->occurrence == RW_EVERY;
  return flaw || !rw_cursor_take(cursor, '/') ? flaw : take_step(cursor, path);
}

static const char *take_address(const char **cursor, RwEdiAddress *address) {
  if (!rw_cursor_take(cursor, '-') && !rw_cursor_take(cursor, '.'))
    return NULL;
  address->depth = RW_EDI_ELEMENT + 1;
  const char *flaw = rw_cursor_take_number(cursor, &address->position[RW_EDI_ELEMENT]);
  if (!flaw && **cursor == '[') {
    address->depth = RW_EDI_REPEAT + 1;
    flaw = rw_cursor_take_index(cursor, &address->position[RW_EDI_REPEAT]);
  }
  if (!flaw && rw_cursor_take(cursor, '.')) {
    address->depth = RW_EDI_COMPONENT + 1;
    flaw = rw_cursor_take_number(cursor, &address->position[RW_EDI_COMPONENT]);
  }
  return flaw;
}

RwPath *rw_edi_parse_path(const RwFormat *format, const char *text, GError **error) {
  RwEdiPath path = {.address.position = {1, 1, 1}};
  const char *cursor = text;
  const char *flaw = take_step(&cursor, &path);
  if (!flaw)
    flaw = take_address(&cursor, &path.address);
  if (!flaw && *cursor)
    flaw = _("there is more after its end");
  if (flaw) {
    rw_fail(error, RW_ERROR_INVALID, _("“%s” is not an %s field path such as NM1[2]-3 or LIN[*]/QTY-1.2: %s"),
            text, format->title, flaw);
    return NULL;
  }
  path.base.many = path.base.many || path.address.position[RW_EDI_REPEAT] == RW_EVERY;
  return g_memdup2(&path, sizeof path);
}

const guint *rw_edi_choose(const RwEdiIndex *index, const RwEdiStep *step, RwEdiScope scope, guint *count) {
  const guint *numbers = rw_edi_find_segments(index, step->tag, scope.start, scope.end, count);
  if (step->occurrence == RW_EVERY)
    return numbers;
  *count = step->occurrence <= *count;
  return *count ? numbers + step->occurrence - 1 : numbers;
}

/* A header's loop includes its trailer. Any other ends before the summary or the transaction's trailer. */
static RwEdiScope find_loop(const RwEdiIndex *index, guint number, guint end) {
  const RwEdiDialect *dialect = rw_edi_get_dialect(index->format);
  const char *tag = rw_edi_segment(index, number)->tag;
  const RwEdiLayer layer = rw_edi_find_layer(dialect->header, tag);
  const guint start = number + 1;
  end = rw_edi_find_first(index, tag, start, end);
  if (layer < RW_EDI_N_LAYERS) {
    const guint trailer = rw_edi_find_first(index, dialect->trailer[layer], start, end);
    return (RwEdiScope){start, MIN(trailer + 1, end)};
  }
  end = rw_edi_find_first(index, dialect->trailer[RW_EDI_TRANSACTION], start, end);
  return (RwEdiScope){start, rw_edi_find_first(index, dialect->summary, start, end)};
}

static void add_scopes(const RwEdiIndex *index, const RwEdiPath *path, guint level, RwEdiScope scope,
                       GArray *scopes) {
  if (level + 1 == path->n_steps) {
    g_array_append_val(scopes, scope);
    return;
  }
  guint count = 0;
  const guint *numbers = rw_edi_choose(index, &path->steps[level], scope, &count);
  for (guint i = 0; i < count; i++)
    add_scopes(index, path, level + 1, find_loop(index, numbers[i], scope.end), scopes);
  if (count == 0 && path->steps[level].occurrence != RW_EVERY)
    add_scopes(index, path, level + 1, (RwEdiScope){0}, scopes);
}

GArray *rw_edi_find_scopes(const RwEdiIndex *index, const RwEdiPath *path) {
  GArray *scopes = g_array_new(FALSE, FALSE, sizeof(RwEdiScope));
  add_scopes(index, path, 0, (RwEdiScope){0, index->segments->len}, scopes);
  return scopes;
}

/* In a tree, the segments of a loop are parts of the one that starts it. */
gboolean rw_edi_add_steps(const RwPath *base, GArray *steps, GError **error) {
  const RwEdiPath *path = (const RwEdiPath *)base;
  const guint *position = path->address.position;
  for (guint i = 0; i < path->n_steps; i++)
    rw_path_steps_add(steps, path->steps[i].tag, path->steps[i].occurrence - 1);
  g_autofree char *element =
      g_strdup_printf("%s.%u", path->steps[path->n_steps - 1].tag, position[RW_EDI_ELEMENT]);
  g_autofree char *component = g_strdup_printf("%s.%u", element, position[RW_EDI_COMPONENT]);
  if (path->address.depth > RW_EDI_ELEMENT)
    rw_path_steps_add(steps, element, position[RW_EDI_REPEAT] - 1);
  if (path->address.depth > RW_EDI_COMPONENT)
    rw_path_steps_add(steps, component, 0);
  return TRUE;
}
