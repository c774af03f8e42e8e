#pragma once

#include "engine/expr/operand.h"

/* The condition on a connector; docs/conditions.md has the language. Immutable once compiled. */
typedef struct RwCondition RwCondition;

/* @text is UTF-8. An error starts with the column of the mistake, counted in characters from 1. */
RwCondition *rw_condition_compile(const char *text, const RwScope *scope, GError **error);
void rw_condition_free(RwCondition *condition);

/* Fails only where the message, or a value in it, cannot be read. */
gboolean rw_condition_evaluate(const RwCondition *condition, const RwMessage *message, gboolean *holds,
                               GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwCondition, rw_condition_free)
