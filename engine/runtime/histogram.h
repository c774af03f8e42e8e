#pragma once

#include <glib.h>

/* Four buckets to each doubling, so a percentile is within an eighth of the truth, from 1 ns to 18 minutes.
 */
#define RW_HISTOGRAM_BUCKETS 160

typedef struct {
  guint64 count;
  gint64 total; /* nanoseconds */
  guint64 buckets[RW_HISTOGRAM_BUCKETS];
} RwHistogram;

void rw_histogram_add(RwHistogram *histogram, gint64 nanoseconds);

/* Each is 0 for an empty histogram. @fraction is 0.99 for the 99th percentile. */
gint64 rw_histogram_mean(const RwHistogram *histogram);
gint64 rw_histogram_percentile(const RwHistogram *histogram, double fraction);

/* Such as “12 µs”. Newly allocated. */
char *rw_format_duration(gint64 nanoseconds);
