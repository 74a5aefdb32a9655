// Translates messages, with nesting and interpolation.
import i18next from "i18next";
import { orders } from "../data/index.mjs";

const status = { open: "open", paid: "paid", shipped: "on its way", returned: "back with us" };
const translation = { status, letter: "Dear {{customer.name}}, order {{id}} is $t(status.{{status}}). <{{note}}>" };
i18next.init({ lng: "en-GB", fallbackLng: "en", initAsync: false, resources: { en: { translation } } });
const records = orders(1000);
measure(() => records.map((record) => i18next.t("letter", record)));
