# One line registers a component, whose file defines rw_<name>_descriptor. This is the palette's order.
component_sources = [
  'points/mllp/mllp-server.c',
  'points/directory/directory-input.c',
  'filters/no-op.c',
  'filters/set-properties.c',
  'filters/javascript.c',
  'points/mllp/mllp-client.c',
  'points/directory/directory-output.c',
  'points/sink.c',
]

engine_sources = files(
  'analysis/check.c',
  'core/charset.c',
  'core/clock.c',
  'core/error.c',
  'core/files.c',
  'core/format.c',
  'core/locale.c',
  'core/message.c',
  'expr/condition-evaluate.c',
  'expr/condition-parse.c',
  'expr/operand.c',
  'expr/template.c',
  'formats/formats.c',
  'formats/hl7/ack.c',
  'formats/hl7/edit.c',
  'formats/hl7/escape.c',
  'formats/hl7/hl7.c',
  'formats/hl7/index.c',
  'formats/hl7/locate.c',
  'formats/hl7/path.c',
  'formats/hl7/read.c',
  'formats/hl7/split.c',
  'formats/hl7/text.c',
  'formats/reader.c',
  'model/descriptor.c',
  'model/draft.c',
  'model/edit.c',
  'model/load.c',
  'model/manifest.c',
  'model/problem.c',
  'model/project.c',
  'model/route-parse.c',
  'model/route.c',
  'model/save.c',
  'model/settings.c',
  'model/transaction.c',
  'model/xml.c',
  'points/directory/names.c',
  'points/mllp/frame.c',
  'runtime/committer.c',
  'runtime/component.c',
  'runtime/engine.c',
  'runtime/feed-file.c',
  'runtime/feed.c',
  'runtime/histogram.c',
  'runtime/local-engine.c',
  'runtime/monitor.c',
  'runtime/outbox.c',
  'runtime/plan.c',
  'runtime/router.c',
  'runtime/runtime.c',
  'runtime/statistics.c',
  'script/host.c',
  'script/script.c',
  'script/value.c',
  'script/vm.c',
  'store/commit.c',
  'store/content.c',
  'store/database.c',
  'store/history.c',
  'store/pass.c',
  'store/progress.c',
  'store/prune.c',
  'store/store.c',
  'testing/offline.c',
  'testing/stand-ins.c',
)

component_list = []
foreach source : component_sources
  component_list += 'X(@0@)'.format(import('fs').stem(source).underscorify())
endforeach
configure_file(output: 'components.h', configuration: {'RW_COMPONENTS(X)': ' '.join(component_list)})

javascriptcore = dependency('javascriptcoregtk-4.1', include_type: 'system')
foreach function : ['JSContextGroupSetExecutionTimeLimit', 'JSGlobalContextSetUnhandledRejectionCallback',
                    'JSLock', 'JSUnlock']
  assert(cc.has_function(function, dependencies: javascriptcore),
         'JavaScriptCore does not export @0@, without which a script cannot be stopped'.format(function))
endforeach

engine_dependencies = [
  dependency('gio-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('json-c', include_type: 'system'),
  dependency('libxml-2.0', include_type: 'system'),
  dependency('sqlite3', version: '>= 3.40', include_type: 'system'),
  cc.find_library('m'),
]

engine_resources = gnome.compile_resources('engine-resources', 'engine.gresource.xml', c_name: 'rw_engine')

engine = declare_dependency(
  link_with: static_library('rw-engine', engine_sources, component_sources, engine_resources,
    dependencies: [engine_dependencies, javascriptcore],
    include_directories: root_include,
    implicit_include_directories: false,
  ),
  dependencies: engine_dependencies,
  include_directories: root_include,
)
