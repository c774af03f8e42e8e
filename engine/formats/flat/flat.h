#pragma once

#include "engine/core/format.h"

/* Delimited or fixed-width records, as a <format base="flat"> describes them. It serves only as a base. */
extern const RwFormat rw_flat_format;
