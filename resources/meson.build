# Linked whole, since nothing refers to the constructors that register them.
picture_resources = static_library('rw-picture-resources',
  gnome.compile_resources('picture-resources', 'pictures.gresource.xml', c_name: 'rw_pictures'),
  dependencies: engine_dependencies,
)

if get_option('desktop')
  window_resources = static_library('rw-window-resources',
    gnome.compile_resources('window-resources', 'window.gresource.xml', c_name: 'rw_window',
      source_dir: meson.project_source_root() / 'data'),
    dependencies: engine_dependencies,
  )
endif
