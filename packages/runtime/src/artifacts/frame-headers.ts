/** Forms are allowed so that their `submit` handlers run. `form-action` keeps them from being sent. */
export const sandboxFlags = 'allow-scripts allow-forms';

/** No source names a host, not even the runtime's own: all that a page needs is in it. */
const policy = [
  `sandbox ${sandboxFlags}`,
  "default-src 'none'",
  "script-src 'unsafe-inline' 'unsafe-eval'",
  "style-src 'unsafe-inline'",
  'img-src data: blob:',
  'media-src data: blob:',
  'font-src data:',
  "frame-src 'none'",
  "form-action 'none'",
  'base-uri about:',
];

/** The inner frame inherits these policies. They hold wherever the page is opened. */
export const frameHeaders = {
  'Content-Type': 'text/html; charset=utf-8',
  'Content-Security-Policy': policy.join('; '),
  // For what CSP lets through: WebRTC, name look-ups, and the connection made ahead of a blocked navigation.
  'Connection-Allowlist': '();webrtc=block',
  'X-DNS-Prefetch-Control': 'off',
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cache-Control': 'no-store',
};
