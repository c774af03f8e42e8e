#include "engine/analysis/layout.h"
#include "tests/model/harness.h"

#define GRAPHS 200
#define JOINED_GRAPHS 1000UL

/* @sketch lists connectors such as "a>b", with ^ for No Match and ! for Error. Ids that start with i are
 * inputs, and those with o outputs. */
static const RwRoute *draw(const char *sketch) {
  g_autoptr(GString) text = g_string_new("<route>");
  g_auto(GStrv) ids = g_strsplit_set(sketch, " >^!", -1);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  const char *at = sketch;
  for (char **id = ids; *id; at += strlen(*id++) + 1) {
    if (**id && g_hash_table_add(seen, *id))
      g_string_append_printf(text,
                             **id == 'i'   ? INPUT("%s")
                             : **id == 'o' ? OUTPUT("%s")
                                           : FILTER("%s"),
                             *id);
    const char sign = at[strlen(*id)];
    const char *port = sign == '^' ? "no-match" : sign == '!' ? "error" : "out";
    if (sign && sign != ' ')
      g_string_append_printf(text, JOIN_PORT("%s", "%s", "%s"), id[0], port, id[1]);
  }
  g_string_append(text, "</route>");
  g_autoptr(GBytes) bytes = g_bytes_new(text->str, text->len);
  RwFile *file = rw_file_new(MAIN, bytes);
  g_test_queue_destroy((GDestroyNotify)rw_file_unref, file);
  return file->route;
}

static RwPosition place(const GArray *positions, const RwComponent *component) {
  return g_array_index(positions, RwPosition, component->number);
}

static void assert_positions(const GArray *positions, const RwPosition *expected, gsize count) {
  g_assert_cmpuint(positions->len, ==, count);
  for (guint i = 0; i < count; i++) {
    g_assert_cmpint(g_array_index(positions, RwPosition, i).x, ==, expected[i].x);
    g_assert_cmpint(g_array_index(positions, RwPosition, i).y, ==, expected[i].y);
  }
}

static void assert_same_positions(const GArray *a, const GArray *b) {
  assert_positions(a, &g_array_index(b, RwPosition, 0), b->len);
}

static gboolean is_apart(const GArray *positions) {
  for (guint i = 0; i < positions->len; i++) {
    const RwPosition a = g_array_index(positions, RwPosition, i);
    for (guint j = 0; j < i; j++) {
      const RwPosition b = g_array_index(positions, RwPosition, j);
      if (ABS(a.x - b.x) < RW_CARD_WIDTH && ABS(a.y - b.y) < RW_CARD_HEIGHT)
        return FALSE;
    }
  }
  return TRUE;
}

typedef struct {
  guint backward;
  guint wrong_side;
  guint crossings;
} Flaws;

/* A connector changes its row in the gap after its source if it branches, and before its target if not. */
static double height_at(const GArray *positions, const RwConnector *connector, int x) {
  const RwPosition from = place(positions, connector->from);
  const RwPosition to = place(positions, connector->to);
  const gboolean turns_early = connector->port != RW_PORT_OUT || connector->to->incoming->len == 1;
  return x <= from.x ? from.y : x >= to.x || turns_early ? to.y : from.y;
}

static gboolean cross(const GArray *positions, const RwConnector *a, const RwConnector *b) {
  const int left = MAX(place(positions, a->from).x, place(positions, b->from).x);
  const int right = MIN(place(positions, a->to).x, place(positions, b->to).x);
  return left < right && (height_at(positions, a, left) - height_at(positions, b, left)) *
                                 (height_at(positions, a, right) - height_at(positions, b, right)) <
                             0;
}

/* Also checks what holds for every route. */
static Flaws tidy(const char *sketch) {
  const RwRoute *route = draw(sketch);
  g_autoptr(GArray) positions = rw_layout_tidy(route);
  g_autoptr(GArray) again = rw_layout_resolve(draw(sketch));
  assert_same_positions(positions, again);
  if (!is_apart(positions))
    g_error("Cards overlap in %s", sketch);
  Flaws flaws = {0};
  for (guint i = 0; i < route->connectors->len; i++) {
    const RwConnector *connector = route->connectors->pdata[i];
    const RwPosition from = place(positions, connector->from);
    const RwPosition to = place(positions, connector->to);
    flaws.backward += to.x < from.x + RW_CARD_WIDTH;
    flaws.wrong_side += (connector->port == RW_PORT_NO_MATCH && to.y >= from.y) ||
                        (connector->port == RW_PORT_ERROR && to.y <= from.y);
    for (guint j = 0; j < i; j++)
      flaws.crossings += (guint)cross(positions, connector, route->connectors->pdata[j]);
  }
  return flaws;
}

static void assert_flawless(const char *sketch) {
  const Flaws flaws = tidy(sketch);
  if (flaws.backward || flaws.wrong_side || flaws.crossings)
    g_error("%u backward, %u on the wrong side and %u crossings in %s", flaws.backward, flaws.wrong_side,
            flaws.crossings, sketch);
}

static void test_main_path_is_straight(void) {
  const RwRoute *route = draw("i>a>b>o a^o2 b!o3");
  g_autoptr(GArray) positions = rw_layout_tidy(route);
  const int step = RW_CARD_WIDTH + RW_COLUMN_GAP;
  const RwPosition expected[] = {
      {0, RW_ROW_PITCH},        {step, RW_ROW_PITCH}, {2 * step, RW_ROW_PITCH},
      {3 * step, RW_ROW_PITCH}, {3 * step, 0},        {3 * step, 2 * RW_ROW_PITCH}};
  assert_positions(positions, expected, G_N_ELEMENTS(expected));
}

static void test_everyday_routes(void) {
  static const char *const sketches[] = {
      "",
      "a b i o",
      "i>a>b>d>o a>c>d",
      "i1>a>o i2>a i3>b>o",
      "i>a>b>c>o a!h b!h c!h h>o2",
      "i>a>b>o a^o2 b^o2",
      "i>a>o1 a^b>o2 b^c>o3 c^o4",
      "i>a>b>o1 a>c>o2 b!o3 c!o4 a^o5",
      "i>a>o1 o1!b>o2 o2!o3",
      "i>a>b>o a^c>o",
      "i>a>b>o a!c>b",
      "i>a a>b>o1 a>c>o2 a>d>o1",
      "i1>a>o1 i2>b>o2 i3>c>o1",
      "i1>a>o1 i2>b>o2 a^o3 b!o4",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(sketches); i++)
    assert_flawless(sketches[i]);
}

static void test_loops_have_one_way_back(void) {
  static const char *const sketches[] = {"i>a>b>o b^a", "a>b>c>a", "i>a>o o!b>a", "i>a>o a!b>a"};
  for (gsize i = 0; i < G_N_ELEMENTS(sketches); i++) {
    const Flaws flaws = tidy(sketches[i]);
    g_assert_cmpuint(flaws.backward, ==, 1);
    g_assert_cmpuint(flaws.crossings, ==, 0);
  }
}

/* A tree of filters that ends in outputs, with @joins more connectors. */
static const char *make_sketch(GRand *random, int joins, gboolean loops) {
  const int count = g_rand_int_range(random, 3, 20);
  GString *sketch = g_string_new("i>f0");
  for (int to = 1; to < count; to++) {
    const int from = g_rand_int_range(random, MAX(0, to - 4), to);
    g_string_append_printf(sketch, " f%d%cf%d", from, ">>>^!"[g_rand_int_range(random, 0, 5)], to);
    if (g_rand_boolean(random))
      g_string_append_printf(sketch, " f%d%co%d", to, ">>>^!"[g_rand_int_range(random, 0, 5)], to);
  }
  for (; joins > 0; joins--) {
    const int from = g_rand_int_range(random, 0, count - 1);
    const int to = g_rand_int_range(random, loops ? 0 : from + 1, count);
    g_string_append_printf(sketch, " f%d%cf%d", from, ">>>^!"[g_rand_int_range(random, 0, 5)], to);
  }
  return rw_test_keep(g_string_free(sketch, FALSE));
}

static void test_random_trees_are_flawless(void) {
  GRand *random = rw_test_random();
  for (int i = 0; i < GRAPHS; i++)
    assert_flawless(make_sketch(random, 0, FALSE));
}

/* Joins can ask for the impossible, such as a card both above and below another. */
static void test_random_joins_have_few_flaws(void) {
  GRand *random = rw_test_random();
  Flaws total = {0};
  for (guint i = 0; i < JOINED_GRAPHS; i++) {
    const Flaws flaws = tidy(make_sketch(random, 2, FALSE));
    g_assert_cmpuint(flaws.backward, ==, 0);
    total.wrong_side += flaws.wrong_side;
    total.crossings += flaws.crossings;
  }
  g_test_message("%u on the wrong side, %u crossings", total.wrong_side, total.crossings);
  g_assert_cmpuint(total.wrong_side, <, JOINED_GRAPHS / 4);
  g_assert_cmpuint(total.crossings, <, JOINED_GRAPHS * 2);
}

static gboolean reaches(const RwComponent *from, const RwComponent *to, GHashTable *seen) {
  if (!g_hash_table_add(seen, (RwComponent *)from))
    return FALSE;
  for (guint i = 0; i < from->outgoing->len; i++)
    if (reaches(((const RwConnector *)from->outgoing->pdata[i])->to, to, seen))
      return TRUE;
  return from == to;
}

static void test_random_loops(void) {
  GRand *random = rw_test_random();
  for (int i = 0; i < GRAPHS; i++) {
    const RwRoute *route = draw(make_sketch(random, 15, TRUE));
    g_autoptr(GArray) positions = rw_layout_tidy(route);
    g_assert_true(is_apart(positions));
    for (guint j = 0; j < route->connectors->len; j++) {
      const RwConnector *connector = route->connectors->pdata[j];
      g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
      if (place(positions, connector->to).x <= place(positions, connector->from).x)
        g_assert_true(reaches(connector->to, connector->from, seen));
    }
  }
}

static void test_label_gets_room(void) {
  const RwRoute *route =
      main_route(OPEN(MAIN, ROUTE(INPUT("i") OUTPUT("o") JOIN_IF("i", "o", "@ward = $(TheWard)"))));
  g_autoptr(GArray) positions = rw_layout_tidy(route);
  g_assert_cmpint(g_array_index(positions, RwPosition, 1).x, >, RW_CARD_WIDTH + RW_COLUMN_GAP + 100);
}

static void test_unplaced_go_below_and_are_pinned(void) {
  RwProject *project = OPEN(MAIN, ROUTE(CHAIN "<note id='n'>1\n2\n3\n4\n5\n6\n7\n8\n9\n10</note><layout>"
                                              "<at id='f' x='7' y='3'/><at id='n' x='0' y='100'/></layout>"));
  g_autoptr(GArray) positions = rw_layout_resolve(main_route(project));
  g_assert_cmpint(g_array_index(positions, RwPosition, 1).x, ==, 7);
  g_assert_cmpint(g_array_index(positions, RwPosition, 0).y, >, 100 + 10 * 18);

  RwTransaction *transaction = begin(project);
  rw_edit_pin(transaction, main_route(project));
  const RwRoute *pinned = main_route(commit(transaction));
  g_autoptr(GArray) after = rw_layout_resolve(pinned);
  g_assert_true(rw_route_find_component(pinned, "in")->has_position);
  assert_same_positions(positions, after);
}

static void test_tidying_twice_changes_nothing(void) {
  RwProject *project =
      OPEN(MAIN, ROUTE(OUTPUT("o2") FILTER("g")
                           CHAIN JOIN("g", "o2") "<note id='n'/>"
                                                 "<note id='m'/><layout><at id='f' x='7' y='3'/></layout>"));
  RwTransaction *transaction = begin(project);
  rw_edit_tidy(transaction, main_route(project));
  project = commit(transaction);
  g_autoptr(GArray) positions = rw_layout_resolve(main_route(project));
  g_assert_true(is_apart(positions));
  transaction = begin(project);
  rw_edit_tidy(transaction, main_route(project));
  g_assert_cmpstr(text_of(commit(transaction), MAIN), ==, text_of(project, MAIN));
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/layout/main-path-is-straight", test_main_path_is_straight);
  g_test_add_func("/layout/everyday-routes", test_everyday_routes);
  g_test_add_func("/layout/loops-have-one-way-back", test_loops_have_one_way_back);
  g_test_add_func("/layout/random-trees-are-flawless", test_random_trees_are_flawless);
  g_test_add_func("/layout/random-joins-have-few-flaws", test_random_joins_have_few_flaws);
  g_test_add_func("/layout/random-loops", test_random_loops);
  g_test_add_func("/layout/label-gets-room", test_label_gets_room);
  g_test_add_func("/layout/unplaced-go-below-and-are-pinned", test_unplaced_go_below_and_are_pinned);
  g_test_add_func("/layout/tidying-twice-changes-nothing", test_tidying_twice_changes_nothing);
  return g_test_run();
}
