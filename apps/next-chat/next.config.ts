import type { NextConfig } from 'next';

// The example reaches nothing beyond this machine: no telemetry, and no check for upgrades.
process.env.NEXT_TELEMETRY_DISABLED = '1';

export default {
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    // It is built once, so a cache and source maps would only slow that build.
    turbopackFileSystemCacheForBuild: false,
    turbopackSourceMaps: false,
  },
} satisfies NextConfig;
