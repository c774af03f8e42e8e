#pragma once

#include "engine/core/format.h"

/* HL7 version 2 in its delimited encoding. */
extern const RwFormat rw_hl7_format;
