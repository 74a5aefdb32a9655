// Hashes a file in four ways.
import { blake2b } from "@noble/hashes/blake2.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import { sha3_256 } from "@noble/hashes/sha3.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { bytesOf, packageFile } from "../data/index.mjs";

const bytes = bytesOf(packageFile("acorn/dist/acorn.js"));
measure(() => [sha256, sha512, sha3_256, blake2b].map((hash) => bytesToHex(hash(bytes))));
