#include "ui/manual/page.h"

#include "engine/analysis/overview.h"
#include "engine/core/span.h"
#include "ui/diagram/picture.h"

void rw_html_add(GString *html, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
  va_end(arguments);
  g_string_append(html, markup);
}

GString *rw_page_begin(const RwManual *manual, const char *title) {
  GString *html = g_string_new("<!DOCTYPE html>\n<meta charset=\"utf-8\">\n" RW_MANUAL_MARK "\n");
  rw_html_add(html,
              "<meta name=\"viewport\" content=\"width=device-width\">\n<title>%s</title>\n"
              "<link rel=\"stylesheet\" href=\"manual.css\">\n"
              "<nav><a href=\"" RW_MANUAL_INDEX ".html\">%s</a></nav>\n<h1>%s</h1>\n",
              title, rw_project_get_name(manual->project), title);
  return html;
}

void rw_page_add_table_head(GString *html, const char *const *headings) {
  g_string_append(html, "<table>\n<tr>");
  for (; *headings; headings++)
    rw_html_add(html, "<th>%s</th>", *headings);
  g_string_append(html, "</tr>\n");
}

static void open_link(GString *html, const RwManual *manual, const RwRoute *route, const char *id) {
  rw_html_add(html, "<a href=\"%s.html%s%s\">", (const char *)g_hash_table_lookup(manual->stems, route),
              id ? "#" : "", id ? id : "");
}

void rw_page_add_link(GString *html, const RwManual *manual, const RwRoute *route,
                      const RwComponent *component) {
  const gboolean both = component && !route->is_point;
  open_link(html, manual, route, component ? component->id : NULL);
  rw_html_add(html, "%s%s%s</a>", route->name, both ? " › " : "", both ? component->name : "");
}

GBytes *rw_page_add_diagram(GString *html, const RwManual *manual, const RwRoute *route, const char *stem,
                            GError **error) {
  g_autoptr(RwScene) scene = rw_scene_new(manual->project, route, manual->variables);
  const RwRect area = rw_picture_get_area(scene);
  rw_html_add(
      html,
      "<svg class=\"diagram\" width=\"%.0f\" viewBox=\"0 0 %.0f %.0f\"><image href=\"%s.svg\" width=\"%.0f\" height=\"%.0f\"/>\n",
      area.width, area.width, area.height, stem, area.width, area.height);

  for (guint i = 0; i < route->components->len; i++) {
    const RwCard *card = rw_scene_card(scene, i);
    const RwPlace place = route->is_overview ? rw_overview_find_place(manual->project, card->id)
                                             : rw_component_place(card->component, route, NULL);
    open_link(html, manual, rw_project_find_route(manual->project, place.file), place.subject);
    rw_html_add(
        html,
        "<rect x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\" rx=\"10\"><title>%s</title></rect></a>\n",
        card->rect.x - area.x, card->rect.y - area.y, card->rect.width, card->rect.height,
        card->component->name);
  }
  g_string_append(html, "</svg>\n");
  return rw_picture_render(scene, NULL, RW_PICTURE_SVG, error);
}

void rw_page_add_script(GString *html, const RwFile *script) {
  if (!script || !script->bytes)
    return;
  g_autofree char *text =
      g_utf8_make_valid(rw_span_of_bytes(script->bytes).data, (gssize)g_bytes_get_size(script->bytes));
  rw_html_add(html, "<pre>%s</pre>\n", text);
}
