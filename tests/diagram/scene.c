#include "ui/diagram/scene.h"

#include "engine/analysis/layout.h"
#include "tests/model/harness.h"

#define COLUMNS 5
#define ROWS 4

/* Filters in random cells of a grid, joined at random: forwards, backwards and across each other. */
static const char *make_tangle(GRand *random, gboolean with_positions) {
  static const char *const ports[] = {"", "label='A label of some length' when='PID-1 = 1'",
                                      "port='no-match'", "port='error'"};
  GString *xml = g_string_new("<route>");
  g_autoptr(GString) layout = g_string_new(NULL);
  int count = 0;
  for (int cell = 0; cell < COLUMNS * ROWS; cell++) {
    if (cell > 1 && g_rand_boolean(random))
      continue;
    g_string_append_printf(xml, FILTER("f%d"), count);
    g_string_append_printf(layout, "<at id='f%d' x='%d' y='%d'/>", count++,
                           cell % COLUMNS * (RW_CARD_WIDTH + RW_COLUMN_GAP), cell / COLUMNS * RW_ROW_PITCH);
  }
  for (int from = 0; from < count; from++)
    g_string_append_printf(xml, "<connector from='f%d' to='f%d' %s/>", from,
                           (from + g_rand_int_range(random, 1, count)) % count,
                           ports[g_rand_int_range(random, 0, G_N_ELEMENTS(ports))]);
  g_string_append_printf(xml, "<layout>%s</layout></route>", with_positions ? layout->str : "");
  return rw_test_keep(g_string_free(xml, FALSE));
}

static void assert_covers_nothing(const RwScene *scene, const RwCable *cable) {
  for (guint i = 0; i < scene->cards->len; i++) {
    const RwRect card = rw_rect_grow(rw_scene_card(scene, i)->rect, -1);
    for (int along = 0; along < rw_line_length(cable->line); along += 4)
      g_assert_false(rw_rect_contains(card, rw_line_point_at(cable->line, along)));
    g_assert_false(cable->tag.width > 0 && rw_rect_overlaps(card, cable->tag));
  }
  for (guint i = 0; cable->tag.width > 0 && i < cable->connector->number; i++)
    g_assert_false(rw_scene_cable(scene, i)->tag.width > 0 &&
                   rw_rect_overlaps(rw_scene_cable(scene, i)->tag, cable->tag));
}

static void test_nothing_is_covered(void) {
  GRand *random = rw_test_random();
  g_autoptr(RwScene) scene = NULL;
  for (int round = 0; round < 200; round++) {
    RwProject *project = OPEN(MAIN, make_tangle(random, round % 4 > 0));
    g_autoptr(RwScene) earlier = scene;
    scene = rw_scene_new_from(earlier, project, main_route(project), rw_test_scope()->variables);
    g_assert_cmpuint(scene->cables->len, ==, scene->cards->len);
    for (guint i = 0; i < scene->cables->len; i++)
      assert_covers_nothing(scene, rw_scene_cable(scene, i));
  }
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/scene/nothing-is-covered", test_nothing_is_covered);
  return g_test_run();
}
