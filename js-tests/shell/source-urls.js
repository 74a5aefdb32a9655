// Only a real comment at the end of a source names it in stack traces.

Error.prepareStackTrace = (_, [site]) => site;
const siteIn = (ending) => (0, eval)(`(function made() {\n  return new Error().stack;\n})()${ending}`);
const nameOf = (ending) => siteIn(ending).getScriptNameOrSourceURL();
const unnamed = nameOf('');

assertEquals('a.js', nameOf('\n//# sourceURL=a.js'));
assertEquals('webpack:///b.js?1', nameOf('\r\n  //@ sourceURL=webpack:///b.js?1 \r\n//# sourceMappingURL=b.map\r\n\r\n'));
assertEquals('last.js', nameOf('\n//# sourceURL=first.js\n//# sourceURL=last.js\n'));
assertEquals('c.js', nameOf('; //# sourceURL=c.js'));
assertEquals(unnamed, nameOf('\n//# sourceURL=two words'));
assertEquals(unnamed, nameOf('; var text = "//# sourceURL=quoted.js"'));
assertEquals(unnamed, nameOf('; var text = `\n//# sourceURL=quoted.js\n`'));
assertEquals(unnamed, nameOf('/*\n//# sourceURL=inside.js*/'));

const site = siteIn('\n//# sourceURL=a.js');
assertEquals([1, 2, 2, 10], [site.getEnclosingLineNumber(), site.getEnclosingColumnNumber(), site.getLineNumber(), site.getColumnNumber()]);
assertEquals('(function made() {\n  return '.length, site.getPosition());
