// Declares a class and its subclass anew for each use.
function run(n) {
  let s = 0;
  for (let i = 0; i < n; i++) {
    class Model {
      static table = "rows";
      fields = { id: i };
      get id() {
        return this.fields.id;
      }
    }
    const Row = class extends Model {
      save() {
        return this.id & 1;
      }
    };
    s += new Row().save();
  }
  return s;
}
console.log(run(40000));
