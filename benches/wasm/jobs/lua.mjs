// C: an interpreter that leaves errors through longjmp.
import { LuaFactory } from "wasmoon";

const lua = await new LuaFactory().createEngine();
console.log(
  lua.doStringSync(`
    local numbers, failures = {}, 0
    for i = 1, 400000 do numbers[i] = (i * 7919) % 100003 end
    table.sort(numbers, function (a, b) return a > b end)
    for i = 1, 5000 do if not pcall(error, "no") then failures = failures + 1 end end
    return numbers[1000] .. " " .. failures`),
);
