// Classes in the style of ES5, with calls of their parents.
function run(n) {
  let s = 0;
  function Base(id) {
    this.id = id;
  }
  Base.prototype.size = function () {
    return this.id;
  };
  function inherit(Parent) {
    function Child() {
      Parent.apply(this, arguments);
      this.depth = (this.depth || 0) + 1;
    }
    Child.prototype = Object.create(Parent.prototype, { constructor: { value: Child } });
    Child.prototype.size = function () {
      return Parent.prototype.size.call(this) + 1;
    };
    return Child;
  }
  const kinds = [inherit(Base), inherit(inherit(Base)), inherit(inherit(inherit(Base)))];
  for (let i = 0; i < n; i++) {
    s += new kinds[i % 3](i & 7).size();
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(1100000));
