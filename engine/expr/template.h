#pragma once

#include "engine/expr/operand.h"

/* Text with `$(Variable)`, `${field path}` and `${@property}` in it. `$$` before a bracket is a dollar sign.
 * Immutable once compiled. */
typedef struct RwTemplate RwTemplate;

/* Appends a value that came from a message in a form that stays text at its destination. */
typedef void (*RwQuoteFunc)(GString *out, const char *value);

RwTemplate *rw_template_compile(const char *text, const RwScope *scope, GError **error);
void rw_template_free(RwTemplate *template);

/* Newly allocated. An absent value gives nothing, and those of a wildcard are joined by commas.
 * @quote may be NULL. */
char *rw_template_render(const RwTemplate *template, const RwMessage *message, RwQuoteFunc quote,
                         GError **error);

/* Replaces the variables in @text, which may not refer to a message. Newly allocated. */
char *rw_template_expand(const char *text, const RwScope *scope, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwTemplate, rw_template_free)
