/* The tab that browses the project's samples. */

#include "ui/panes/panes.h"
#include "ui/widgets/viewer/sampler.h"

struct _RwSamples {
  RwPane parent;
  RwSampler *sampler;
};

G_DEFINE_FINAL_TYPE(RwSamples, rw_samples, RW_TYPE_PANE)

/* An edit may have changed the format that the sample is read in. */
static void on_edited(RwPane *pane) {
  rw_sampler_browse(RW_SAMPLES(pane)->sampler, pane->document);
}

static void reveal(RwPane *pane, const RwPlace *place) {
  on_edited(pane);
  gtk_widget_grab_focus(GTK_WIDGET(RW_SAMPLES(pane)->sampler));
}

static void rw_samples_class_init(RwSamplesClass *class) {
  RW_PANE_CLASS(class)->on[RW_ON_EDITED] = on_edited;
  RW_PANE_CLASS(class)->reveal = reveal;
}

static void rw_samples_init(RwSamples *self) {
  self->sampler = g_object_new(RW_TYPE_SAMPLER, NULL);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->sampler));
}
