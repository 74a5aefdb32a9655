//! The operations that are interrupted, each group after the script that makes its values.

pub const PRELUDE: &str = "
    const UNITS = 5e8, ELEMENTS = 1e8, BYTES = 2e9;
    function flat(text) { text.charAt(1); return text }
    function doubled(array, length) {
        while (array.length < length) array = array.concat(array.slice(0, length - array.length));
        return array;
    }";

pub const GROUPS: &[(&str, &[&str])] = &[
    (
        "",
        &[
            "for (let i = 0; ; i = i + 1 | 0);",
            "/(a*)*b/.test('a'.repeat(99))",
            "let list; for (let i = 0; i < 5e7; i++) list = { list }",
            "const all = []; for (let i = 0; i < 3e7; i++) all.push({ i })",
            "const all = []; for (let i = 0; i < ELEMENTS; i++) all.push(i)",
            "const map = new Map(); for (let i = 0; i < 1.6e7; i++) map.set(i, i)",
            "const object = {}; for (let i = 0; i < 1e7; i++) object['k' + i] = i",
            "new Array(ELEMENTS).fill(0)",
            "String((1n << 16000000n) - 1n)",
            "3n ** 10000000n",
            "eval('x = [1, 2];'.repeat(1e6))",
            "'ab'.repeat(UNITS / 2).charCodeAt(1)",
            "''.padStart(UNITS, '\\u0101').slice(1)",
        ],
    ),
    (
        "const text = flat('a'.repeat(UNITS)), same = flat('a'.repeat(UNITS))",
        &[
            "text.indexOf('ab')",
            "text.lastIndexOf('ba')",
            "text.startsWith(same)",
            "text < same",
            "text === same",
            "new Set().add(text.slice(1))",
            "text.toUpperCase()",
            "text.normalize()",
            "text.localeCompare(same)",
            "text.replace('a', 'b')",
            "text.replace(/a$/, 'b')",
            "text.replaceAll('a', 'b')",
            "text.slice(0, ELEMENTS).split('')",
            "[text, 1].join()",
            "JSON.stringify(text)",
            "JSON.parse(`\"${text}\"`)",
            "encodeURIComponent(text)",
            "atob(text)",
            "new TextEncoder().encode(text)",
            "Number(text)",
            "parseInt(text, 16)",
            "parseFloat('1'.repeat(UNITS))",
            "Date.parse(text)",
            "Object.keys(text.slice(0, ELEMENTS))",
        ],
    ),
    (
        "const wide = flat('\\u0101'.repeat(UNITS))",
        &["wide.indexOf('\\u0101a')", "wide.lastIndexOf('a')", "wide.toUpperCase()", "wide.isWellFormed()"],
    ),
    (
        "const numbers = doubled([3, 1, 2, 5], ELEMENTS)",
        &[
            "numbers.slice()",
            "numbers.concat(1)",
            "[...numbers]",
            "Array.from(numbers)",
            "numbers.toReversed()",
            "numbers.reverse()",
            "numbers.fill(1)",
            "numbers.copyWithin(1, 0)",
            "numbers.unshift(0)",
            "numbers.indexOf(9)",
            "numbers.includes(NaN)",
            "numbers.sort()",
            "numbers.sort((a, b) => a - b)",
            "numbers.map(x => x)",
            "numbers.reduce(x => x)",
            "numbers.flat()",
            "numbers.join()",
            "JSON.stringify(numbers)",
            "structuredClone(numbers)",
            "Object.keys(numbers)",
            "Object.entries(numbers)",
            "Object.getOwnPropertyNames(numbers)",
            "for (const key in numbers);",
            "Object.preventExtensions(numbers.slice())",
            "numbers.slice().length = 0",
            "new Int32Array(numbers)",
        ],
    ),
    (
        "const bytes = new Uint8Array(BYTES).fill(97)",
        &[
            "bytes.fill(97)",
            "bytes.slice()",
            "bytes.reverse()",
            "bytes.sort()",
            "bytes.indexOf(0)",
            "bytes.buffer.slice()",
            "structuredClone(bytes)",
            "bytes.subarray(0, UNITS / 2).toHex()",
            "new TextDecoder().decode(bytes.subarray(0, UNITS))",
            "[...bytes.subarray(0, ELEMENTS)]",
        ],
    ),
];
