// URL and URLSearchParams.

const url = new URL('../b c/./é?x=1&y=a+b#top', 'HTTPS://me:pw@Bücher.example:443/one/two/three');
assertEquals('https://me:pw@xn--bcher-kva.example/one/b%20c/%C3%A9?x=1&y=a+b#top', url.href);
assertEquals(
  ['https://xn--bcher-kva.example', 'https:', 'me', 'pw', '', '?x=1&y=a+b', '#top'],
  [url.origin, url.protocol, url.username, url.password, url.port, url.search, url.hash]);
assertEquals(JSON.stringify(String(url)), JSON.stringify(url));
assertEquals('null', new URL('file:///tmp/a').origin);

// A setter ignores what is not valid, but for that of `href`.
Object.assign(url, { username: '', password: '', host: 'a.test:8080', pathname: 'p?', hash: '', port: 'none' });
assertEquals('https://a.test:8080/p%3F?x=1&y=a+b', url.href);
assertThrows(() => { url.href = 'nowhere'; }, TypeError);
assertEquals([false, true, null], [URL.canParse('a'), URL.canParse('a', 'file:///'), URL.parse('a', 'b')]);
try {
  new URL('a', 'b');
  assertUnreachable();
} catch (error) {
  assertEquals({ code: 'ERR_INVALID_URL', input: 'a', base: 'b' }, { ...error });
}

// A URL and its parameters follow each other.
const params = url.searchParams;
assertSame(params, url.searchParams);
assertEquals('a b', params.get('y'));
params.append('x', '&=');
assertEquals('?x=1&y=a+b&x=%26%3D', url.search);
params.set('x', 2);
url.hash = 'h';
assertEquals('https://a.test:8080/p%3F?x=2&y=a+b#h', url.href);
params.append('lost', '');
url.search = '??z';
assertEquals([['?z', '']], [...params]);
params.delete('?z');
assertEquals('https://a.test:8080/p%3F#h', url.href);

for (const source of ['?b=1&a=%ff', { b: 1, a: '\ud800' }, new Map([['b', 1], ['a', '\ufffd']])]) {
  assertEquals('b=1&a=%EF%BF%BD', String(new URLSearchParams(source)));
}
assertThrows(() => new URLSearchParams([['a']]), TypeError);
assertThrows(() => params.append('a'), TypeError);

// Names sort by code units, and equal ones keep their order.
const sorted = new URLSearchParams([['\uffff', 1], ['b', 2], ['😀', 3], ['b', 1]]);
sorted.sort();
assertEquals(['2', '1', '3', '1'], [...sorted.values()]);
assertEquals([true, false, ['2', '1'], 4], [sorted.has('b', 1), sorted.has('b', 3), sorted.getAll('b'), sorted.size]);
const seen = [];
sorted.forEach((value, name) => seen.push(name) === 1 && sorted.delete('😀'));
assertEquals(['b', 'b', '\uffff'], seen);

class Link extends URL {}
assertInstanceof(new Link('a:b'), Link);
assertThrows(() => URL.prototype.href, TypeError);
