#include "tests/support/support.h"

static void test_changes_leave_the_original(void) {
  g_autoptr(RwMessage) first = rw_test_message(H("M1"));
  g_autoptr(RwMessage) second = rw_message_with_property(first, "ward", "A");
  g_autoptr(RwMessage) third = rw_message_with_error(second, "late");
  const RwMessage *fourth = rw_test_edit(third, RW_EDIT_SET, "MSH-10", "M2", NULL);
  g_assert_null(rw_message_get_property(first, "ward"));
  g_assert_null(rw_message_get_errors(second)[0]);
  g_assert_cmpstr(rw_test_text(third), ==, H("M1"));
  g_assert_cmpstr(rw_test_text(fourth), ==, H("M2"));
  g_assert_cmpstr(rw_message_get_property(fourth, "ward"), ==, "A");
  g_assert_cmpstr(rw_message_get_errors(fourth)[0], ==, "late");
}

static void test_properties_share_the_index(void) {
  g_autoptr(RwMessage) first = rw_test_message(H("M1"));
  g_autoptr(RwMessage) second = rw_message_with_property(first, "ward", "A");
  g_assert_true(rw_message_get_index(second, NULL) == rw_message_get_index(first, NULL));
}

static void test_properties_are_replaced_removed_and_sorted(void) {
  static const char *const changes[][2] = {{"c", "1"}, {"b", "2"}, {"a", ""}, {"c", "3"}, {"b", NULL}};
  g_autoptr(RwMessage) message = rw_test_message(H("M1"));
  for (gsize i = 0; i < G_N_ELEMENTS(changes); i++)
    rw_message_replace(&message, rw_message_with_property(message, changes[i][0], changes[i][1]));
  g_autoptr(GList) names = rw_message_list_properties(message);
  g_assert_cmpuint(g_list_length(names), ==, 2);
  g_assert_cmpstr(names->data, ==, "a");
  g_assert_cmpstr(rw_message_get_property(message, "c"), ==, "3");
}

static void test_any_bytes_can_be_shown(void) {
  static const char *const cases[][3] = {
      {H("M1") "\r\nPID|é\r\n", H("M1") "\nPID|é\n", "ADT^A08 M1"},
      {H("M1") "\rPID|\xE9\r", H("M1") "\nPID|\\xE9\n", "ADT^A08 M1"},
      {"\x01hello", "\\x01hello", ""},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(RwMessage) message = rw_test_message(cases[i][0]);
    g_assert_cmpstr(rw_test_keep(rw_message_to_display(message)), ==, cases[i][1]);
    g_assert_cmpstr(rw_test_keep(rw_message_summarise(message)), ==, cases[i][2]);
  }
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/core/message/changes-leave-the-original", test_changes_leave_the_original);
  g_test_add_func("/core/message/properties-share-the-index", test_properties_share_the_index);
  g_test_add_func("/core/message/properties-are-replaced-removed-and-sorted",
                  test_properties_are_replaced_removed_and_sorted);
  g_test_add_func("/core/message/any-bytes-can-be-shown", test_any_bytes_can_be_shown);
  return g_test_run();
}
