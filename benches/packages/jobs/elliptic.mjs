// Signs and verifies on secp256k1, in arrays of 26-bit digits.
import elliptic from "elliptic";

const curve = new elliptic.ec("secp256k1");
const key = curve.keyFromPrivate("1f2e3d4c5b6a7988".repeat(4), "hex");
measure(() =>
  Array.from({ length: 10 }, (_, n) => {
    const message = Array.from({ length: 32 }, (_, i) => (i * 7 + n) & 255);
    const signature = key.sign(message);
    return [signature.toDER("hex"), key.verify(message, signature)];
  }),
);
