// Expands recurring calendar events.
import { rrulestr } from "rrule";

const rules = [
  "WEEKLY;BYDAY=MO,WE,FR",
  "MONTHLY;BYDAY=-1FR",
  "DAILY;INTERVAL=3",
  "MONTHLY;BYMONTHDAY=1,15;BYHOUR=9,17",
];
measure(() =>
  rules.map((text) => {
    const rule = rrulestr(`DTSTART:20200106T090000Z\nRRULE:FREQ=${text};COUNT=600`);
    return [rule.toText(), rule.all().map((date) => date.getTime())];
  }),
);
