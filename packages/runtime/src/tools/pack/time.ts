import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import { say } from '../../phrase.ts';
import { defineTool } from '../define-tool.ts';
import { purePlan } from './pure-tool.ts';

/** The years 1 to 9999. */
const unixSeconds = z
  .number()
  .min(-62_135_596_800)
  .max(253_402_300_799, 'Expected seconds, not milliseconds');

const expected =
  'Expected an ISO 8601 time with seconds and an offset, such as 2027-01-31T09:00:00Z, or Unix seconds';

function localTime(date: Date, timeZone: string): string {
  try {
    return date.toLocaleString('en-GB', {
      timeZone,
      ...{ weekday: 'long', year: 'numeric', month: 'long', day: 'numeric' },
      ...{ hour: '2-digit', minute: '2-digit', second: '2-digit', timeZoneName: 'longOffset' },
    });
  } catch (cause) {
    throw new CountersignError(
      'bad-time-zone',
      `${timeZone} is not a time zone. Use a name like Europe/Paris.`,
      { cause },
    );
  }
}

export const timeTool = defineTool({
  name: 'time',
  description: 'Give the current time, or another, in UTC, as Unix seconds and in a time zone.',
  guide: "Call it for today's date or to convert between zones; never assume either.",
  input: z.strictObject({
    time: z
      .union([z.iso.datetime({ offset: true, error: expected }), unixSeconds], { error: expected })
      .optional()
      .describe('An ISO 8601 time with an offset, or Unix seconds. Defaults to now'),
    time_zone: z.string().max(100).default('UTC').describe('An IANA name, such as Asia/Tokyo'),
  }),
  output: z.object({ utc: z.string(), unix: z.int(), local: z.string() }),
  sideEffect: 'none',
  plan: (input) =>
    purePlan('time', say('pack.time', 'Tell the time in {zone}', { zone: input.time_zone }), input),
  execute({ input: { time, time_zone } }) {
    const date = new Date(typeof time === 'number' ? time * 1000 : (time ?? Date.now()));
    const data = {
      utc: date.toISOString(),
      unix: Math.floor(+date / 1000),
      local: localTime(date, time_zone),
    };
    return { text: `${data.local}\nUTC: ${data.utc}\nUnix: ${data.unix}`, data };
  },
});
