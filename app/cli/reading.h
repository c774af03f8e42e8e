#pragma once

#include "engine/core/format.h"

/* The options that say how files of messages are read. */
typedef struct {
  char *format;
  char *charset;
  gboolean forced;
} RwReadingOptions;

#define RW_READING_OPTION_ENTRIES(options)                       \
  {"format",                                                     \
   'f',                                                          \
   0,                                                            \
   G_OPTION_ARG_FILENAME,                                        \
   &(options).format,                                            \
   N_("The name of the files’ format, or a .format.xml file"),   \
   N_("FORMAT")},                                                \
      {"charset",                                                \
       0,                                                        \
       0,                                                        \
       G_OPTION_ARG_STRING,                                      \
       &(options).charset,                                       \
       N_("The character set of messages that declare none"),    \
       N_("NAME")},                                              \
  {                                                              \
    "force-charset", 0, 0, G_OPTION_ARG_NONE, &(options).forced, \
        N_("Use it even where a message names another"), NULL    \
  }

void rw_reading_options_clear(RwReadingOptions *options);

/* Leaves @format NULL if none was named. */
gboolean rw_reading_options_resolve(const RwReadingOptions *options, const RwFormat **format,
                                    RwEncoding *encoding, GError **error);

/* A built-in format by its name, or the one that a file defines. */
const RwFormat *rw_command_find_format(const char *argument, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RwReadingOptions, rw_reading_options_clear)
