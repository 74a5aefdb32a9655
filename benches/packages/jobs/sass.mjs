// Compiles a style sheet with a compiler that was translated from Dart.
import { compileString } from "sass";

const source = `@use "sass:math"; @use "sass:map";
$sizes: (small: 576px, medium: 768px, large: 992px);
@mixin from($name) { @media (min-width: map.get($sizes, $name)) { @content; } }
%column { flex: 0 0 auto; }
@each $name, $size in $sizes {
  @for $n from 1 through 60 {
    .column-#{$name}-#{$n} { @extend %column; @include from($name) { width: math.div($n * 100%, 60); &:hover > a { top: $size * 0.1; } } }
  }
}`;
measure(() => compileString(source).css);
