// A module that imports itself sees its functions from the start, and its other bindings once they are initialized.
import { hoisted as importedFunction, late as importedLet, early as importedVar } from "./cycles.mjs";

assertEquals("helper", importedFunction());
assertEquals(undefined, importedVar);
assertThrows(() => importedLet, ReferenceError);

export function hoisted() { return helper(); }
function helper() { return "helper"; }
export var early = 1;
export let late = 2;
assertEquals([1, 2], [importedVar, importedLet]);
