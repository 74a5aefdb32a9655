// Compiles a component.
import { compile } from "svelte/compiler";

const section = (n) => `<section class="part-${n}" class:open>
  {#each rows.filter((row) => row.size > ${n}) as { id, name }, index (id)}
    <button onclick={() => (picked = id)} title="Row {index}">{name.toUpperCase()}</button>
  {:else}<input bind:value={picked} aria-label="name">{/each}
</section>`;
const sections = Array.from({ length: 20 }, (_, n) => section(n)).join("\n");
const source = `<script>let { rows } = $props(); let picked = $state(0); const open = $derived(picked > 0);</script>
${sections}<style>section.open > button:hover { color: red; } .part-3 input { margin: 0 auto; }</style>`;
measure(() => compile(source, { filename: "List.svelte" }).js.code);
