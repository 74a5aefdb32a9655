// Compiles a template to a render function.
import { compile } from "@vue/compiler-dom";

const part = (n) => `<section :class="{ open: picked === ${n} }" style="margin: 0">
  <Row v-for="(row, index) in rows" :key="row.id" v-model="row.name" @click.stop="pick(index)">
    <template #title="{ text }"><b v-if="text">{{ text }} of ${n}</b><i v-else>none</i></template>
  </Row><p>Plain <em>text</em></p></section>`;
const template = Array.from({ length: 150 }, (_, n) => part(n)).join("\n");
measure(() => compile(template, { hoistStatic: true }).code);
