// MessageChannel clones each message, keeps the order, and delivers after promise jobs.

const received = (port, count) => new Promise((done) => {
  const events = [];
  port.onmessage = (event) => {
    if (events.push(event) < count) return;
    port.close();
    done(events);
  };
});

const { port1, port2 } = new MessageChannel();
const inner = new MessageChannel();
const bytes = new Uint8Array([1, 2]);
const message = { list: [1] };
inner.port1.postMessage('sent before the transfer');
port1.postMessage(message);
message.list.push(2);
port1.postMessage(bytes, [bytes.buffer]);
port1.postMessage({ port: inner.port2 }, { transfer: [inner.port2] });
assertEquals(0, bytes.length);
assertThrows(() => port1.postMessage(inner.port1), DOMException);
assertThrows(() => port1.postMessage(0, [port1]), DOMException);
assertThrows(() => port1.postMessage(0, [inner.port2]), DOMException);

let jobs = 0;
Promise.resolve().then(() => {}).then(() => {}).then(() => jobs++);
port2.addEventListener('message', () => assertEquals(1, jobs));
assertPromiseResult((async () => {
  const [plain, binary, withPort] = await received(port2, 3);
  assertInstanceof(plain, MessageEvent);
  assertEquals([{ list: [1] }, [1, 2]], [plain.data, [...binary.data]]);
  assertSame(withPort.data.port, withPort.ports[0]);
  inner.port1.postMessage('sent after');
  const events = await received(withPort.data.port, 2);
  assertEquals(['sent before the transfer', 'sent after'], events.map((event) => event.data));
})());

const closing = new MessageChannel();
assertPromiseResult(new Promise((done) => closing.port2.addEventListener('close', done)));
closing.port1.close();
