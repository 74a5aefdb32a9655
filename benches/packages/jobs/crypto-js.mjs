// Derives a key, encrypts and decrypts.
import CryptoJS from "crypto-js";
import { packageFile } from "../data/index.mjs";

const text = packageFile("acorn/dist/acorn.js").slice(0, 150000);
measure(() => {
  const key = CryptoJS.PBKDF2("secret", "salt", { keySize: 8, iterations: 500 });
  const options = { iv: CryptoJS.MD5("iv") };
  const sealed = CryptoJS.AES.encrypt(text, key, options).toString();
  return [sealed, CryptoJS.AES.decrypt(sealed, key, options).toString(CryptoJS.enc.Utf8).length];
});
