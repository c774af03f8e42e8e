#pragma once

#include "engine/core/message.h"

/* Its root shape is text, so that the first part added decides between an object and an array. */
extern const RwFormat rw_json_format;

/* The outermost value of a JSON @message, which rw_message_list_fields() passes over: a new array of one
 * RwField. */
GArray *rw_json_list_root(const RwMessage *message, GError **error);
