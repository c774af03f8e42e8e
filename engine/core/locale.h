#pragma once

/* Sets up the user's locale and the translations. Each program calls it first. */
void rw_locale_init(void);
