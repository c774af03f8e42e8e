cli = executable('routewright-cli',
  files('cli/check.c', 'cli/command.c', 'cli/get.c', 'cli/main.c', 'cli/new.c', 'cli/queue.c', 'cli/run.c'),
  dependencies: engine,
  install: true,
)
