const { Duration, PlainDate, PlainTime, ZonedDateTime } = Temporal;

assertEquals("2024-02-29", PlainDate.from("2024-01-31").add({ months: 1 }).toString());
assertThrows(() => PlainDate.from("2024-01-31").add({ months: 1 }, { overflow: "reject" }), RangeError);
assertEquals("P1Y2M3D", PlainDate.from("2020-01-01").until("2021-03-04", { largestUnit: "year" }).toString());
assertEquals("00:15:00", PlainTime.from("23:45").add("PT30M").toString());

// Berlin's clocks went forward on this night.
const noon = ZonedDateTime.from("2024-03-30T12:00[Europe/Berlin]");
assertEquals("2024-03-31T12:00:00+02:00[Europe/Berlin]", noon.add({ days: 1 }).toString());
assertEquals(13, noon.add({ hours: 24 }).hour);
assertEquals(23, Duration.from("P1D").total({ unit: "hours", relativeTo: noon }));
assertEquals("2024-03-31T01:00:00Z", noon.getTimeZoneTransition("next").toInstant().toString());
assertEquals(null, noon.withTimeZone("UTC").getTimeZoneTransition("next"));

assertEquals(1500000000n, new Date(1500).toTemporalInstant().epochNanoseconds);
