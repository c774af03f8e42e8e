#pragma once

#include "engine/core/format.h"

/* A message is one row, with its file's header above it. */
extern const RwFormat rw_csv_format;
