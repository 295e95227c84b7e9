import type { NextConfig } from 'next';

// The example reaches nothing beyond this machine: no telemetry, and no check for upgrades.
process.env.NEXT_TELEMETRY_DISABLED = '1';

export default { agentRules: false, experimental: { agentUpgrade: false } } satisfies NextConfig;
