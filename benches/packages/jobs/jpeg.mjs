// Encodes and decodes a picture.
import { decode, encode } from "jpeg-js";

const [width, height] = [320, 240];
const data = Uint8Array.from({ length: width * height * 4 }, (_, i) => ((i >> 2) % width) * (i & 3) + ((i / 977) ^ i));
// The encoder wraps its bytes in node's class.
globalThis.Buffer = { from: (bytes) => Uint8Array.from(bytes) };
measure(() => decode(encode({ width, height, data }, 80).data, { useTArray: true }).data.reduce((a, b) => a + b));
