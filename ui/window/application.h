#pragma once

#include <adwaita.h>

/* A new application, which opens each folder or project.xml that it is given. */
AdwApplication *rw_application_new(GApplicationFlags flags);

/* Shared, and borrowed. */
GSettings *rw_application_get_settings(void);
