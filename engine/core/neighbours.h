#pragma once

#include <glib.h>

/* A new reference to the bytes of a file beside the one being read; NULL if there is none. */
typedef struct RwNeighbours RwNeighbours;
struct RwNeighbours {
  GBytes *(*read)(const RwNeighbours *neighbours, const char *name);
};
