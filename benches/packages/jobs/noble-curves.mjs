// Signs and verifies, in BigInt arithmetic.
import { ed25519 } from "@noble/curves/ed25519.js";
import { secp256k1 } from "@noble/curves/secp256k1.js";
import { bytesOf, orders } from "../data/index.mjs";

const key = bytesOf("0123456789abcdef0123456789abcdef");
const messages = orders(4).map((order) => bytesOf(order.note));
measure(() =>
  [ed25519, secp256k1].flatMap((curve) =>
    messages.map((message) => {
      const signature = curve.sign(message, key);
      return [[...signature], curve.verify(signature, message, curve.getPublicKey(key))];
    }),
  ),
);
