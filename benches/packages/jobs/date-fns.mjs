// Parses, shifts and formats dates.
import { addBusinessDays, differenceInCalendarWeeks, format, parseISO, startOfQuarter } from "date-fns";
import { orders } from "../data/index.mjs";

const texts = orders(2000).map((order) => order.placed);
measure(() =>
  texts.map((text) => {
    const date = addBusinessDays(parseISO(text), 12);
    return `${format(date, "EEE, do MMMM yyyy HH:mm")} ${differenceInCalendarWeeks(date, startOfQuarter(date))}`;
  }),
);
