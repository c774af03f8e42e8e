#include "engine/core/base64.h"
#include "engine/core/charset.h"
#include "engine/filters/items.h"
#include "engine/filters/job.h"
#include "engine/formats/raw.h"

#include <glib/gi18n.h>

enum {
  ACTION_ENCODE,
  ACTION_DECODE
};

static gboolean decodes(const RwSettings *settings) {
  return rw_settings_get_number(settings, "action") == ACTION_DECODE;
}

static GBytes *convert(const RwJob *job, RwSpan data, const char *what, GError **error) {
  if (!decodes(job->settings)) {
    char *text = rw_base64_encode(data);
    return g_bytes_new_take(text, strlen(text));
  }
  GBytes *bytes = rw_base64_decode(data);
  if (!bytes)
    rw_fail(error, RW_ERROR_INVALID, _("%s is not Base64"), what);
  return bytes;
}

static RwMessage *convert_item(const RwItem *item, GError **error) {
  g_autofree char *value = NULL;
  if (!rw_item_read(item, item->path, &value, error))
    return NULL;
  if (!value)
    return rw_message_ref(item->message);
  g_autoptr(GBytes) bytes = convert(item->job, rw_span_of_string(value), item->path->text, error);
  g_autofree char *text = bytes ? rw_charset_decode(rw_span_of_bytes(bytes), "UTF-8") : NULL;
  if (bytes && !text)
    rw_fail(error, RW_ERROR_INVALID,
            _("%s does not hold UTF-8 text. Set the format to raw, to make a message of its bytes"),
            item->path->text);
  return rw_item_edit(item, RW_EDIT_SET, text, error);
}

static GBytes *extract(const RwJob *job, const RwPath *path, GError **error) {
  g_autoptr(GPtrArray) values = rw_message_get_values(job->message, path, error);
  if (values && values->len == 1 && values->pdata[0])
    return convert(job, rw_span_of_string(values->pdata[0]), path->text, error);
  if (values)
    rw_fail(error, RW_ERROR_INVALID, _("%s must name exactly one value to make a message of"), path->text);
  return NULL;
}

static RwMessage *change(const RwJob *job, GError **error) {
  const RwPath *path = rw_settings_get_path(job->settings, "path");
  if (path && !rw_job_get_format(job, NULL))
    return rw_change_items(job, NULL, job->message, path, convert_item, error);
  g_autoptr(GBytes) bytes =
      path ? extract(job, path, error)
           : convert(job, rw_span_of_bytes(rw_message_get_bytes(job->message)), _("The message"), error);
  return rw_job_with_bytes(job, rw_job_get_format(job, &rw_raw_format), bytes,
                           path ? (RwEncoding){0} : rw_message_get_encoding(job->message), error);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  return rw_filter_new_changing(settings, change, NULL, NULL);
}

static const RwChoice actions[] = {{"encode", N_("Encode")}, {"decode", N_("Decode")}, {0}};

static const RwSetting settings[] = {
    {.key = "action",
     .type = RW_SETTING_CHOICE,
     .title = N_("Action"),
     .help = N_("Decoding allows line breaks"),
     .default_value = "encode",
     .choices = actions},
    {.key = "path",
     .type = RW_SETTING_PATH,
     .title = N_("Field"),
     .help = N_("It may have [*]. If empty, the whole message")},
    {.key = "format",
     .type = RW_SETTING_FORMAT,
     .title = N_("Format"),
     .help = N_(
         "Of the result, which is otherwise raw. With a field, setting it makes that field’s result the message")},
    {0},
};

const RwDescriptor rw_base64_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "base64",
    .title = N_("Base64"),
    .help = N_("Encodes or decodes a field, or the whole message."),
    .icon = "rw-base64-symbolic",
    .detail = "$(action)",
    .settings = settings,
    .rewrites = TRUE,
    .new_filter = filter_new,
};
