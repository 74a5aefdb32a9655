// Transpiles the TypeScript sources of marked, which its source map carries, for three targets.
const { sources, sourcesContent } = JSON.parse(read("marked/lib/marked.esm.js.map"));
for (const target of [ts.ScriptTarget.ES5, ts.ScriptTarget.ES2017, ts.ScriptTarget.ESNext]) {
  const compilerOptions = { target, module: ts.ModuleKind.CommonJS, sourceMap: true };
  sources.forEach((fileName, index) => {
    const { outputText, sourceMapText } = ts.transpileModule(sourcesContent[index], { fileName, compilerOptions });
    console.log(outputText);
    console.log(sourceMapText);
  });
}
