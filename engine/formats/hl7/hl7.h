#pragma once

#include "engine/core/format.h"

/* HL7 version 2 in its delimited encoding. */
extern const RwFormat rw_hl7_format;

/* Whether @format is that, or is defined on it. */
static inline gboolean rw_format_is_hl7(const RwFormat *format) {
  return rw_format_get_base(format) == &rw_hl7_format;
}
