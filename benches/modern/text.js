// A log processor: builds lines from templates, takes them apart with patterns, and round-trips the records as JSON.
let seed = 3;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const methods = ["get", "post", "put"];
const linePattern = /^(?<time>\d\d:\d\d) (?<method>[A-Z]+) (?<path>[^ ?]+)\?(?<query>\S*) (?<status>\d{3})$/;
const pad = (number) => String(number).padStart(2, "0");

function writeLog(lines) {
  let log = "";
  for (let i = 0; i < lines; i++) {
    log += `${pad(random(24))}:${pad(random(60))} ${methods[random(3)].toUpperCase()} /api/user_accounts/${random(500)}`;
    log += `?page=${random(9)}&sort=created_at ${random(10) === 0 ? 404 : 200}\n`;
  }
  return log;
}

function parseLine(line) {
  const { time, method, path, query, status } = linePattern.exec(line).groups;
  const route = path.replace(/_(\w)/g, (_, letter) => letter.toUpperCase()).split("/").slice(2);
  const parameters = Object.fromEntries(query.split("&").map((pair) => pair.split("=")));
  return { time, method, route, parameters, ok: status.startsWith("2") };
}

let characters = 0;
let failures = 0;
for (let round = 0; round < 50; round++) {
  const json = JSON.stringify(writeLog(2000).trim().split("\n").map(parseLine));
  characters += json.length;
  failures += JSON.parse(json).filter(({ ok }) => !ok).length;
}
console.log(characters, failures);
