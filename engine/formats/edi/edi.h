#pragma once

#include "engine/core/format.h"

/* A message is one transaction in its envelope, or a whole interchange. */
extern const RwFormat rw_x12_format;
extern const RwFormat rw_edifact_format;
