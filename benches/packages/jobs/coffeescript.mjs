// Compiles classes and comprehensions to JavaScript.
import CoffeeScript from "coffeescript/lib/coffeescript-browser-compiler-modern/coffeescript.js";

const part = (n) => `class Account${n} extends Base
  constructor: (@owner, {limit = ${n}, tags...} = {}) ->
    super()
    @entries = ({day, sum: day * limit} for day in [1..30] by 2 when day isnt 13)
  report: (format) =>
    switch format?.kind
      when "text" then "#{@owner}: #{(entry.sum for entry in @entries).join ", "}"
      else (try JSON.stringify @entries catch error then null)
`;
const source = Array.from({ length: 30 }, (_, n) => part(n)).join("\n");
measure(() => CoffeeScript.compile(source));
