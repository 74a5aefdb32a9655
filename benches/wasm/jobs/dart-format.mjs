// Dart, which uses garbage-collected structs and arrays, exceptions and the string builtins.
import { format } from "@wasm-fmt/dart_fmt/node";
import { lines, show } from "../inputs.mjs";

const widget = (n) =>
  `class Card${n} extends Widget { final int count; Card${n}({required this.count}); Widget build(Context context) => Column(children: [for (var i = 0; i < count; i++) Row(children: [Text('item $i of ${n}', style: Style(size: ${n}, bold: i.isEven)), Icon(Icons.star)])]); }`;
show(format(lines(400, widget), "cards.dart"));
