#pragma once

#include <glib.h>

/* Every stated limit. docs/guarantees.md lists them for users. */

#define RW_MEBIBYTE ((gsize)1024 * 1024)

#define RW_MAX_MESSAGE_SIZE (256 * RW_MEBIBYTE)
#define RW_MAX_PROJECT_FILE_SIZE (8 * RW_MEBIBYTE)
#define RW_MAX_TABLE_SIZE (256 * RW_MEBIBYTE)
#define RW_MAX_PATH_INDEX 1000000U
#define RW_MAX_CONDITION_DEPTH 100U
#define RW_MAX_PASS_DEPTH 1000U
#define RW_MAX_PASS_STEPS 1000000U
#define RW_MAX_PARTS 100000U /* that a filter splits one message into */
#define RW_MAX_FAILURES_PER_MESSAGE 20U
#define RW_MAX_CONNECTIONS 2000U

#define RW_SCRIPT_TIME_LIMIT ((GTimeSpan)5 * G_TIME_SPAN_SECOND)
#define RW_SCRIPT_MEMORY_LIMIT (512 * RW_MEBIBYTE)

#define RW_FIRST_RETRY_DELAY ((GTimeSpan)250 * G_TIME_SPAN_MILLISECOND)
#define RW_LONGEST_RETRY_DELAY ((GTimeSpan)30 * G_TIME_SPAN_SECOND)

#define RW_DEFAULT_STORE_CAP ((guint64)10240 * RW_MEBIBYTE)
#define RW_MEMORY_STORE_CAP ((guint64)256 * RW_MEBIBYTE)
