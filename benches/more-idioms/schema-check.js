// Checks values against a description, by `typeof` and constructors.
function run(n) {
  let s = 0;
  const check = (value, schema) =>
    typeof schema === "function"
      ? value?.constructor === schema
      : Array.isArray(schema)
        ? value.every((item) => check(item, schema[0]))
        : Object.entries(schema).every(([key, part]) => Object.hasOwn(value, key) && check(value[key], part));
  const schema = { id: Number, name: String, born: Date, tags: [String], home: { city: String, owned: Boolean } };
  const value = { id: 1, name: "a", born: new Date(0), tags: ["x", "y"], home: { city: "b", owned: true } };
  for (let i = 0; i < n; i++) {
    s += check(value, schema);
  }
  return s;
}
console.log(run(250000));
