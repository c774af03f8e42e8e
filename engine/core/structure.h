#pragma once

#include "engine/core/message.h"

/* A message as a tree, whatever its format. */

/* A new array of the RwField directly within @parent, or at the top if that is NULL. */
GArray *rw_message_list_fields(const RwMessage *message, const RwField *parent, RwFieldSet set,
                               GError **error);

/* Newly allocated UTF-8, unescaped. @field is text or a literal, and is present. */
char *rw_message_read_field(const RwMessage *message, const RwField *field, GError **error);

/* A new array of the paths that hold a value. */
GPtrArray *rw_message_list_paths(const RwMessage *message, GError **error);

/* A new tree of all that is in the message. */
RwPart *rw_message_to_part(const RwMessage *message, GError **error);
/* The same for one @field, whose name it has. */
RwPart *rw_message_field_to_part(const RwMessage *message, const RwField *field, GError **error);
/* Gives @part the value of @field, or adds the parts of @field to those that it has. */
gboolean rw_message_fill_part(const RwMessage *message, const RwField *field, RwPart *part, GError **error);

/* A new message in @format, and in UTF-8, with the properties of @message. */
RwMessage *rw_message_with_part(const RwMessage *message, const RwFormat *format, const RwPart *root,
                                GError **error);

/* A new array of sentences: all that the message's format or definition finds wrong with it. */
GPtrArray *rw_message_validate(const RwMessage *message, GError **error);
