install_subdir('examples', install_dir: get_option('datadir') / meson.project_name())
