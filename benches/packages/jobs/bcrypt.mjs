// Hashes a password.
import { hashSync } from "bcryptjs";

measure(() => hashSync("correct horse", "$2b$08$abcdefghijklmnopqrstuu"));
