#pragma once

#include "engine/core/message.h"

/* Its root shape is text, so that the first part added decides between an object and an array. */
extern const RwFormat rw_json_format;

/* The outermost value of a JSON @message, which rw_message_list_fields() passes over: a new array of one
 * RwField. */
GArray *rw_json_list_root(const RwMessage *message, GError **error);

/* The values that @path finds in a JSON @message, each as it is written, and NULL where absent. The array
 * frees them. */
GPtrArray *rw_json_extract(const RwMessage *message, const char *path, GError **error);
