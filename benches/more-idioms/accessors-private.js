// Private fields behind accessors, and static members.
function run(n) {
  let s = 0;
  class Account {
    static #count = 0;
    #balance = 0;
    constructor() {
      this.id = Account.#count++;
    }
    get balance() {
      return this.#balance;
    }
    set balance(v) {
      this.#check(v);
      this.#balance = v;
    }
    #check(v) {
      if (v < 0) throw new RangeError("negative");
    }
    static is(x) {
      return #balance in x;
    }
  }
  for (let i = 0; i < n; i++) {
    const account = new Account();
    account.balance += i & 7;
    s += Account.is(account) ? account.balance : 0;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(460000));
