const beforeSending = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT|^ERR_(TLS|SSL)/;

/** Whether `fetch` failed in a way that shows that the request did not leave. */
export function wasNeverSent(error: unknown): boolean {
  const { cause } = Object(error) as { cause?: NodeJS.ErrnoException };
  return beforeSending.test(cause?.code ?? '');
}
