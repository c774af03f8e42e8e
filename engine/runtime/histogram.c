#include "engine/runtime/histogram.h"

#include <glib/gi18n.h>

#define SUBDIVISIONS 4

static guint bucket_of(guint64 value) {
  if (value < SUBDIVISIONS)
    return (guint)value;
  const guint shift = g_bit_storage(value) - 3;
  return MIN(shift * SUBDIVISIONS + (guint)(value >> shift), RW_HISTOGRAM_BUCKETS - 1);
}

static gint64 middle_of(guint bucket) {
  if (bucket < SUBDIVISIONS)
    return bucket;
  const guint shift = bucket / SUBDIVISIONS - 1;
  return ((gint64)(SUBDIVISIONS + bucket % SUBDIVISIONS) << shift) + ((gint64)1 << shift) / 2;
}

void rw_histogram_add(RwHistogram *histogram, gint64 nanoseconds) {
  histogram->count++;
  histogram->total += nanoseconds;
  histogram->buckets[bucket_of((guint64)MAX(nanoseconds, 0))]++;
}

gint64 rw_histogram_mean(const RwHistogram *histogram) {
  return histogram->count > 0 ? histogram->total / (gint64)histogram->count : 0;
}

gint64 rw_histogram_percentile(const RwHistogram *histogram, double fraction) {
  guint64 seen = 0;
  for (guint bucket = 0; bucket < RW_HISTOGRAM_BUCKETS; bucket++) {
    seen += histogram->buckets[bucket];
    if (seen > 0 && (double)seen >= fraction * (double)histogram->count)
      return middle_of(bucket);
  }
  return 0;
}

char *rw_format_duration(gint64 nanoseconds) {
  const double microseconds = (double)nanoseconds / 1e3;
  if (microseconds < 999.5)
    return g_strdup_printf(_("%.*f µs"), microseconds < 9.95, microseconds);
  if (microseconds < 999500)
    return g_strdup_printf(_("%.*f ms"), microseconds < 9950, microseconds / 1e3);
  return g_strdup_printf(_("%.1f s"), microseconds / 1e6);
}
