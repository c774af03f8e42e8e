/* docs/components.md is written from the descriptors. Run this with RW_UPDATE_DOCS=1 after changing one. */

#include "tests/support/support.h"

static void add_setting(GString *page, const RwSetting *setting) {
  g_string_append_printf(page, "| `%s` | ", setting->key);
  if (setting->default_value)
    g_string_append_printf(page, "`%s`", setting->default_value);
  g_string_append_printf(page, "%s | %s", setting->required ? "Required" : "", setting->help);
  if (setting->rows) {
    g_string_append_printf(page, ". Each is an element `<%s %s=\"…\"", setting->key,
                           setting->rows->name.attribute);
    if (setting->rows->value.attribute)
      g_string_append_printf(page, " %s=\"…\"", setting->rows->value.attribute);
    g_string_append(page, "/>`");
  }
  for (const RwChoice *choice = setting->choices; choice && choice->value; choice++)
    g_string_append_printf(page, "%s`%s`", choice == setting->choices ? ". One of " : ", ", choice->value);
  g_string_append(page, " |\n");
}

static void test_page_is_current(void) {
  g_autoptr(GString) page = g_string_new(
      "# Components\n\nA setting is an attribute in a [route file](projects.md#routes), and may hold `$(Variable)`.\n");
  for (const RwDescriptor *const *at = rw_descriptor_list(); *at; at++) {
    const RwDescriptor *descriptor = *at;
    g_string_append_printf(page, "\n## %s\n\n`<%s type=\"%s\">` %s\n", descriptor->title,
                           rw_kind_to_string(descriptor->kind), descriptor->type, descriptor->help);
    if (descriptor->settings)
      g_string_append(page, "\n| Setting | Default | Meaning |\n|---|---|---|\n");
    for (const RwSetting *setting = descriptor->settings; setting && setting->key; setting++)
      add_setting(page, setting);
  }

  const char *path = rw_test_source_path("docs/components.md");
  if (g_getenv("RW_UPDATE_DOCS"))
    g_assert_true(g_file_set_contents(path, page->str, -1, NULL));
  g_assert_cmpstr(rw_test_read(path), ==, page->str);
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/reference/page-is-current", test_page_is_current);
  return g_test_run();
}
