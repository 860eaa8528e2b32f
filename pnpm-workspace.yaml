packages:
  - core/*
  - plugins/*
  - presets/*

# The command and the cross-package tests find every built-in by name from the root.
publicHoistPattern:
  - "@rlvr/*"
confirmModulesPurge: false
updateNotifier: false
