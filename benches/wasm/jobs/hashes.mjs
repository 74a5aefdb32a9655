// C, with no runtime.
import { argon2id, bcrypt, blake3, md5, sha1, sha256, sha3, sha512, xxhash64 } from "hash-wasm";

const data = new Uint8Array(24 << 20).fill(7);
for (const hash of [md5, sha1, sha256, sha512, sha3, blake3, xxhash64]) console.log(await hash(data));
const secret = { password: "correct horse", salt: "sixteen bytes ok" };
console.log(await argon2id({ ...secret, parallelism: 1, iterations: 4, memorySize: 32768, hashLength: 32 }));
console.log(await bcrypt({ ...secret, costFactor: 11 }));
