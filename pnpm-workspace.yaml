packages:
  - core/*
  - plugins/*
  - presets/*
  # The tools are not the root's own dependencies, which npm would fetch a second time in a git install.
  - scripts
  - test

# The command and the tests find these by name from the root.
publicHoistPattern:
  - "@rlvr/*"
  - "@biomejs/biome"
  - "@types/node"
  - fast-check
  - typescript
  - vitest
confirmModulesPurge: false
updateNotifier: false
