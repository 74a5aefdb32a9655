// Errors of one's own classes, made and told apart.
function run(n) {
  let s = 0;
  class AppError extends Error {
    constructor(m, code) {
      super(m);
      this.name = "AppError";
      this.code = code;
    }
  }
  class NotFound extends AppError {
    constructor(w) {
      super(`${w} not found`, 404);
    }
  }
  for (let i = 0; i < n; i++) {
    const e = i & 1 ? new NotFound("page") : new AppError("failed", 500);
    s += e instanceof NotFound ? e.code : e.message.length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(61000));
