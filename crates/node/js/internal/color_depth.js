// How many bits of colour a terminal shows, judging by the environment.

/** @type {Record<string, number>} */
const FORCED = { "": 4, true: 4, 1: 4, 2: 8, 3: 24 };

/** @param {Record<string, string | undefined>} env */
module.exports = function getColorDepth(env) {
  if (env.FORCE_COLOR !== undefined) return FORCED[env.FORCE_COLOR] ?? 1;
  const term = env.TERM?.toLowerCase() ?? "";
  if (env.NO_COLOR || env.NODE_DISABLE_COLORS || term === "dumb") return 1;
  if (env.TMUX || /^(truecolor|24bit)$/.test(env.COLORTERM ?? "") || /truecolor|kitty/.test(term)) return 24;
  if (term.includes("256")) return 8;
  return env.COLORTERM || /ansi|color|linux|direct|^(con|cygwin|putty|rxvt|screen|tmux|xterm|vt[12])/.test(term) ? 4 : 1;
};
