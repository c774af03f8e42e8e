#include "engine/formats/formats.h"

#include "engine/formats/hl7/hl7.h"

static const RwFormat *const formats[] = {&rw_hl7_format};

const RwFormat *rw_format_find(const char *name) {
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
    if (g_ascii_strcasecmp(formats[i]->name, name) == 0)
      return formats[i];
  return NULL;
}

const RwFormat *rw_format_get_default(void) {
  return formats[0];
}

const RwFormat *rw_format_detect(RwSpan head, const char *file_name) {
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
    if (formats[i]->recognise(head))
      return formats[i];

  g_autofree char *name = g_ascii_strdown(file_name, -1);
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
    for (const char *const *extension = formats[i]->extensions; *extension; extension++)
      if (g_str_has_suffix(name, *extension))
        return formats[i];
  return NULL;
}
