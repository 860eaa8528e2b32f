packages:
  - core/*
  - plugins/*
  - presets/*

# The command and the cross-package tests find every built-in by name from the root.
publicHoistPattern:
  - "@rlvr/*"
confirmModulesPurge: false
updateNotifier: false
# The authors' kit in @rlvr/core offers a few functions of @rlvr/run and @rlvr/hub, which use the kernel's types.
ignoreWorkspaceCycles: true
