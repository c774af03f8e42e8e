#pragma once

#include "engine/model/project.h"

/* Whether the two differ at most in positions, names, labels, notes and what is silenced. */
gboolean rw_projects_behave_alike(const RwProject *a, const RwProject *b);
