#pragma once

#include "engine/core/message.h"

/* A new message in the format @to, with the values and properties of @message. docs/convert.md has the forms.
 * JSON or XML that stands for several messages of @to, or none, is an error here: see convert-batch.h. */
RwMessage *rw_message_convert(const RwMessage *message, const RwFormat *to, GError **error);
