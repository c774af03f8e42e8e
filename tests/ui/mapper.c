/* The mapper, and the forms of its rules. */

#include "tests/ui/desk.h"
#include "ui/widgets/source.h"

#define MAP "m.map.xml"

static void open_map_between(const char *formats, const char *rules) {
  rw_test_write("project/samples/1.hl7",
                H("1") "\rPID|1||17||Doe^Ann||19610418\rNK1|1|Roe^Bo\rNK1|2|Poe^Cy\r");
  rw_test_write("project/samples/2.hl7", H("2") "\rPID|1||18||Loe^Di||19619999\r");
  rw_test_write("project/samples/targets/t.json",
                "{\"messageControlId\": \"\", \"born\": \"\", \"kin\": [{\"called\": \"\"}]}");
  rw_test_write("project/" MAP, rw_test_format("<map %s>%s</map>", formats, rules));
  rw_desk_open_route(
      "<input id='in' type='mllp-server'/><filter id='f' type='map' map='" MAP "'/>"
      "<output id='out' type='directory' folder='out'/><connector from='in' to='f'/><connector from='f' to='out'/>");
  rw_desk_double_click(rw_desk_card("f"));
  rw_desk_expect("? rule*");
}

static void open_map(const char *rules) {
  open_map_between("to='json' target-sample='targets/t.json'", rules);
}

static GtkWidget *in_target(const char *text) {
  return rw_desk_expect_in(rw_desk_expect("Target fields"), text);
}

static RwPoint find_source(const char *query, const char *name) {
  rw_desk_press("Search the source");
  rw_desk_keys("ctrl+a");
  rw_desk_type(query);
  rw_desk_settle();
  return rw_desk_centre(rw_desk_expect_in(rw_desk_expect("Source fields"), name));
}

static void drag(const char *query, const char *name, const char *target) {
  const RwPoint from = find_source(query, name);
  rw_desk_drag_and_drop(from, rw_desk_centre(in_target(target)));
}

static void test_link_and_transform(void) {
  open_map("");
  rw_desk_expect("0 rules · 3 fields left to do");
  drag("1961", "PID.7.1", "born");
  in_target("19610418");
  rw_desk_press("Add Transformer…");
  rw_desk_pick(NULL, "date");
  in_target("1961-04-18");
  rw_assert_contains(rw_desk_text(MAP), "<link from=\"PID-7.1\" to=\"/born\">");

  rw_desk_press("Sample");
  rw_desk_keys("Down Return");
  rw_desk_expect("“19619999” is not*");
  rw_desk_keys("ctrl+z ctrl+z");
  rw_desk_expect("0 rules*");
}

static void test_loop(void) {
  open_map("");
  drag("roe", "NK1 ⋆", "item ⋆");
  rw_desk_expect("For Each");
  drag("nk1 given bo", "NK1.2.2", "called");
  in_target("Bo");
  rw_assert_contains(rw_desk_text(MAP), "<link from=\"NK1[*]-2[1].2\" to=\"/kin/*/called\"/>");
  rw_desk_press("Result");
  rw_wait_until(strstr(
      rw_test_keep(rw_buffer_get_text(gtk_text_view_get_buffer(GTK_TEXT_VIEW(rw_desk_expect("The result"))))),
      "\"called\": \"Cy\""));
}

static void test_keyboard_and_names(void) {
  open_map("");
  rw_desk_press("Map by Name");
  rw_desk_expect("1 rule · 2 fields left to do");
  rw_assert_contains(rw_desk_text(MAP), "<link from=\"MSH-10\" to=\"/messageControlId\"/>");

  rw_desk_click(find_source("ann", "PID.5.2"));
  rw_desk_keys("ctrl+shift+l ctrl+a");
  rw_desk_enter("/given");
  in_target("Ann");
  rw_desk_click(rw_desk_centre(in_target("born")));
  rw_desk_keys("ctrl+j");
  rw_desk_type("id ${PID-3.1}");
  in_target("id 17");

  rw_desk_click(rw_desk_centre(in_target("given")));
  rw_desk_keys("Delete");
  rw_desk_expect("2 rules*");
  g_assert_null(strstr(rw_desk_text(MAP), "/given"));
  rw_desk_press("Show What Is Left to Do");
  in_target("called");
  g_assert_null(rw_desk_find_in(rw_desk_expect("Target fields"), "born"));
}

/* The tree's paths have their groups, and a loop that was written by hand need not. */
static void test_loop_without_groups(void) {
  rw_test_write("project/samples/0.hl7",
                "MSH|^~\\&|||||||ORU^R01|1|P|2.5.1\rOBR|1\rOBX|1|ST|A||||low\rOBX|2|ST|B||||high\r");
  open_map("<each from='OBX[*]' to='/kin/*'/>");
  drag("low", "OBX.7", "called");
  in_target("low");
  rw_assert_contains(rw_desk_text(MAP), "<link from=\"OBX[*]-7\" to=\"/kin/*/called\"/>");
}

static void test_names_in_hl7(void) {
  rw_test_write("project/samples/a.csv", "family name,message control id\nDoe,7\n");
  open_map_between("from='csv' to='hl7'", "<link to='MSH-9.1' value='ADT'/><link to='MSH-9.2' value='A01'/>");
  rw_desk_press("Map by Name");
  rw_desk_expect("3 rules");
  rw_assert_contains(rw_desk_text(MAP), "<link from=\"message control id\" to=\"MSH-10\"/>");
}

int main(int argc, char **argv) {
  rw_desk_start(&argc, &argv, 1440, 900);
  g_test_add_func("/mapper/link-and-transform", test_link_and_transform);
  g_test_add_func("/mapper/loop", test_loop);
  g_test_add_func("/mapper/loop-without-groups", test_loop_without_groups);
  g_test_add_func("/mapper/keyboard-and-names", test_keyboard_and_names);
  g_test_add_func("/mapper/names-in-hl7", test_names_in_hl7);
  return g_test_run();
}
