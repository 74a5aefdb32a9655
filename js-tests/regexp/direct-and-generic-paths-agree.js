// An own property makes a regular expression take the specification's steps one by one.
const sources = ["", "a", "a*", "(a)|(b)", "(?<first>.)(?<second>b)?", "\\b", "$", "(?=b)", ".", "x"];
const subjects = ["", "ab", "baab b", "a\u{1F600}b"];
const operations = [
  (regexp, subject) => regexp.test(subject),
  (regexp, subject) => subject.match(regexp),
  (regexp, subject) => Array.from(regexp[Symbol.matchAll](subject), (match) => [match.index, ...match]),
  (regexp, subject) => subject.search(regexp),
  (regexp, subject) => subject.split(regexp),
  (regexp, subject) => subject.split(regexp, 2),
  (regexp, subject) => subject.replace(regexp, ""),
  (regexp, subject) => subject.replace(regexp, "[$&|$1|$02|$3|$<second>|$`|$'|$$]"),
  (regexp, subject) => subject.replace(regexp, (...given) => JSON.stringify([given, regexp.lastIndex])),
];

let turn = 0;
for (const source of sources) {
  for (const flags of ["", "g", "y", "gy", "gu"]) {
    for (const operation of operations) {
      const subject = subjects[turn++ % 7 % subjects.length];
      const [direct, generic] = [new RegExp(source, flags), Object.assign(new RegExp(source, flags), { own: true })];
      direct.lastIndex = generic.lastIndex = turn % 3;
      assertEquals(operation(generic, subject), operation(direct, subject), `${direct} on "${subject}": ${operation}`);
      assertEquals(generic.lastIndex, direct.lastIndex);
    }
  }
}
