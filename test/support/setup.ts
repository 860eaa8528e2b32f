// No library that a test starts may report home.
process.env.ORT_DISABLE_TELEMETRY = '1'
process.env.HF_HUB_DISABLE_TELEMETRY = '1'
