#pragma once

#include <glib.h>

/* Sends the samples of the project's first route through the engine, with stand-ins, prints what each
 * component did, and draws the route with those figures in @picture. */
gboolean rw_run_headless(const char *project_path, const char *picture, GError **error);
