/* Each filter, made from its settings as a route file gives them. */

#include "engine/runtime/component.h"
#include "tests/support/support.h"

/* The one message that the filter passes on, or NULL if it fails. */
static RwMessage *apply(const char *element, RwMessage *message, GError **error) {
  g_autoptr(RwProject) project = rw_test_load(rw_test_write_project("", element));
  const RwRoute *route = rw_project_get_routes(project)->pdata[0];
  const RwComponent *component = route->components->pdata[0];
  g_autoptr(GPtrArray) problems = rw_problems_new();
  g_autoptr(RwSettings) settings =
      rw_settings_new(project, route, component, rw_test_scope()->variables, problems);
  g_assert_nonnull(settings);

  RwFilter *filter = component->descriptor->new_filter(settings, NULL);
  g_autoptr(GArray) emitted = rw_emitted_array_new();
  const gboolean ok = filter->run(filter, &(RwVisit){.message = message, .emitted = emitted}, error);
  filter->free(filter);
  g_assert_cmpuint(emitted->len, ==, ok ? 1 : 0);
  return ok ? rw_message_ref(g_array_index(emitted, RwEmitted, 0).message) : NULL;
}

static void test_no_operation_passes_the_same_message(void) {
  g_autoptr(RwMessage) message = rw_test_message(H("M1"));
  g_autoptr(RwMessage) passed = apply("<filter id='f' type='no-op'/>", message, NULL);
  g_assert_true(passed == message);
}

static void test_properties_are_set_in_order(void) {
  g_autoptr(RwMessage) message = rw_test_message(H("M1"));
  g_autoptr(RwMessage) passed =
      apply("<filter id='f' type='set-properties'><property name='id' value='${MSH-10}'/>"
            "<property name='key' value='$(Site)-${@id}'/></filter>",
            message, NULL);
  g_assert_cmpstr(rw_message_get_property(passed, "key"), ==, "North-M1");
  g_assert_cmpstr(rw_test_text(passed), ==, H("M1"));
}

static void test_an_unreadable_value_sets_no_property(void) {
  g_autoptr(RwMessage) message = rw_test_message(H("\xE9"));
  g_autoptr(GError) error = NULL;
  g_assert_null(apply("<filter id='f' type='set-properties'><property name='id' value='${MSH-10}'/></filter>",
                      message, &error));
  rw_assert_invalid(&error, "MSH-10");
}

static void test_javascript_runs_the_file_beside_the_route(void) {
  rw_test_write("project/site.js", "output.append(input[0]).setField('MSH-10', getVariable('Site'));");
  g_autoptr(RwMessage) message = rw_test_message(H("M1"));
  g_autoptr(RwMessage) passed = apply("<filter id='f' type='javascript' script='site.js'/>", message, NULL);
  g_assert_cmpstr(rw_test_text(passed), ==, H("North"));
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/filters/filters/no-operation-passes-the-same-message",
                  test_no_operation_passes_the_same_message);
  g_test_add_func("/filters/filters/properties-are-set-in-order", test_properties_are_set_in_order);
  g_test_add_func("/filters/filters/an-unreadable-value-sets-no-property",
                  test_an_unreadable_value_sets_no_property);
  g_test_add_func("/filters/filters/javascript-runs-the-file-beside-the-route",
                  test_javascript_runs_the_file_beside_the_route);
  return g_test_run();
}
