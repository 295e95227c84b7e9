import type { Result } from '@countersign/protocol';
import { type Span, SpanStatusCode, trace } from '@opentelemetry/api';
import type { SessionCore } from '../sessions/session-core.ts';

/** Makes a call a span and a log line. Neither holds its input or its output, which may be secret. */
export function traced(core: SessionCore, tool: string, call: () => Promise<Result>): Promise<Result> {
  const start = performance.now();
  return trace
    .getTracer('countersign')
    .startActiveSpan(`execute_tool ${tool}`, (span) => call().then(reporter(core, tool, span, start)));
}

/** Apart from `traced`, so that a call that waits for days does not keep its input by way of this function. */
function reporter(core: SessionCore, tool: string, span: Span, start: number): (result: Result) => Result {
  return (result) => {
    const { status, error, receipt } = result;
    if (span.isRecording()) {
      span.setAttributes({
        'gen_ai.operation.name': 'execute_tool',
        'gen_ai.tool.name': tool,
        'gen_ai.tool.call.id': receipt?.callId,
        'gen_ai.conversation.id': core.id,
        'countersign.status': status,
        'error.type': error?.code,
      });
      if (error) span.setStatus({ code: SpanStatusCode.ERROR, message: error.code });
    }
    span.end();
    const { logger } = core.runtime.hooks;
    if (logger) {
      const durationMs = Math.round(performance.now() - start);
      const fields = {
        sessionId: core.id,
        callId: receipt?.callId,
        tool,
        status,
        error: error?.code,
        durationMs,
      };
      core.runtime.inBackground('Logging', async () => logger.info(fields, 'Countersign call'));
    }
    return result;
  };
}
